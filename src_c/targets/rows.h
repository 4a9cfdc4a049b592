/* Compiles every row-wise form for the vector layer included before, and exports the target. */
#include "../rows/cross_entropy.h"
#include "../rows/softmax.h"
#include "../rows/sparsemax.h"
#include "../rows/tasks.h"

const fa_row_target JOIN(JOIN(fa_rows_, ISA), JOIN(_, PRECISION)) = {LANES, run_task,
                                                                     labels_in_range};

END_TARGET
