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
    HAS_UNIT_LOOP = 1, /* it has a faster step for a parameter of 1 */
    HAS_HALF_LOOP = 2, /* the half types have a target of their own, with shorter polynomials */
    COPIES = 4,  /* the C library does it faster, with stores that need not read their lines */
    COMPACT = 8, /* one loop, a vector at a time: a tenth of the code, for forms in less use */
    /* Its steps wait for each other, so more vectors go side by side. Choose by timing. */
    MEDIUM_CHAIN = 16,
    LONG_CHAIN = 32,
    REACH_UNIT = 64,
};

/* In a block with no |x| beyond this whole number, the step is told that x is `near`. It can then
 * leave out what only the tails need, but has to give the same bits. Elsewhere it would not pay. */
#define NEAR_UP_TO(reach) (STALLS_ON_UNDERFLOW && HAS_FMA ? REACH_UNIT * (reach) : NO_TRAITS)
#define NEAR_TRAITS (~(REACH_UNIT - 1))
/* After a block that is not near, this many elements go untested. Every width divides it. */
#define FAR_STRETCH (48 * LANES)

/* Converting in the loop saves two passes over a tile. It is worth its code in the forms of one
 * operand, on the back ends with instructions for it. */
#define CONVERTS_HALVES(data_count, output_count, traits)                                          \
    (PRECISION == 32 && HAS_FMA && (data_count) == 1 && (output_count) == 1 &&                     \
     !((traits) & (ACCURACY == 16 ? COMPACT : COMPACT | HAS_HALF_LOOP)))

/* The loop is compiled for each kind. */
typedef enum { UNIT_PARAMS, UNIFORM_PARAMS, STEPPED_PARAM, VARYING_PARAMS } param_kind;

