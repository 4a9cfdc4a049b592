/* Compiles every element-wise kernel for the vector layer included before, and exports the table.
 */
#include "../loops/elementwise.h"
#include "../loops/forms.h"
#include "../loops/sums.h"
#include "../loops/tiles.h"

#include "../activations/bounded.h"
#include "../activations/nonlinear_below.h"
#include "../activations/other.h"
#include "../activations/rectifier.h"
#include "../activations/self_gated.h"
#include "../activations/shrinkage.h"
#include "../activations/unbounded_above.h"
#include "../training/optimizers.h"

#define ALL_KERNELS(X)                                                                             \
    BOUNDED_KERNELS(X)                                                                             \
    NONLINEAR_BELOW_KERNELS(X)                                                                     \
    OTHER_KERNELS(X)                                                                               \
    RECTIFIER_KERNELS(X)                                                                           \
    SELF_GATED_KERNELS(X)                                                                          \
    SHRINKAGE_KERNELS(X)                                                                           \
    UNBOUNDED_ABOVE_KERNELS(X)                                                                     \
    OPTIMIZER_KERNELS(X)

ALL_KERNELS(DEFINE_KERNEL)

static const fa_kernel KERNELS[] = {ALL_KERNELS(KERNEL_ROW)};

const fa_target JOIN(JOIN(fa_, ISA), JOIN(_, PRECISION)) = {
    KERNELS, COUNT_OF(KERNELS), BLOCK, read_patch, write_patch, accumulate_tile, fold_tile,
};

END_TARGET
