/* A formula that a user defined, as a list of steps over numbered places. A step is a primitive of
 * primitives.h or a built-in kernel. fastact/_formulas/program.py writes these. */
#ifndef FA_PROGRAM_H
#define FA_PROGRAM_H

#include "../runtime/compiler.h"

#define FA_MAX_STEP_INPUTS 5
#define FA_MAX_PLACES 900

typedef struct {
    bool is_kernel;
    uint8_t input_count; /* a kernel's are x and then its parameters */
    uint8_t fetches;     /* the data whose next tile it brings into the cache, if there is such */
    uint16_t operation;  /* an index into the kernels, or into fa_primitive_names */
    uint16_t output, inputs[FA_MAX_STEP_INPUTS];
} fa_step;

/* The places are the form's operands, the constants, the results of the steps on parameters, and
 * then the registers. Only the last steps write outputs, so an output may be an input too. */
typedef struct {
    int constant_count, register_count;
    int param_step_count; /* the first steps, which read no data */
    int step_count;
    const double *constants;
    const fa_step *steps;
} fa_program;

/* Ends with NULL. */
extern const char *const fa_primitive_names[];
/* The `kernel` of a form that has a program. */
extern const int fa_interpreter_kernel;

#endif
