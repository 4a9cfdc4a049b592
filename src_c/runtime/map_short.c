#include <string.h>

#include "float_mode.h"
#include "isa.h"
#include "map.h"

/* Below this many bytes, an extra block to align the stores costs more than it saves. */
#define ALIGNING_BYTES 16384

typedef struct {
    const fa_kernel *kernel;
    void *const *operands;
    int first_output;
    size_t block, itemsize;
    fa_span span;
} call;

INLINE char *element(const call *c, int operand, size_t index) {
    return (char *)c->operands[operand] + index * c->itemsize;
}

INLINE void run_blocks(call *c, size_t start, size_t count) {
    for (int k = 0; k < c->kernel->data_count; k++) c->span.operands[k] = element(c, k, start);
    for (int k = c->first_output; k < c->first_output + c->kernel->output_count; k++)
        c->span.operands[k] = element(c, k, start);
    c->span.count = count;
    c->kernel->run(&c->span);
}

/* Less than a block, on padded copies. */
static void run_part(call *c, size_t start, size_t count) {
    ALIGNED char blocks[FA_MAX_OPERANDS][FA_MAX_BLOCK_BYTES];
    int end = c->first_output + c->kernel->output_count;
    for (int k = 0; k < c->kernel->data_count; k++) {
        /* In lines, or gcc chooses a string instruction that is slow to start. */
        for (int line = 0; line < FA_MAX_BLOCK_BYTES; line += CACHE_LINE)
            memset(blocks[k] + line, 0, CACHE_LINE);
        c->span.operands[k] = memcpy(blocks[k], element(c, k, start), count * c->itemsize);
    }
    for (int k = c->first_output; k < end; k++) c->span.operands[k] = blocks[k];
    c->span.count = c->block;
    c->kernel->run(&c->span);
    for (int k = c->first_output; k < end; k++)
        memcpy(element(c, k, start), blocks[k], count * c->itemsize);
}

void fa_map_short(int kernel, fa_dtype dtype, size_t count, void *const *operands) {
    const fa_target *target = fa_get_target(dtype);
    call c;
    c.kernel = &target->kernels[kernel];
    c.operands = operands;
    c.first_output = c.kernel->data_count + c.kernel->param_count;
    c.block = target->block;
    c.itemsize = fa_itemsize(dtype);
    for (int k = c.kernel->data_count; k < c.first_output; k++) c.span.operands[k] = operands[k];
    c.span.data_dtype = c.span.output_dtype = dtype;
    c.span.uniform_params = true;
    c.span.streaming = false;
    c.span.param_rows = (fa_param_rows){0};

    size_t head = 0;
    if (count * c.itemsize >= ALIGNING_BYTES)
        head = (0 - (uintptr_t)operands[c.first_output]) %
               smaller(CACHE_LINE, c.block * c.itemsize) / c.itemsize;
    size_t whole = (count - head) & (0 - c.block), done = head + whole;

    fa_float_mode saved = fa_enter_float_mode();
    if (c.kernel->ignores_subnormals) fa_ignore_subnormals(true);
    if (head) run_part(&c, 0, head);
    if (whole) run_blocks(&c, head, whole);
    if (done < count) run_part(&c, done, count - done);
    fa_leave_float_mode(saved);
}
