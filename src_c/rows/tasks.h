/* Runs a form on each block of a task's rows. Included after the forms. */
#define FORM_FUNCTION(name, ...) name,
static void (*const FORMS[])(block *b) = {FA_ROW_FORMS(FORM_FUNCTION)};

/* Ends the block where x jumps, so that it can be used in place, unless that leaves few rows. */
static size_t rows_in_block(const row_plan *p, size_t first, size_t end) {
    const layout *rows = &p->routes[FA_ROW_X].rows;
    size_t count = smaller(p->block_rows, end - first), run = rows->shape[0];
    if (rows->ndim == 1 || run * p->length < TILE_CAPACITY / 8) return count;
    return smaller(count, run - first % run);
}

INLINE void run_blocks(const row_plan *p, size_t task, workspace *whole) {
    int64_t labels[BLOCK_CAPACITY];
    block b;
    b.plan = p;
    b.whole = whole;
    b.labels = NULL;
    b.given_output = b.needs_only_exponentials = false;
    b.dropped_result = 0;
    size_t first = task * p->task_rows, end = smaller(p->row_count, first + p->task_rows);
    range rows = {first, end - first};
    if (whole && FORMS[p->form] == softmax) first += run_pipeline(&SOFTMAX_PIPELINE, &b, rows);
    if (whole && FORMS[p->form] == log_softmax)
        first += run_pipeline(&LOG_SOFTMAX_PIPELINE, &b, rows);
    for (; first < end; first += b.rows.count) {
        b.rows = (range){first, rows_in_block(p, first, end)};
        if (whole) move_to(whole, &b, (range){0, p->length});
        if (p->routes[FA_ROW_LABELS].data) b.labels = fetch_labels(p, b.rows, labels);
        FORMS[p->form](&b);
    }
}

/* Two functions, so that no stack holds the workspaces of both. */
NOT_INLINE void run_whole_rows(const row_plan *p, size_t task) {
    workspace whole;
    run_blocks(p, task, &whole);
}
NOT_INLINE void run_rows_by_tiles(const row_plan *p, size_t task) { run_blocks(p, task, NULL); }

static void run_task(void *context, size_t task, UNUSED void *memory) {
    const row_plan *p = context;
    if (p->length && p->length <= p->tile_length)
        run_whole_rows(p, task);
    else
        run_rows_by_tiles(p, task);
}
