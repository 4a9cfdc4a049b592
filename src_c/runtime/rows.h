/* Runs a row-wise form over strided arrays. */
#ifndef FA_ROWS_H
#define FA_ROWS_H

#include "map.h"

/* Places in fa_job.operands. Those that a form does not take have NULL for their data. */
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

/* Each form with its operands. Those in brackets are optional. */
#define FA_ROW_FORMS(X)                                                                            \
    X(softmax)                          /* X [MASK] -> OUT */                                      \
    X(softmax_backward)                 /* X DY [MASK] -> OUT */                                   \
    X(softmax_backward_from_output)     /* X DY [MASK] -> OUT */                                   \
    X(log_softmax)                      /* X [MASK] -> OUT */                                      \
    X(log_softmax_backward)             /* X DY [MASK] -> OUT */                                   \
    X(log_softmax_backward_from_output) /* X DY [MASK] -> OUT */                                   \
    X(logsumexp)                        /* X -> RESULTS */                                         \
    X(logsumexp_backward)               /* X WEIGHTS -> OUT */                                     \
    X(sparsemax)                        /* X -> OUT */                                             \
    X(sparsemax_backward)               /* X DY -> OUT */                                          \
    X(softmax_cross_entropy)            /* X LABELS -> RESULTS */                                  \
    X(softmax_cross_entropy_backward)   /* X LABELS WEIGHTS -> OUT */                              \
    X(softmax_cross_entropy_with_grad)  /* X LABELS -> RESULTS OUT */

typedef struct {
    uint64_t axes; /* bit k is set if axis k runs along the row */
    double scale;  /* 1 for a form that has none, and beside FA_ROW_SCALES */
    /* A mask is of bytes, nonzero to keep an entry, or else it is added. Float64 data takes no
     * mask of a half type. */
    bool boolean_mask;
    fa_dtype mask_dtype;
    bool narrow_x, narrow_dy; /* aligned float32 in a float64 job that takes DY */
    int label_size;           /* 1, 2, 4 or 8 bytes */
    bool signed_labels, ignoring;
    int64_t ignore_index;
} fa_row_options;

/* The value of fa_job.kernel for a name in FA_ROW_FORMS, or -1. */
int fa_find_row_form(const char *name);

/* The job has the shape of X. X, DY and OUT need not be aligned. OUT has to be identical to X, DY
 * and MASK or share no memory with them; otherwise an output shares memory with nothing. False,
 * with nothing written, if a label is out of range. */
bool fa_rows(const fa_job *job, const fa_row_options *options);

#endif
