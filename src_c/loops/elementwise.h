/* The one element-wise loop. DEFINE_KERNEL wraps it around a statement that sets out[] from
 * in[] and param[], all of them vectors. */
#ifndef FA_ELEMENTWISE_H
#define FA_ELEMENTWISE_H

#include "../runtime/kernel.h"

#define BLOCK (UNROLL * LANES)
#define PREFETCH_BYTES 2048
#define LINE_BYTES 64

/* The loop is compiled for each. Unit parameters are the usual defaults, and fold away. */
typedef enum { UNIT_PARAMS, UNIFORM_PARAMS, VARYING_PARAMS } param_kind;

typedef struct {
    int data_count, param_count, output_count;
    param_kind kind;
    real *operands[FA_MAX_OPERANDS];
    vec uniform[FA_MAX_PARAMS];
} loop_state;

INLINE param_kind classify_params(const fa_span *span, int data_count, int param_count) {
    if (param_count == 0) return UNIFORM_PARAMS;
    if (!span->uniform_params) return VARYING_PARAMS;
    bool unit = param_count == 1 && *(const real *)span->operands[data_count] == 1;
    return unit ? UNIT_PARAMS : UNIFORM_PARAMS;
}

/* The span is copied, or every store could have changed it as far as the compiler knows. */
INLINE void start_loop(loop_state *s, const fa_span *span, param_kind kind, int data_count,
                       int param_count, int output_count) {
    s->data_count = data_count;
    s->param_count = param_count;
    s->output_count = output_count;
    s->kind = kind;
    UNROLLED for (int k = 0; k < data_count + param_count + output_count; k++) {
        s->operands[k] = span->operands[k];
    }
    UNROLLED for (int k = 0; k < param_count; k++) {
        s->uniform[k] = splat(kind == UNIT_PARAMS ? 1 : *s->operands[data_count + k]);
    }
}

INLINE void load_inputs(const loop_state *s, size_t at, vec *in, vec *param) {
    UNROLLED for (int k = 0; k < s->data_count; k++) in[k] = load(s->operands[k] + at);
    UNROLLED for (int k = 0; k < s->param_count; k++) {
        param[k] =
            s->kind == VARYING_PARAMS ? load(s->operands[s->data_count + k] + at) : s->uniform[k];
    }
}

INLINE void store_outputs(const loop_state *s, size_t at, vec results[UNROLL][FA_MAX_OUTPUTS],
                          bool streaming) {
    UNROLLED for (int k = 0; k < s->output_count; k++) {
        real *to = s->operands[s->data_count + s->param_count + k] + at;
        UNROLLED for (int u = 0; u < UNROLL; u++) {
            if (streaming)
                store_streaming(to + u * LANES, results[u][k]);
            else
                store(to + u * LANES, results[u][k]);
        }
    }
}

INLINE void prefetch_inputs(const loop_state *s, size_t at) {
    UNROLLED for (int k = 0; k < s->data_count; k++) {
        UNROLLED for (size_t line = 0; line < BLOCK * sizeof(real); line += LINE_BYTES) {
            prefetch((uintptr_t)(s->operands[k] + at) + PREFETCH_BYTES + line);
        }
    }
}

#define DEFINE_KERNEL(name, data_count, param_count, output_count, ...)                            \
    INLINE void name##_loop(const fa_span *span, param_kind kind) {                                \
        loop_state state;                                                                          \
        start_loop(&state, span, kind, data_count, param_count, output_count);                     \
        const bool streaming = span->streaming;                                                    \
        for (size_t at = 0, count = span->count; at < count; at += BLOCK) {                        \
            vec results[UNROLL][FA_MAX_OUTPUTS];                                                   \
            UNROLLED for (int u = 0; u < UNROLL; u++) {                                            \
                vec in[FA_MAX_DATA], param[FA_MAX_PARAMS], *out = results[u];                      \
                load_inputs(&state, at + u * LANES, in, param);                                    \
                __VA_ARGS__;                                                                       \
            }                                                                                      \
            if (streaming) {                                                                       \
                prefetch_inputs(&state, at);                                                       \
                store_outputs(&state, at, results, true);                                          \
            } else {                                                                               \
                store_outputs(&state, at, results, false);                                         \
            }                                                                                      \
        }                                                                                          \
        if (streaming) finish_streaming();                                                         \
    }                                                                                              \
    static void name##_kernel(const fa_span *span) {                                               \
        param_kind kind = classify_params(span, data_count, param_count);                          \
        if (kind == UNIT_PARAMS)                                                                   \
            name##_loop(span, UNIT_PARAMS);                                                        \
        else if (kind == UNIFORM_PARAMS)                                                           \
            name##_loop(span, UNIFORM_PARAMS);                                                     \
        else                                                                                       \
            name##_loop(span, VARYING_PARAMS);                                                     \
    }

#define KERNEL_ROW(name, data_count, param_count, output_count, ...)                               \
    {#name, data_count, param_count, output_count, name##_kernel},

#endif