typedef struct {
    int data_count, param_count;
    param_kind kind;
    fa_dtype data_dtype, output_dtype;
    size_t data_size;
    bool converts_halves, streaming;
    bool in_pairs; /* bfloat16 is read as 32-bit words: the even elements, then the odd ones */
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

/* A loop is compiled for the dtypes that its span names or, to save the branches, for one. */
#define ANY_DTYPE FA_BOOL

/* The span is copied, or every store could have changed it as far as the compiler knows. */
INLINE void start_loop(loop_state *s, const fa_span *span, param_kind kind, fa_dtype known,
                       int data_count, int param_count, int output_count, int traits) {
    s->data_count = data_count;
    s->param_count = param_count;
    s->converts_halves = CONVERTS_HALVES(data_count, output_count, traits);
    s->kind = kind;
    s->rows = span->param_rows;
    s->row_offset = 0;
    s->ahead = PREFETCH_BYTES + span->prefetch_shift;
    s->data_dtype = known == ANY_DTYPE ? span->data_dtype : known;
    s->output_dtype = known == ANY_DTYPE ? span->output_dtype : known;
    s->data_size = fa_itemsize(s->data_dtype);
    s->in_pairs = known == FA_BFLOAT16;
    s->streaming = span->streaming && ACCURACY > 16;
    UNROLLED for (int k = 0; k < data_count + param_count; k++) s->operands[k] = span->operands[k];
    UNROLLED for (int k = 0; k < output_count; k++) {
        s->outputs[k] = span->operands[data_count + param_count + k];
    }
    UNROLLED for (int k = 0; k < param_count; k++) {
        s->uniform[k] = splat(*s->operands[data_count + k]);
    }
}

INLINE bool is_all(const fa_span *span, fa_dtype dtype) {
    return ACCURACY == 16 && span->data_dtype == dtype && span->output_dtype == dtype;
}

/* How many vectors a loop takes at once. */
INLINE size_t loop_width(int traits, param_kind kind, int param_count) {
    if (traits & COMPACT) return 1;
    /* A parameter would take the registers. */
    if (param_count && kind != UNIT_PARAMS) return UNROLL;
    return traits & LONG_CHAIN     ? LONG_UNROLL
           : traits & MEDIUM_CHAIN ? smaller(LONG_UNROLL, UNROLL + 2)
                                   : UNROLL;
}

#define EACH_OF(width) UNROLLED for (size_t u = 0; u < width; u++)
#define EACH_VECTOR EACH_OF(UNROLL)

INLINE void load_first_data(const loop_state *s, size_t at, size_t width, vec *first) {
#if PRECISION == 32
    if (s->converts_halves && s->data_dtype != FA_FLOAT32) {
        const uint16_t *halves = (const uint16_t *)s->operands[0] + at;
        if (s->in_pairs && width > 1)
            EACH_OF(width) first[u] = load_alternate_bfloat16(halves + u / 2 * 2 * LANES, u % 2);
        else if (s->data_dtype == FA_FLOAT16)
            EACH_OF(width) first[u] = load_float16(halves + u * LANES);
        else
            EACH_OF(width) first[u] = load_bfloat16(halves + u * LANES);
        return;
    }
#endif
    EACH_OF(width) first[u] = load(s->operands[0] + at + u * LANES);
}

/* A back end may skip a NaN or count it as far. Either way it hides no far lane. */
INLINE bool is_near(const vec x[UNROLL], int reach) {
    vec size = splat(reach);
    EACH_VECTOR size = at_least(size, magnitude(x[u]));
    return !any(differs(size, splat(reach)));
}
INLINE bool is_near_at(const loop_state *s, size_t at, int reach) {
    vec x[UNROLL];
    load_first_data(s, at, UNROLL, x);
    return is_near(x, reach);
}

/* The vectors that a loop takes at once meet at most two rows. */
INLINE vec load_stepped(const loop_state *s, size_t width, size_t u) {
    const char *current = (const char *)s->operands[s->data_count] + s->row_offset;
    const char *next = current + (s->rows.left < (ptrdiff_t)(width * LANES) ? s->rows.stride : 0);
    mask in_current = less(lane_indices(u * LANES), splat((real)s->rows.left));
    return choose(in_current, splat(*(const real *)current), splat(*(const real *)next));
}

INLINE void step_rows(loop_state *s, ptrdiff_t count) {
    bool crossed = s->rows.left <= count;
    s->row_offset += crossed ? s->rows.stride : 0;
    s->rows.left += (crossed ? s->rows.length : 0) - count;
}

INLINE void load_other_inputs(const loop_state *s, size_t start, size_t width, size_t u, vec *in,
                              vec *param) {
    size_t at = start + u * LANES;
    UNROLLED for (int k = 1; k < s->data_count; k++) in[k] = load(s->operands[k] + at);
    UNROLLED for (int k = 0; k < s->param_count; k++) {
        param[k] = s->kind == VARYING_PARAMS  ? load(s->operands[s->data_count + k] + at)
                   : s->kind == STEPPED_PARAM ? load_stepped(s, width, u)
                                              : s->uniform[k];
    }
}

INLINE void prefetch_data(const loop_state *s, size_t at, size_t width) {
    const size_t bytes = width * sizeof(vec) / (ACCURACY == 16 ? 2 : 1);
    UNROLLED_BY_GCC for (int k = 0; k < s->data_count; k++) {
        UNROLLED for (size_t line = 0; line < bytes; line += LINE_BYTES) {
            size_t offset = at * (s->converts_halves ? s->data_size : sizeof(real));
            prefetch((uintptr_t)s->operands[k] + offset + s->ahead + line);
        }
    }
}

INLINE void store_outputs(const loop_state *s, size_t at, size_t width,
                          vec results[][FA_MAX_OUTPUTS], int output_count) {
#if PRECISION == 32
    if (s->converts_halves && s->output_dtype != FA_FLOAT32) {
        uint16_t *halves = (uint16_t *)s->outputs[0] + at;
        if (s->in_pairs && width > 1) {
            UNROLLED for (size_t u = 0; u < width; u += 2) {
                store_alternate_bfloat16(halves + u * LANES, results[u][0], results[u + 1][0]);
            }
        } else if (s->output_dtype == FA_FLOAT16) {
            EACH_OF(width) store_float16(halves + u * LANES, results[u][0]);
        } else {
            EACH_OF(width) store_bfloat16(halves + u * LANES, results[u][0]);
        }
        return;
    }
#endif
    if (s->streaming) {
        UNROLLED for (int k = 0; k < output_count; k++) {
            EACH_OF(width) store_streaming(s->outputs[k] + at + u * LANES, results[u][k]);
        }
        return;
    }
    UNROLLED for (int k = 0; k < output_count; k++) {
        EACH_OF(width) store(s->outputs[k] + at + u * LANES, results[u][k]);
    }
}

/* A lane whose parameter is 1 gets the unit step in every kind of loop, and so the same bits. */
#define DEFINE_LOOPS(name, data_count, param_count, output_count, traits)                          \
    INLINE void name##_vectors(loop_state *s, size_t at, size_t width, bool near) {                \
        vec first[LONG_UNROLL], results[LONG_UNROLL][FA_MAX_OUTPUTS];                              \
        load_first_data(s, at, width, first);                                                      \
        prefetch_data(s, at, width);                                                               \
        EACH_OF(width) {                                                                           \
            vec in[FA_MAX_DATA] = {first[u]}, param[FA_MAX_PARAMS], at_one[FA_MAX_OUTPUTS];        \
            load_other_inputs(s, at, width, u, in, param);                                         \
            name##_step(in, param, results[u], (traits) & HAS_UNIT_LOOP && s->kind == UNIT_PARAMS, \
                        near);                                                                     \
            if ((traits) & HAS_UNIT_LOOP && s->kind >= STEPPED_PARAM &&                            \
                any(equal(param[0], splat(1)))) {                                                  \
                name##_step(in, param, at_one, true, near);                                        \
                results[u][0] = choose(equal(param[0], splat(1)), at_one[0], results[u][0]);       \
            }                                                                                      \
        }                                                                                          \
        store_outputs(s, at, width, results, output_count);                                        \
        if (s->kind == STEPPED_PARAM) step_rows(s, (ptrdiff_t)(width * LANES));                    \
    }                                                                                              \
    INLINE void name##_loop(const fa_span *span, param_kind kind, fa_dtype known) {                \
        const size_t width = loop_width(traits, kind, param_count), count = span->count;           \
        loop_state state;                                                                          \
        start_loop(&state, span, kind, known, data_count, param_count, output_count, traits);      \
        size_t at = 0;                                                                             \
        do {                                                                                       \
            size_t end = count;                                                                    \
            if ((traits) & NEAR_TRAITS) {                                                          \
                for (; at < count && is_near_at(&state, at, (traits) / REACH_UNIT); at += BLOCK)   \
                    name##_vectors(&state, at, UNROLL, true);                                      \
                end = smaller(count, at + FAR_STRETCH);                                            \
            }                                                                                      \
            for (; at + width * LANES <= end; at += width * LANES)                                 \
                name##_vectors(&state, at, width, false);                                          \
            if (UNROLL % width)                                                                    \
                NOT_UNROLLED for (; at < end; at += LANES) name##_vectors(&state, at, 1, false);   \
        } while ((traits) & NEAR_TRAITS && at < count);                                            \
    }                                                                                              \
    UNUSED static void name##_kernel(const fa_span *span) {                                        \
        param_kind kind = classify_params(span, data_count, param_count, traits);                  \
        const param_kind usual = param_count ? UNIT_PARAMS : UNIFORM_PARAMS;                       \
        if ((traits) & COPIES && span->data_dtype == span->output_dtype && !span->streaming)       \
            memmove(span->operands[1], span->operands[0],                                          \
                    span->count * fa_itemsize(span->data_dtype));                                  \
        else if (is_all(span, FA_FLOAT16) && kind == usual)                                        \
            name##_loop(span, usual, FA_FLOAT16);                                                  \
        else if (is_all(span, FA_BFLOAT16) && kind == usual)                                       \
            name##_loop(span, usual, FA_BFLOAT16);                                                 \
        else if ((traits) & COMPACT)                                                               \
            name##_loop(span, kind, ANY_DTYPE);                                                    \
        else if (kind == UNIT_PARAMS)                                                              \
            name##_loop(span, UNIT_PARAMS, ANY_DTYPE);                                             \
        else if (kind == UNIFORM_PARAMS)                                                           \
            name##_loop(span, UNIFORM_PARAMS, ANY_DTYPE);                                          \
        else if (kind == STEPPED_PARAM)                                                            \
            name##_loop(span, STEPPED_PARAM, ANY_DTYPE);                                           \
        else                                                                                       \
            name##_loop(span, VARYING_PARAMS, ANY_DTYPE);                                          \
    }

/* A row of the registry ends in the body of its step. `unit` says that its parameter is 1. */
#define DEFINE_KERNEL(name, activation, method, data, params, outputs, traits, ...)                \
    INLINE void name##_step(const vec *in, UNUSED const vec *param, vec *out, UNUSED bool unit,    \
                            UNUSED bool near) {                                                    \
        __VA_ARGS__;                                                                               \
    }                                                                                              \
    DEFINE_LOOPS(name, LENGTH_OF(data), LENGTH_OF(params), LENGTH_OF(outputs), traits)

#define KERNEL_ROW(name, activation, method, data, params, outputs, traits, ...)                   \
    {CONVERTS_HALVES(LENGTH_OF(data), LENGTH_OF(outputs), traits),                                 \
     ACCURACY > 16 || (traits) & HAS_HALF_LOOP ? name##_kernel : NULL},

#endif
