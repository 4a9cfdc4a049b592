/* Runs a row-wise form over strided arrays. */
#ifndef FA_ROWS_H
#define FA_ROWS_H

#include "../../runtime/job.h"

extern const fa_form fa_row_forms[];
extern const int fa_row_form_count;

fa_status fa_rows(fa_job *job);

#endif
