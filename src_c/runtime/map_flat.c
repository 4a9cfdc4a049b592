#include <string.h>

#include "float_mode.h"
#include "isa.h"
#include "map.h"
#include "pool.h"

/* Below this many bytes, an extra block to align the stores costs more than it saves. */
#define ALIGNING_BYTES 16384

typedef struct {
    const fa_kernel *kernel;
    void *const *operands;
    fa_dtype dtype;
    int first_output, operand_count;
    size_t block, itemsize;
    size_t count, head, whole, task_length; /* `whole` elements in blocks follow the head */
} call;

INLINE char *element(const call *c, int operand, size_t index) {
    return (char *)c->operands[operand] + index * c->itemsize;
}

INLINE void run_blocks(const call *c, fa_span *span, size_t start, size_t count) {
    for (int k = 0; k < c->kernel->data_count; k++) span->operands[k] = element(c, k, start);
    for (int k = c->first_output; k < c->operand_count; k++)
        span->operands[k] = element(c, k, start);
    span->count = count;
    c->kernel->run(span);
}

/* Less than a block, on padded copies. */
static void run_part(const call *c, fa_span *span, size_t start, size_t count) {
    ALIGNED char blocks[FA_MAX_OPERANDS][FA_MAX_BLOCK_BYTES];
    for (int k = 0; k < c->kernel->data_count; k++) {
        /* In lines, or gcc chooses a string instruction that is slow to start. */
        for (int line = 0; line < FA_MAX_BLOCK_BYTES; line += CACHE_LINE)
            memset(blocks[k] + line, 0, CACHE_LINE);
        span->operands[k] = memcpy(blocks[k], element(c, k, start), count * c->itemsize);
    }
    for (int k = c->first_output; k < c->operand_count; k++) span->operands[k] = blocks[k];
    span->count = c->block;
    c->kernel->run(span);
    for (int k = c->first_output; k < c->operand_count; k++)
        memcpy(element(c, k, start), blocks[k], count * c->itemsize);
}

static void run_task(void *context, size_t task) {
    const call *c = context;
    fa_span span;
    for (int k = c->kernel->data_count; k < c->first_output; k++) span.operands[k] = c->operands[k];
    span.data_dtype = span.output_dtype = c->dtype;
    span.uniform_params = true;
    span.streaming = false;
    span.param_rows = (fa_param_rows){0};

    size_t start = task * c->task_length, length = smaller(c->task_length, c->whole - start);
    size_t tail = c->head + c->whole;
    if (c->kernel->ignores_subnormals) fa_ignore_subnormals(true);
    if (task == 0 && c->head) run_part(c, &span, 0, c->head);
    if (length) run_blocks(c, &span, c->head + start, length);
    if (start + length == c->whole && tail < c->count) run_part(c, &span, tail, c->count - tail);
    if (c->kernel->ignores_subnormals) fa_ignore_subnormals(false);
}

void fa_map_flat(int kernel, fa_dtype dtype, size_t count, void *const *operands) {
    const fa_target *target = fa_get_target(dtype);
    call c = {.kernel = &target->kernels[kernel],
              .operands = operands,
              .dtype = dtype,
              .block = target->block,
              .itemsize = fa_itemsize(dtype),
              .count = count};
    c.first_output = c.kernel->data_count + c.kernel->param_count;
    c.operand_count = c.first_output + c.kernel->output_count;
    if (count * c.itemsize >= ALIGNING_BYTES)
        c.head = (0 - (uintptr_t)operands[c.first_output]) %
                 smaller(CACHE_LINE, c.block * c.itemsize) / c.itemsize;
    c.whole = (count - c.head) & (0 - c.block);

    bool split = c.whole > 4 * FA_MIN_TASK_ELEMENTS && fastact_get_num_threads() > 1;
    c.task_length = split ? FA_MIN_TASK_ELEMENTS : c.whole;
    fa_parallel_for(split ? (c.whole - 1) / FA_MIN_TASK_ELEMENTS + 1 : 1, run_task, &c);
}
