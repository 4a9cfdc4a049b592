/* Runs a row-wise form over strided arrays. */
#ifndef FA_ROWS_H
#define FA_ROWS_H

#include "job.h"

/* Places in row_plan.routes. Those that a form does not take have NULL for their data. */
typedef enum {
    /* One element for each entry. */
    FA_ROW_X,
    FA_ROW_DY,
    FA_ROW_MASK,
    FA_ROW_SCALES, /* optional wherever a mask is, in the type of the arithmetic */
    FA_ROW_OUT,
    /* One element for each row: their strides on the row's own axes are not read. */
    FA_ROW_WEIGHTS,
    FA_ROW_LABELS,
    FA_ROW_RESULTS,
    FA_ROW_OPERANDS
} fa_row_operand;

#define FA_ROW_FORMS(X)                                                                            \
    X(softmax, "softmax", "", SLOTS(DATA(x)), SCALE_AND_MASK, SLOTS(OUTPUT(out)))                  \
    X(softmax_backward, "softmax", "backward", SLOTS(DATA(x), DATA(dy)), SCALE_AND_MASK,           \
      SLOTS(OUTPUT(out)))                                                                          \
    X(softmax_backward_from_output, "softmax", "backward_from_output", SLOTS(DATA(y), DATA(dy)),   \
      SCALE_AND_MASK, SLOTS(OUTPUT(out)))                                                          \
    X(log_softmax, "log_softmax", "", SLOTS(DATA(x)), SCALE_AND_MASK, SLOTS(OUTPUT(out)))          \
    X(log_softmax_backward, "log_softmax", "backward", SLOTS(DATA(x), DATA(dy)), SCALE_AND_MASK,   \
      SLOTS(OUTPUT(out)))                                                                          \
    X(log_softmax_backward_from_output, "log_softmax", "backward_from_output",                     \
      SLOTS(DATA(y), DATA(dy)), SCALE_AND_MASK, SLOTS(OUTPUT(out)))                                \
    X(logsumexp, "logsumexp", "", SLOTS(DATA(x)), NO_SLOTS, SLOTS(PER_ROW(out, FA_OUTPUT)))        \
    X(logsumexp_backward, "logsumexp", "backward", SLOTS(DATA(x), PER_ROW(dy, FA_DATA)), NO_SLOTS, \
      SLOTS(OUTPUT(out)))                                                                          \
    X(sparsemax, "sparsemax", "", SLOTS(DATA(x)), NO_SLOTS, SLOTS(OUTPUT(out)))                    \
    X(sparsemax_backward, "sparsemax", "backward", SLOTS(DATA(x), DATA(dy)), NO_SLOTS,             \
      SLOTS(OUTPUT(out)))                                                                          \
    X(softmax_cross_entropy, "softmax_cross_entropy", "",                                          \
      SLOTS(DATA(logits), PER_ROW(labels, FA_LABELS)), IGNORE_INDEX,                               \
      SLOTS(PER_ROW(loss, FA_OUTPUT)), .has_one_axis = true)                                       \
    X(softmax_cross_entropy_backward, "softmax_cross_entropy", "backward",                         \
      SLOTS(DATA(logits), PER_ROW(labels, FA_LABELS), PER_ROW(dy, FA_DATA)), IGNORE_INDEX,         \
      SLOTS(OUTPUT(out)), .has_one_axis = true)                                                    \
    X(softmax_cross_entropy_with_grad, "softmax_cross_entropy", "with_grad",                       \
      SLOTS(DATA(logits), PER_ROW(labels, FA_LABELS)), IGNORE_INDEX,                               \
      SLOTS(PER_ROW(loss, FA_OUTPUT), OUTPUT(gradient)), .has_one_axis = true)

#define PER_ROW(name, role) SLOT(name, role, .extent = FA_PER_ROW)
#define SCALE_AND_MASK SLOTS(PARAM(scale, FA_FINITE), SLOT(mask, FA_MASK, .optional = true))
#define IGNORE_INDEX SLOTS(SLOT(ignore_index, FA_INDEX, .extent = FA_SINGLE, .optional = true))

typedef struct {
    uint64_t axes;  /* bit k is set if axis k runs along the row */
    double scale;   /* 1 for a form that has none, and beside FA_ROW_SCALES */
    int label_size; /* 1, 2, 4 or 8 bytes */
    bool signed_labels, ignoring;
    int64_t ignore_index;
} fa_row_options;

extern const fa_form fa_row_forms[];
extern const int fa_row_form_count;

fa_status fa_rows(fa_job *job);

#endif
