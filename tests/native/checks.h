/* The parts of `driver check`. Each runs on the back end in use, and exits at the first fault. */
#ifndef CHECKS_H
#define CHECKS_H

#include "arrays.h"
#include "elementwise/map.h"
#include "runtime/isa.h"

INLINE int param_count(const fa_form *form) { return form->input_count - form->data_count; }
INLINE bool has_sums(const fa_form *form) { return form->slots[form->input_count]->role == FA_SUM; }

/* Arm cores do not, so the NEON kernels make no effort to avoid it. */
INLINE bool stalls_on_underflow(void) { return fa_get_isa() != FA_NEON; }

/* One call of an element-wise kernel, with the arrays that it owns. */
typedef struct {
    const fa_form *form;
    int input_count, operand_count;
    fa_dtype dtype;
    shape shape;
    array operands[FA_MAX_OPERANDS];
} call;

/* Draws the inputs. `layouts` has one entry for each operand; NULL makes them all contiguous. */
call new_call(random_bits *random, const fa_form *form, fa_dtype dtype, shape shape,
              const layout *layouts);
/* The same inputs, each stored whole and contiguous after `margin` other elements. */
call flatten_call(const call *original, size_t margin);
/* Outputs that are sums get their terms. */
void run_call(const call *c);
/* Sums each output over the axes along which it is broadcast. */
void run_sums(const call *c);
void free_call(call *c);
/* Outputs have the bits of the flattened call's, and what lies between them is untouched. */
void expect_same_outputs(const call *c, const call *flat, const char *what);

void check_elementwise(void);
void check_sums(void);
void check_formulas(void);
void check_rows(void);
void check_float_mode(void);
void check_underflow(void);
void check_threaded_calls(void);
void check_pool(void);

#endif
