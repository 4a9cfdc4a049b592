/* The one path of a call. An adapter fills in the first part of a job, and then:
 *
 *   1. fa_prepare judges the parameters, finds the shape and places the arrays that it was given.
 *   2. For each output that is still missing, the adapter asks fa_shape_of, makes the array and
 *      calls fa_place.
 *   3. fa_run sees to overlap, and hands the job to the form's engine.
 *
 * Nothing has been written unless each step gives FA_OK. */
#ifndef FA_JOB_H
#define FA_JOB_H

#include "form.h"

#define FA_MAX_DIMS 64
#define FA_ALL_AXES (-1)

typedef enum {
    FA_OK,
    FA_NO_MEMORY,
    FA_TOO_LARGE,
    FA_OUTPUTS_OVERLAP,
    /* The culprit is the place of the axis in `axis_list`. */
    FA_BAD_AXIS,
    FA_REPEATED_AXIS,
    FA_ODD_ROW,
    /* The culprit is an operand. */
    FA_BAD_SHAPE,
    FA_NAN_PARAM,
    FA_BAD_PARAM,
    FA_BAD_BOUNDS,
    FA_BAD_LABEL,
    FA_STATUS_COUNT
} fa_status;

/* An array as its owner sees it, in native byte order, with strides in bytes. It is aligned to its
 * dtype, unless the engine is FA_ROWS and it is data or an output with the extent FA_EACH.
 *
 * Beside what its role says, a float input may be float32 or float64 in any job. Data and masks may
 * have either half type if the arithmetic is float32. */
typedef struct {
    char *data; /* NULL if the operand is absent */
    fa_dtype dtype;
    int ndim;
    const ptrdiff_t *shape, *strides;
} fa_array;

/* An array as an engine sees it: a stride for each axis of the job, 0 where it does not vary. A
 * scalar that is data or a parameter has the type of the arithmetic, or a half type. */
typedef struct {
    char *data;
    fa_dtype dtype;
    ptrdiff_t strides[FA_MAX_DIMS];
} fa_operand;

typedef union {
    float float32;
    double float64;
} fa_scalar;

typedef struct {
    /* From the adapter. */
    const fa_form *form;
    fa_dtype dtype;
    fa_array arrays[FA_MAX_OPERANDS];
    const ptrdiff_t *axis_list; /* of a row; negative ones count from the end */
    int axis_count;             /* or FA_ALL_AXES */
    bool keepdims;

    /* From fa_prepare. */
    int culprit;
    int ndim;
    size_t size, shape[FA_MAX_DIMS];
    uint64_t row_axes; /* bit k is set if axis k runs along the row */
    fa_scalar scalars[FA_MAX_OPERANDS];
    fa_operand operands[FA_MAX_OPERANDS];
} fa_job;

/* The two halves of fa_prepare. fa_judge looks at the parameters alone. */
fa_status fa_judge(fa_job *job);
fa_status fa_lay_out(fa_job *job);
fa_status fa_prepare(fa_job *job);
/* What the rule asks, to follow "NAME must ". */
const char *fa_explain_rule(fa_rule rule);

/* Writes the shape that the operand has when it does not broadcast, and returns its length. */
int fa_shape_of(const fa_job *job, int operand, ptrdiff_t *shape);
/* Finds strides for a new output in the memory order of the first operand, as a ufunc would. False
 * where C order serves. */
bool fa_follow_order(const fa_job *job, int operand, const fa_array *output, ptrdiff_t *strides);
/* From arrays[operand] to operands[operand]. */
fa_status fa_place(fa_job *job, int operand);

/* An output may overlap the inputs in any way. An engine meets it only disjoint from each input, or
 * identical to one with the extent FA_EACH that, in a row-wise form, is no parameter. */
fa_status fa_run(fa_job *job);
/* The same, for an element-wise job, but leaves the outputs as they are where a boolean array of
 * the job's shape is false. That array may be NULL. */
fa_status fa_run_where(fa_job *job, const fa_array *where);
/* The same as fa_run, if all outputs are new arrays. */
fa_status fa_run_into_new(fa_job *job);

/* For a ufunc's inner loop, in place of all the steps: an element-wise job with one axis, whose
 * parameters go unjudged. The result is that of computing one element after the other. */
fa_status fa_run_in_order(fa_job *job);

/* False is certain. True may only mean that the question was too hard. */
bool fa_may_overlap(const fa_array *a, const fa_array *b);
/* Sets the bit of each output that, if written in any order, could spoil an input or itself.
 * Refuses outputs that overlap each other. */
fa_status fa_find_entangled(const fa_job *job, uint32_t *outputs);

#endif
