/* The one element-wise loop. DEFINE_KERNEL wraps it around a step on one vector of each operand. */
#ifndef FA_ELEMENTWISE_H
#define FA_ELEMENTWISE_H

#include "tiles.h"

#define BLOCK (UNROLL * LANES)
_Static_assert(BLOCK * sizeof(real) <= FA_MAX_BLOCK_BYTES, "a block must fit its buffer");
#define PREFETCH_BYTES 4096
#define LINE_BYTES 64

enum {
    NO_TRAITS = 0,
    HAS_UNIT_LOOP = 1, /* the statement is faster where `kind` is UNIT_PARAMS */
    KEEPS_TINY = 2,    /* a subnormal x gives a subnormal result, so it may be read as zero */
    /* Its tables leave registers for two vectors at a time. Spills would queue behind the stores
     * that miss the cache, which costs large arrays half their speed. */
    IN_PAIRS = 4,
    COPIES = 8, /* the C library does it faster, with stores that need not read their lines */
};

/* Converting in the loop saves two passes over a tile. It is worth its code in the forms of one
 * operand, on the back ends with instructions for it. */
#define CONVERTS_HALVES(data_count, output_count)                                                  \
    (PRECISION == 32 && HAS_FMA && (data_count) == 1 && (output_count) == 1)

/* The loop is compiled for each kind. */
typedef enum { UNIT_PARAMS, UNIFORM_PARAMS, STEPPED_PARAM, VARYING_PARAMS } param_kind;

typedef struct {
    int data_count, param_count;
    param_kind kind;
    fa_dtype data_dtype, output_dtype;
    size_t data_size;
    bool converts_halves, streaming;
    real *operands[FA_MAX_OPERANDS];
    real *outputs[FA_MAX_OUTPUTS];
    vec uniform[FA_MAX_PARAMS];
    fa_param_rows rows;
    ptrdiff_t row_offset;
    uintptr_t ahead;
} loop_state;

INLINE param_kind classify_params(const fa_span *span, int data_count, int param_count,
                                  int traits) {
    if (param_count == 0) return UNIFORM_PARAMS;
    if (param_count == 1 && span->param_rows.length) return STEPPED_PARAM;
    if (!span->uniform_params) return VARYING_PARAMS;
    bool unit = traits & HAS_UNIT_LOOP && *(const real *)span->operands[data_count] == 1;
    return unit ? UNIT_PARAMS : UNIFORM_PARAMS;
}

/* The span is copied, or every store could have changed it as far as the compiler knows. */
INLINE void start_loop(loop_state *s, const fa_span *span, param_kind kind, int data_count,
                       int param_count, int output_count) {
    s->data_count = data_count;
    s->param_count = param_count;
    s->converts_halves = CONVERTS_HALVES(data_count, output_count);
    s->kind = kind;
    s->rows = span->param_rows;
    s->row_offset = 0;
    s->ahead = PREFETCH_BYTES + span->prefetch_shift;
    s->data_size = fa_itemsize(span->data_dtype);
    s->data_dtype = span->data_dtype;
    s->output_dtype = span->output_dtype;
    s->streaming = span->streaming;
    UNROLLED for (int k = 0; k < data_count + param_count; k++) s->operands[k] = span->operands[k];
    UNROLLED for (int k = 0; k < output_count; k++) {
        s->outputs[k] = span->operands[data_count + param_count + k];
    }
    UNROLLED for (int k = 0; k < param_count; k++) {
        s->uniform[k] = splat(*s->operands[data_count + k]);
    }
}

#define EACH_VECTOR UNROLLED for (size_t u = 0; u < UNROLL; u++)

INLINE void load_first_data(const loop_state *s, size_t at, vec block[UNROLL]) {
#if PRECISION == 32
    if (s->converts_halves && s->data_dtype != FA_FLOAT32) {
        const uint16_t *halves = (const uint16_t *)s->operands[0] + at;
        if (s->data_dtype == FA_FLOAT16)
            EACH_VECTOR block[u] = load_float16(halves + u * LANES);
        else
            EACH_VECTOR block[u] = load_bfloat16(halves + u * LANES);
        return;
    }
#endif
    EACH_VECTOR block[u] = load(s->operands[0] + at + u * LANES);
}

/* A block meets at most two rows. */
INLINE vec load_stepped(const loop_state *s, size_t u) {
    const char *current = (const char *)s->operands[s->data_count] + s->row_offset;
    const char *next = current + (s->rows.left < BLOCK ? s->rows.stride : 0);
    mask in_current = less(lane_indices(u * LANES), splat((real)s->rows.left));
    return choose(in_current, splat(*(const real *)current), splat(*(const real *)next));
}

INLINE void step_rows(loop_state *s) {
    bool crossed = s->rows.left <= BLOCK;
    s->row_offset += crossed ? s->rows.stride : 0;
    s->rows.left += (crossed ? s->rows.length : 0) - BLOCK;
}

