/* Compiles every row-wise form for the vector layer included before, and exports the target. */
#include "../rows/forms/cross_entropy.h"
#include "../rows/forms/logsumexp.h"
#include "../rows/forms/norms.h"
#include "../rows/forms/softmax.h"
#include "../rows/forms/sparsemax.h"

#define ALL_FORMS(X)                                                                               \
    SOFTMAX_FORMS(X) LOGSUMEXP_FORMS(X) SPARSEMAX_FORMS(X) CROSS_ENTROPY_FORMS(X) NORM_FORMS(X)

#define FUNCTION(name, function, ...) function,
static void (*const FORMS[])(block *b) = {ALL_FORMS(FUNCTION)};

static void run_task(void *context, size_t task, void *memory) {
    const row_plan *p = context;
    FORMS[p->form->kernel](start_task(p, task, memory));
}

const fa_row_target JOIN(JOIN(fa_rows_, ISA), JOIN(_, PRECISION)) = {
    LANES, run_task, write_column_sums, labels_in_range};

/* The descriptions are the same for every target, so one of them holds them. */
#ifdef HOLDS_DESCRIPTIONS
#define FORM_INDEX(name, ...) name##_index,
#define ROW_FORM(name) (&fa_row_forms[name##_index])
#define DESCRIPTION(id, function, activation, method, data, params, outputs, ...)                  \
    {FA_FORM(id, activation, method, FA_ROWS, id##_index, data, params, outputs), __VA_ARGS__},

enum { ALL_FORMS(FORM_INDEX) };

const fa_form fa_row_forms[] = {ALL_FORMS(DESCRIPTION)};
const int fa_row_form_count = COUNT_OF(fa_row_forms);
#endif

END_TARGET
