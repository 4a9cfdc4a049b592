/* The parts of `driver check`. Each runs on the back end in use, and exits at the first fault. */
#ifndef CHECKS_H
#define CHECKS_H

#include "arrays.h"
#include "runtime/isa.h"

INLINE const fa_kernel *kernel_at(int index) { return &fa_get_target(FA_FLOAT32)->kernels[index]; }
INLINE int kernel_count(void) { return fa_get_target(FA_FLOAT32)->kernel_count; }

/* One call of an element-wise kernel, with the arrays that it owns. */
typedef struct {
    int kernel, input_count, operand_count;
    fa_dtype dtype;
    shape shape;
    array operands[FA_MAX_OPERANDS];
} call;

/* Draws the inputs. `layouts` has one entry for each operand; NULL makes them all contiguous. */
call new_call(random_bits *random, int kernel, fa_dtype dtype, shape shape, const layout *layouts);
/* The same inputs, each stored whole and contiguous after `margin` other elements. */
call flatten_call(const call *original, size_t margin);
fa_job job_of(const call *c);
void run_call(const call *c);
void free_call(call *c);
/* Outputs have the bits of the flattened call's, and what lies between them is untouched. */
void expect_same_outputs(const call *c, const call *flat, const char *what);

void check_elementwise(void);
void check_sums(void);
void check_rows(void);
void check_float_mode(void);
void check_threaded_calls(void);
void check_pool(void);

#endif