INLINE void load_other_inputs(const loop_state *s, size_t block, size_t u, vec *in, vec *param) {
    size_t at = block + u * LANES;
    UNROLLED for (int k = 1; k < s->data_count; k++) in[k] = load(s->operands[k] + at);
    UNROLLED for (int k = 0; k < s->param_count; k++) {
        param[k] = s->kind == VARYING_PARAMS  ? load(s->operands[s->data_count + k] + at)
                   : s->kind == STEPPED_PARAM ? load_stepped(s, u)
                                              : s->uniform[k];
    }
}

INLINE void prefetch_data(const loop_state *s, size_t at) {
    UNROLLED for (int k = 0; k < s->data_count; k++) {
        UNROLLED for (size_t line = 0; line < BLOCK * sizeof(real); line += LINE_BYTES) {
            size_t offset = at * (s->converts_halves ? s->data_size : sizeof(real));
            prefetch((uintptr_t)s->operands[k] + offset + s->ahead + line);
        }
    }
}

INLINE void store_outputs(const loop_state *s, size_t at, vec results[UNROLL][FA_MAX_OUTPUTS],
                          int output_count) {
#if PRECISION == 32
    if (s->converts_halves && s->output_dtype != FA_FLOAT32) {
        uint16_t *halves = (uint16_t *)s->outputs[0] + at;
        if (s->output_dtype == FA_FLOAT16)
            EACH_VECTOR store_float16(halves + u * LANES, results[u][0]);
        else
            EACH_VECTOR store_bfloat16(halves + u * LANES, results[u][0]);
        return;
    }
#endif
    if (s->streaming) {
        UNROLLED for (int k = 0; k < output_count; k++) {
            EACH_VECTOR store_streaming(s->outputs[k] + at + u * LANES, results[u][k]);
        }
        return;
    }
    UNROLLED for (int k = 0; k < output_count; k++) {
        EACH_VECTOR store(s->outputs[k] + at + u * LANES, results[u][k]);
    }
}

#define DEFINE_LOOPS(name, data_count, param_count, output_count, traits)                          \
    INLINE void name##_loop(const fa_span *span, param_kind kind) {                                \
        loop_state state;                                                                          \
        start_loop(&state, span, kind, data_count, param_count, output_count);                     \
        for (size_t at = 0, count = span->count; at < count; at += BLOCK) {                        \
            vec first[UNROLL], results[UNROLL][FA_MAX_OUTPUTS];                                    \
            load_first_data(&state, at, first);                                                    \
            prefetch_data(&state, at);                                                             \
            EACH_VECTOR {                                                                          \
                vec in[FA_MAX_DATA] = {first[u]}, param[FA_MAX_PARAMS];                            \
                load_other_inputs(&state, at, u, in, param);                                       \
                name##_step(in, param, results[u], kind == UNIT_PARAMS);                           \
                if ((traits) & IN_PAIRS && HAS_TABLES && u % 2) SCHEDULING_BARRIER;                \
            }                                                                                      \
            store_outputs(&state, at, results, output_count);                                      \
            if (kind == STEPPED_PARAM) step_rows(&state);                                          \
        }                                                                                          \
        if (state.streaming) finish_streaming();                                                   \
    }                                                                                              \
    static void name##_kernel(const fa_span *span) {                                               \
        param_kind kind = classify_params(span, data_count, param_count, traits);                  \
        if ((traits) & COPIES && span->data_dtype == span->output_dtype && !span->streaming)       \
            memmove(span->operands[1], span->operands[0],                                          \
                    span->count * fa_itemsize(span->data_dtype));                                  \
        else if (kind == UNIT_PARAMS)                                                              \
            name##_loop(span, UNIT_PARAMS);                                                        \
        else if (kind == UNIFORM_PARAMS)                                                           \
            name##_loop(span, UNIFORM_PARAMS);                                                     \
        else if (kind == STEPPED_PARAM)                                                            \
            name##_loop(span, STEPPED_PARAM);                                                      \
        else                                                                                       \
            name##_loop(span, VARYING_PARAMS);                                                     \
    }

/* A row of the registry ends in the body of its step. `unit` says that its parameter is 1. */
#define DEFINE_KERNEL(name, activation, method, data, params, outputs, traits, ...)                \
    INLINE void name##_step(const vec *in, UNUSED const vec *param, vec *out, UNUSED bool unit) {  \
        __VA_ARGS__;                                                                               \
    }                                                                                              \
    DEFINE_LOOPS(name, LENGTH_OF(data), LENGTH_OF(params), LENGTH_OF(outputs), traits)

#define KERNEL_ROW(name, activation, method, data, params, outputs, traits, ...)                   \
    {CONVERTS_HALVES(LENGTH_OF(data), LENGTH_OF(outputs)), ((traits) & KEEPS_TINY) != 0,           \
     name##_kernel},

#endif
