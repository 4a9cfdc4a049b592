/* The route for contiguous operands and scalar parameters. It does no planning, which would show in
 * the time of a call in cache. */
#include <string.h>

#include "../runtime/float_mode.h"
#include "../runtime/isa.h"
#include "../runtime/pool.h"
#include "map.h"

/* Below this many bytes, an extra block to align the stores costs more than it saves. */
#define ALIGNING_BYTES 16384

typedef struct {
    const fa_map_target *target;
    const fa_kernel *kernel;
    const fa_job *job;
    int data_count, first_output, operand_count;
    size_t block, itemsize;
    size_t count, head, whole, task_length; /* `whole` elements in blocks follow the head */
} call;

INLINE char *element(const call *c, int operand, size_t index) {
    return c->job->operands[operand].data + index * c->itemsize;
}

INLINE void run_blocks(const call *c, fa_span *span, size_t start, size_t count) {
    for (int k = 0; k < c->data_count; k++) span->operands[k] = element(c, k, start);
    for (int k = c->first_output; k < c->operand_count; k++)
        span->operands[k] = element(c, k, start);
    span->count = count;
    c->kernel->run(span);
}

/* Less than a block, on padded copies. */
INLINE void run_part(const call *c, fa_span *span, size_t start, size_t count) {
    ALIGNED char blocks[FA_MAX_OPERANDS][FA_MAX_BLOCK_BYTES];
    for (int k = 0; k < c->data_count; k++) {
        bool halves = c->job->dtype < FA_FLOAT32;
        c->target->pad(blocks[k], element(c, k, start), halves ? 0 : count);
        if (halves) memcpy(blocks[k], element(c, k, start), count * c->itemsize);
        span->operands[k] = blocks[k];
    }
    for (int k = c->first_output; k < c->operand_count; k++) span->operands[k] = blocks[k];
    span->count = c->block;
    c->kernel->run(span);
    for (int k = c->first_output; k < c->operand_count; k++)
        memcpy(element(c, k, start), blocks[k], count * c->itemsize);
}

INLINE void start_span(const call *c, fa_span *span, void *memory) {
    for (int k = c->data_count; k < c->first_output; k++) span->operands[k] = element(c, k, 0);
    span->data_dtype = span->output_dtype = c->job->dtype;
    span->form = c->job->form;
    span->memory = memory;
    span->uniform_params = true;
    span->streaming = false;
    span->param_rows = (fa_param_rows){0};
    span->prefetch_shift = 0;
}

static void run_task(void *context, size_t task, void *memory) {
    const call *c = context;
    fa_span span;
    start_span(c, &span, memory);

    size_t start = task * c->task_length, length = smaller(c->task_length, c->whole - start);
    size_t tail = c->head + c->whole;
    if (task == 0 && c->head) run_part(c, &span, 0, c->head);
    if (length) run_blocks(c, &span, c->head + start, length);
    if (start + length == c->whole && tail < c->count) run_part(c, &span, tail, c->count - tail);
}

INLINE bool is_flat(const call *c) {
    const fa_job *job = c->job;
    if (job->dtype < FA_FLOAT32 && !c->kernel->converts_halves) return false;
    for (int k = 0; k < c->operand_count; k++) {
        const fa_operand *operand = &job->operands[k];
        bool is_param = k >= c->data_count && k < c->first_output;
        if (operand->dtype != (is_param ? fa_arithmetic(job->dtype) : job->dtype)) return false;
        size_t stride = is_param ? 0 : c->itemsize;
        for (int axis = job->ndim - 1; axis >= 0; stride *= job->shape[axis--])
            if (operand->strides[axis] != (ptrdiff_t)stride && job->shape[axis] > 1) return false;
    }
    return true;
}

fa_status fa_map(const fa_job *job) {
    const fa_map_target *target = fa_map_target_for(job);
    const fa_form *form = job->form;
    call c = {.target = target,
              .kernel = &target->kernels[form->kernel],
              .job = job,
              .data_count = form->data_count,
              .first_output = form->input_count,
              .operand_count = form->operand_count,
              .block = target->block,
              .itemsize = fa_itemsize(job->dtype),
              .count = job->size};
    if (c.count >= FA_STREAMING_BYTES || c.count * c.itemsize >= FA_STREAMING_BYTES || !is_flat(&c))
        return fa_map_strided(job);
    if (c.count * c.itemsize >= ALIGNING_BYTES)
        c.head = (0 - (uintptr_t)element(&c, c.first_output, 0)) %
                 smaller(CACHE_LINE, c.block * c.itemsize) / c.itemsize;
    c.whole = (c.count - c.head) & (0 - c.block);

    /* The shortest calls would notice every further step. */
    if (c.count && c.count < c.block && !form->program) {
        fa_float_mode saved = fa_enter_float_mode();
        fa_span span;
        start_span(&c, &span, NULL);
        run_part(&c, &span, 0, c.count);
        fa_leave_float_mode(saved);
        return FA_OK;
    }
    fa_scratch *scratch = NULL;
    if (form->program && !(scratch = fa_borrow_scratch())) return FA_NO_MEMORY;
    bool split = c.whole > 4 * FA_MIN_TASK_ELEMENTS && fastact_get_num_threads() > 1;
    c.task_length = split ? FA_MIN_TASK_ELEMENTS : c.whole;
    fa_parallel_for(split ? (c.whole - 1) / FA_MIN_TASK_ELEMENTS + 1 : 1, run_task, &c,
                    scratch ? scratch->task : NULL);
    if (scratch) fa_return_scratch(scratch);
    return FA_OK;
}
