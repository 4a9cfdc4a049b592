/* Compiles every element-wise kernel for the vector layer included before, and exports the table.
 */
#include "../elementwise/forms.h"
#include "../elementwise/map.h"
#include "../elementwise/sums.h"

#include "../activations/bounded.h"
#include "../activations/losses.h"
#include "../activations/nonlinear_below.h"
#include "../activations/other.h"
#include "../activations/rectifier.h"
#include "../activations/self_gated.h"
#include "../activations/shrinkage.h"
#include "../activations/unbounded_above.h"
#include "../formulas/interpreter.h"
#include "../training/optimizers.h"

#define ALL_KERNELS(X)                                                                             \
    BOUNDED_KERNELS(X)                                                                             \
    LOSS_KERNELS(X)                                                                                \
    NONLINEAR_BELOW_KERNELS(X)                                                                     \
    OTHER_KERNELS(X)                                                                               \
    RECTIFIER_KERNELS(X)                                                                           \
    SELF_GATED_KERNELS(X)                                                                          \
    SHRINKAGE_KERNELS(X)                                                                           \
    UNBOUNDED_ABOVE_KERNELS(X)                                                                     \
    OPTIMIZER_KERNELS(X)

ALL_KERNELS(DEFINE_KERNEL)

#if ACCURACY == 16
static const fa_kernel KERNELS[] = {ALL_KERNELS(KERNEL_ROW)};
#else
static void interpreter_kernel(const fa_span *span);
static const fa_kernel KERNELS[] = {ALL_KERNELS(KERNEL_ROW){.run = interpreter_kernel}};
static void interpreter_kernel(const fa_span *span) { interpret(span, KERNELS); }
#endif

const fa_map_target JOIN(JOIN(fa_, ISA), JOIN(_, ACCURACY)) = {
    KERNELS,      BLOCK,       pad_block,       read_patch, write_patch,
    write_chosen, any_outside, accumulate_tile, fold_tile,  finish_streaming,
};

/* The descriptions are the same for every target, so one of them holds them. */
#ifdef HOLDS_DESCRIPTIONS
#define KERNEL_INDEX(name, ...) name##_index,
#define DESCRIPTION(name, activation, method, data, params, outputs, ...)                          \
    {FA_FORM(name, activation, method, FA_ELEMENTWISE, name##_index, data, params, outputs)},

enum { ALL_KERNELS(KERNEL_INDEX) };

const fa_form fa_elementwise_forms[] = {ALL_KERNELS(DESCRIPTION) GLU_FORMS};
const int fa_elementwise_form_count = COUNT_OF(fa_elementwise_forms);

#define PRIMITIVE_NAME(name, ...) #name,
const char *const fa_primitive_names[] = {PRIMITIVES(PRIMITIVE_NAME) NULL};
const int fa_interpreter_kernel = COUNT_OF(KERNELS) - 1;
#endif

END_TARGET
