/* One call of a row-wise form, with the arrays that it owns. */
#ifndef ROW_CALLS_H
#define ROW_CALLS_H

#include "arrays.h"

typedef struct {
    const fa_form *form;
    fa_dtype dtype;
    shape shape;
    unsigned axes;                   /* bit k is set if axis k runs along the row */
    array operands[FA_MAX_OPERANDS]; /* with no block if absent */
    bool is_scalar[FA_MAX_OPERANDS];
} row_call;

/* With length 1 on the axes that an operand of its extent lacks. */
shape shape_of_operand(const row_call *c, int operand);
void set_number(row_call *c, int operand, double number);
/* fa_prepare, and then `engine`. */
fa_status run_rows(const row_call *c, fa_status (*engine)(fa_job *job));
void free_row_call(row_call *c);

/* `driver rows`, from the form's name on. */
void apply_rows(fa_dtype dtype, char **arguments, int count);

#endif
