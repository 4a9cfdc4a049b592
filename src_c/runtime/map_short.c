#include <string.h>

#include "float_mode.h"
#include "isa.h"
#include "map.h"

/* Runs one more block, on padded copies of what lies past the span. */
static void run_rest(const fa_kernel *kernel, fa_span *span, size_t done_bytes, size_t rest_bytes) {
    ALIGNED char blocks[FA_MAX_OPERANDS][FA_MAX_BLOCK_BYTES];
    char *outputs[FA_MAX_OUTPUTS];
    int first_output = kernel->data_count + kernel->param_count;
    for (int k = 0; k < kernel->data_count; k++) {
        /* In lines, or gcc chooses a string instruction that is slow to start. */
        for (int line = 0; line < FA_MAX_BLOCK_BYTES; line += 64) memset(blocks[k] + line, 0, 64);
        span->operands[k] = memcpy(blocks[k], (char *)span->operands[k] + done_bytes, rest_bytes);
    }
    for (int k = 0; k < kernel->output_count; k++) {
        outputs[k] = (char *)span->operands[first_output + k] + done_bytes;
        span->operands[first_output + k] = blocks[first_output + k];
    }
    kernel->run(span);
    for (int k = 0; k < kernel->output_count; k++)
        memcpy(outputs[k], blocks[first_output + k], rest_bytes);
}

void fa_map_short(int index, fa_dtype dtype, size_t count, void *const *operands) {
    const fa_target *target = fa_get_target(dtype);
    const fa_kernel *kernel = &target->kernels[index];
    size_t whole = count & (0 - target->block), itemsize = fa_itemsize(dtype);
    fa_span span;
    for (int k = 0; k < kernel->data_count + kernel->param_count + kernel->output_count; k++)
        span.operands[k] = operands[k];
    span.data_dtype = span.output_dtype = dtype;
    span.uniform_params = true;
    span.streaming = false;
    span.param_rows = (fa_param_rows){0};

    fa_float_mode saved = fa_enter_float_mode();
    if (kernel->ignores_subnormals) fa_ignore_subnormals(true);
    span.count = whole;
    if (whole) kernel->run(&span);
    span.count = target->block;
    if (count > whole) run_rest(kernel, &span, whole * itemsize, (count - whole) * itemsize);
    fa_leave_float_mode(saved);
}
