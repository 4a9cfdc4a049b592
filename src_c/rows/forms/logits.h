/* z = scale * x + mask, and its maximum. An entry that a boolean mask drops has a z of -inf. */
#ifndef FA_ROWS_LOGITS_H
#define FA_ROWS_LOGITS_H

#include "../engine/forms.h"

#define ABSENT (-1)
#define MASK_SLOT SLOT(mask, FA_MASK, .optional = true)

enum { Z_PLANE, E_PLANE, DY_PLANE };

typedef struct {
    vec scale, maximum;
} logit_row;

/* The context of a form that has logits. */
typedef struct {
    int mask, scales; /* operands, or ABSENT. A scale that is a number is in the state */
    bool drops;       /* the mask is boolean */
    source unmasked;  /* x, or what the form makes of it */
    pass largest;     /* finds the maximum, and makes z unless that is x */
    const pass *exponentials;
    bool discards_z;   /* no pass after the exponentials reads it, so they may take its place */
    bool has_nan_rows; /* in this block */
} logits;

INLINE const logits *logits_of(const tile *t) { return t->block->context; }

INLINE plane fetch_unmasked(tile *t) { return logits_of(t)->unmasked(t); }
INLINE plane fetch_bias(tile *t) { return fetch(t, logits_of(t)->mask); }
INLINE plane fetch_kept(tile *t) { return fetch_flags(t, logits_of(t)->mask); }

/* A plane for what replaces some data. */
INLINE plane in_place_of(const tile *t, plane data, int working) {
    return is_copy(t, data) ? data : working_plane(t, working);
}

INLINE plane open_z(tile *t, const plane *inputs) {
    return t->made[Z_PLANE] = in_place_of(t, inputs[0], Z_PLANE);
}

DEFINE_PASS(LARGEST_X, logit_row, FROM(x), NOWHERE, MAXIMUM(maximum)) { return just(x); }
DEFINE_PASS(SCALED, logit_row, FROM(unmasked), KEPT_AS(z), MAXIMUM(maximum)) {
    return just(mul(unmasked, r->scale));
}
DEFINE_PASS(BIASED, logit_row, FROM(unmasked, bias), KEPT_AS(z), MAXIMUM(maximum)) {
    return just(add(mul(unmasked, r->scale), bias));
}
DEFINE_PASS(MASKED, logit_row, FROM_FLAGS(unmasked, kept), KEPT_AS(z), MAXIMUM(maximum)) {
    return just(choose(is_positive(kept), mul(unmasked, r->scale), splat(-INFINITY)));
}

INLINE plane fetch_z(tile *t) {
    const pass *largest = &logits_of(t)->largest;
    if (!largest->open) return fetch_x(t);
    if (!t->made[Z_PLANE].data) run_pass(largest, t);
    return t->made[Z_PLANE];
}

DEFINE_STEP(PRODUCT, a, b, 0) { return just(mul(a, b)); }
DEFINE_STEP(DROPPED_TO_ZERO, a, kept, READS_FLAGS) {
    return just(only_where(is_positive(kept), a));
}
DEFINE_STEP(DROPPED_TO_MINUS_INFINITY, a, kept, READS_FLAGS) {
    return just(choose(is_positive(kept), a, splat(-INFINITY)));
}

static plane fetch_x_times_scales(tile *t) {
    plane x = fetch_x(t);
    return apply(&PRODUCT, t, in_place_of(t, x, Z_PLANE), x, fetch(t, logits_of(t)->scales));
}

/* Sets up the context of a task, given the operands that are its scale and its mask. */
static void read_logits(block *b, logits *how, source x, int scale, int mask) {
    bool has_scales = scale != ABSENT && !route_of(b, scale)->is_scalar;
    real factor = scale == ABSENT || has_scales ? 1 : read_scalar(b, scale);
    how->mask = mask != ABSENT && is_given(b, mask) ? mask : ABSENT;
    how->scales = has_scales ? scale : ABSENT;
    how->drops = how->mask != ABSENT && route_of(b, mask)->dtype == FA_BOOL;
    how->unmasked = has_scales ? fetch_x_times_scales : x;
    how->largest = *(how->drops                                ? &MASKED
                     : how->mask != ABSENT                     ? &BIASED
                     : factor != 1 || how->unmasked != fetch_x ? &SCALED
                                                               : &LARGEST_X);
    how->discards_z = how->has_nan_rows = false;
    b->context = how;
    EACH_STATE(b, logit_row, r) r->scale = splat(factor);
}

/* An operand with a stand-in for each dropped entry. */
INLINE plane fetch_filled(tile *t, int operand, const pass *fill, int working) {
    if (!logits_of(t)->drops) return fetch(t, operand);
    if (t->made[working].data) return t->made[working];
    plane data = fetch(t, operand);
    return t->made[working] = apply(fill, t, in_place_of(t, data, working), data, fetch_kept(t));
}

static plane fetch_kept_dy(tile *t) { return fetch_filled(t, 1, &DROPPED_TO_ZERO, DY_PLANE); }

/* The gradient in x, from the one in z times the state's scale. */
INLINE plane open_dx(tile *t, const plane *inputs) { return open_output(t, inputs); }

static void close_dx(tile *t, plane dx) {
    const logits *how = logits_of(t);
    if (how->scales != ABSENT) apply(&PRODUCT, t, dx, dx, fetch(t, how->scales));
    if (how->drops) apply(&DROPPED_TO_ZERO, t, dx, dx, fetch_kept(t));
    close_output(t, dx);
}

#endif
