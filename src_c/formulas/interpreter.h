/* The kernel of every defined activation. It runs a program's steps one after the other on a tile
 * that stays in the L1 cache, and then moves on to the next tile. */
#ifndef FA_INTERPRETER_H
#define FA_INTERPRETER_H

#include "../elementwise/loop.h"
#include "primitives.h"
#include "program.h"

#define CACHED_REALS ((24 << 10) / sizeof(real))

/* A value that is the same for all elements fills one block, and has a stride of 0. */
typedef struct {
    real *at;
    size_t stride; /* from one block to the next */
} place;

typedef struct {
    place places[FA_MAX_PLACES];
    ALIGNED real values[FA_MAX_PLACES * BLOCK + CACHED_REALS];
} machine;

_Static_assert(sizeof(machine) <= FA_PROGRAM_BYTES, "every place needs room for a block");

/* Runs one step on one tile, and meanwhile fetches a tile from `ahead`, unless that is 0. */
typedef void primitive(const fa_step *step, const place *places, size_t count, uintptr_t ahead,
                       bool streaming);

/* Infinities of both signs give true as well. */
INLINE bool may_hold_nan(const vec block[UNROLL]) {
    vec sum = block[0];
    UNROLLED for (int u = 1; u < UNROLL; u++) sum = add(sum, block[u]);
    return any(is_nan(sum));
}

INLINE void finish_block(real *out, size_t at, const vec block[UNROLL], uintptr_t ahead,
                         bool streaming) {
    if (ahead) {
        UNROLLED for (size_t line = 0; line < BLOCK * sizeof(real); line += LINE_BYTES)
            prefetch(ahead + at * sizeof(real) + line);
    }
    if (streaming)
        EACH_VECTOR store_streaming(out + at + u * LANES, block[u]);
    else
        EACH_VECTOR store(out + at + u * LANES, block[u]);
}

#define INPUT(k, input_count) load(in[k < input_count ? k : 0].at + u * LANES)

INLINE bool sum_is_near(const place *in, int input_count, int reach) {
    vec sums[UNROLL];
    EACH_VECTOR sums[u] = add(INPUT(0, input_count), INPUT(1, input_count));
    return is_near(sums, reach);
}

#define DEFINE_PRIMITIVE(name, input_count, care, result)                                          \
    INLINE void name##_block(const place *in, vec *block, UNUSED bool careful) {                   \
        EACH_VECTOR {                                                                              \
            UNUSED vec a = INPUT(0, input_count), b = INPUT(1, input_count),                       \
                       c = INPUT(2, input_count), d = INPUT(3, input_count),                       \
                       e = INPUT(4, input_count);                                                  \
            block[u] = result;                                                                     \
        }                                                                                          \
    }                                                                                              \
    static void name##_primitive(const fa_step *step, const place *places, size_t count,           \
                                 uintptr_t ahead, bool streaming) {                                \
        real *out = places[step->output].at;                                                       \
        place in[input_count];                                                                     \
        UNROLLED for (int k = 0; k < input_count; k++) in[k] = places[step->inputs[k]];            \
        for (size_t at = 0; at < count; at += BLOCK) {                                             \
            vec block[UNROLL];                                                                     \
            bool careful = care > 0 && !sum_is_near(in, input_count, care);                        \
            if (!careful) name##_block(in, block, false);                                          \
            if (careful || (care == AFTER_NAN && may_hold_nan(block)))                             \
                name##_block(in, block, true);                                                     \
            finish_block(out, at, block, ahead, streaming);                                        \
            UNROLLED for (int k = 0; k < input_count; k++) in[k].at += in[k].stride;               \
        }                                                                                          \
    }

PRIMITIVES(DEFINE_PRIMITIVE)

#define PRIMITIVE_ROW(name, ...) name##_primitive,
static primitive *const PRIMITIVE_LOOPS[] = {PRIMITIVES(PRIMITIVE_ROW)};

/* A kernel wants x to vary, and its parameters to be all uniform or all varying. Any other mixture
 * goes a block at a time, where the two kinds look the same. */
