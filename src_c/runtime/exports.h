/* Only one extension module is linked with the C. The others call it through this table. */
#ifndef FA_EXPORTS_H
#define FA_EXPORTS_H

#include "job.h"

typedef struct {
    const fa_form *(*form_at)(int);
    int (*namesake)(const fa_form *, int);
    const char *(*explain_rule)(fa_rule);
    fa_status (*judge)(fa_job *);
    fa_status (*prepare)(fa_job *);
    int (*shape_of)(const fa_job *, int, ptrdiff_t *);
    bool (*follow_order)(const fa_job *, int, const fa_array *, ptrdiff_t *);
    fa_status (*place)(fa_job *, int);
    fa_status (*run_where)(fa_job *, const fa_array *);
    fa_status (*run_into_new)(fa_job *);
    fa_status (*run_in_order)(fa_job *);
} fa_export_table;

extern const fa_export_table fa_exports;

#endif
