/* The element-wise engine: runs a kernel over the strided operands of a job. */
#ifndef FA_MAP_H
#define FA_MAP_H

#include "../runtime/isa.h"
#include "../runtime/job.h"
#include "kernel.h"

/* An output this large would only push its input out of the cache. */
#define FA_STREAMING_BYTES (16 << 20)
#define FA_MIN_TASK_ELEMENTS 32768

extern const fa_form fa_elementwise_forms[];
extern const int fa_elementwise_form_count;

INLINE const fa_map_target *fa_map_target_for(const fa_job *job) {
    const fa_target *target = fa_get_target(job->dtype);
    bool has_own = job->dtype < FA_FLOAT32 && target->halves && !job->form->program &&
                   target->halves->kernels[job->form->kernel].run;
    return has_own ? target->halves : target->map;
}

fa_status fa_map(const fa_job *job);
/* For outputs with the role FA_SUM. The order of each sum depends on the layout alone. */
fa_status fa_map_sums(const fa_job *job);
fa_status fa_map_halves(const fa_job *job);

fa_status fa_map_where(const fa_job *job, const fa_array *where);

/* The route of fa_map for all but the simplest layout: it chooses the order of the elements. */
fa_status fa_map_strided(const fa_job *job);
/* Goes in the order in which `guide` lies in memory. `where` may be NULL. */
fa_status fa_map_planned(const fa_job *job, const fa_operand *guide, const fa_operand *where);

#endif