NOT_INLINE void run_kernel(const fa_kernel *kernel, const fa_step *step, const place *places,
                           size_t count, uintptr_t ahead, bool streaming) {
    int params = step->input_count - 1, varying = 0;
    for (int k = 1; k <= params; k++) varying += places[step->inputs[k]].stride != 0;
    const place *x = &places[step->inputs[0]];
    fa_span span;
    span.data_dtype = span.output_dtype = BY_PRECISION(FA_FLOAT32, FA_FLOAT64);
    span.count = !x->stride || (varying && varying < params) ? BLOCK : count;
    span.uniform_params = !varying;
    span.streaming = streaming;
    span.param_rows = (fa_param_rows){0};
    span.prefetch_shift = (ahead ? ahead - (uintptr_t)x->at : 0) - PREFETCH_BYTES;
    for (size_t at = 0; at < count; at += span.count) {
        UNROLLED for (int k = 0; k < FA_MAX_STEP_INPUTS; k++) {
            const place *in = &places[step->inputs[k]];
            span.operands[k] = in->at + at / BLOCK * in->stride;
        }
        span.operands[params + 1] = places[step->output].at + at;
        kernel->run(&span);
    }
}

INLINE place fill_block(real **unused, vec value) {
    EACH_VECTOR store(*unused + u * LANES, value);
    *unused += BLOCK;
    return (place){*unused - BLOCK, 0};
}

/* Gives each place its memory, and returns the length of a tile. */
INLINE size_t lay_out_places(machine *m, const fa_span *span) {
    const fa_form *form = span->form;
    const fa_program *program = form->program;
    place *next = m->places;
    real *unused = m->values;
    for (int k = 0; k < form->operand_count; k++) {
        real *operand = span->operands[k];
        bool uniform = span->uniform_params && k >= form->data_count && k < form->input_count;
        *next++ = uniform ? fill_block(&unused, splat(*operand)) : (place){operand, BLOCK};
    }
    for (int k = 0; k < program->constant_count; k++)
        *next++ = fill_block(&unused, splat(program->constants[k]));
    int blocks = span->uniform_params ? program->param_step_count : 0;
    int tiles = program->param_step_count + program->register_count - blocks;
    /* A long tile pays less for starting each step, but data from memory have to come in time. */
    size_t length = (span->streaming ? 1 : 2) * PREFETCH_BYTES / sizeof(real);
    while (length > BLOCK && length * (size_t)(tiles + 2 * form->data_count) > CACHED_REALS)
        length /= 2;
    if (tiles == 0) length = span->count;
    for (int k = 0; k < blocks; k++, unused += BLOCK) *next++ = (place){unused, 0};
    for (int k = 0; k < tiles; k++, unused += length) *next++ = (place){unused, BLOCK};
    return length;
}

INLINE void interpret(const fa_span *span, const fa_kernel *kernels) {
    const fa_form *form = span->form;
    const fa_program *program = form->program;
    machine *m = span->memory;
    size_t tile = lay_out_places(m, span);

    /* Steps on uniform parameters run once, on one block. */
    const fa_step *step = program->steps, *end = step + program->step_count;
    const fa_step *repeated = step + (span->uniform_params ? program->param_step_count : 0);
    for (size_t at = 0; at < span->count; at += tile, step = repeated) {
        size_t length = smaller(tile, span->count - at);
        for (; step < end; step++) {
            size_t count = step < repeated ? BLOCK : length;
            bool streaming = span->streaming && step->output < form->operand_count;
            uintptr_t ahead = step->fetches < form->data_count
                                  ? (uintptr_t)m->places[step->fetches].at + PREFETCH_BYTES
                                  : 0;
            if (step->is_kernel)
                run_kernel(&kernels[step->operation], step, m->places, count, ahead, streaming);
            else
                PRIMITIVE_LOOPS[step->operation](step, m->places, count, ahead, streaming);
        }
        for (int k = 0; k < form->operand_count; k++)
            if (m->places[k].stride) m->places[k].at += length;
    }
}

#endif
