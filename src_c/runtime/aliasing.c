/* Whether arrays share memory. */
#include "job.h"

/* Settles any ordinary slices. */
#define MOST_GUESSES 1000

INLINE size_t distance(ptrdiff_t stride) { return (size_t)(stride < 0 ? -stride : stride); }

typedef struct {
    uintptr_t start, stop; /* equal if the array is empty */
} bounds;

INLINE bounds bounds_of(const fa_array *a) {
    bounds b = {(uintptr_t)a->data, (uintptr_t)a->data + fa_itemsize(a->dtype)};
    for (int axis = 0; axis < a->ndim; axis++) {
        if (a->shape[axis] == 0) return (bounds){0, 0};
        ptrdiff_t reach = (a->shape[axis] - 1) * a->strides[axis];
        *(reach < 0 ? &b.start : &b.stop) += (uintptr_t)reach;
    }
    return b;
}

/* Up to `most` steps of one size. */
typedef struct {
    size_t size, most;
} steps;

/* Keeps the list sorted by size, smallest first. */
static int add_steps(steps *list, int count, const fa_array *a) {
    for (int axis = 0; axis < a->ndim; axis++) {
        steps added = {distance(a->strides[axis]), (size_t)a->shape[axis] - 1};
        if (!added.size || !added.most) continue;
        int place = count++;
        for (; list[place - 1].size > added.size; place--) list[place] = list[place - 1];
        list[place] = added;
    }
    return count;
}

/* Steps that leave no gap in a run of smaller ones only make that run longer. */
static int join_steps(steps *list, int count) {
    int last = 0;
    for (int k = 1; k < count; k++) {
        size_t ratio = list[k].size / list[last].size;
        if (list[k].size % list[last].size == 0 && ratio <= list[last].most + 1)
            list[last].most += ratio * list[k].most;
        else
            list[++last] = list[k];
    }
    return last + 1;
}

static bool may_add_up(const steps *list, int count, size_t goal, int *guesses) {
    if (count == 1) return goal <= list[0].most;
    steps largest = list[count - 1];
    size_t rest = 0;
    for (int k = 0; k < count - 1; k++) rest += list[k].size * list[k].most;
    size_t fewest = goal > rest ? (goal - rest - 1) / largest.size + 1 : 0;
    for (size_t taken = fewest; taken <= smaller(largest.most, goal / largest.size); taken++)
        if (--*guesses < 0 || may_add_up(list, count - 1, goal - taken * largest.size, guesses))
            return true;
    return false;
}

/* They share a byte if steps up from a's first and down from b's last can cover the gap. */
COLD bool may_meet(const fa_array *a, const fa_array *b, size_t gap) {
    steps list[2 * FA_MAX_DIMS + 1];
    list[0] = (steps){1, fa_itemsize(a->dtype) + fa_itemsize(b->dtype) - 2};
    int count = join_steps(list, add_steps(list, add_steps(list, 1, a), b));
    int guesses = MOST_GUESSES;
    return may_add_up(list, count, gap, &guesses);
}

INLINE bool touch(bounds a, bounds b) { return (a.start < b.stop) & (b.start < a.stop); }

bool fa_may_overlap(const fa_array *a, const fa_array *b) {
    bounds first = bounds_of(a), second = bounds_of(b);
    return touch(first, second) && may_meet(a, b, second.stop - 1 - first.start);
}

/* False if each axis steps over all that the axes with smaller steps span. */
INLINE bool may_overlap_itself(const fa_array *a) {
    for (int axis = 0; axis < a->ndim; axis++) {
        size_t span = fa_itemsize(a->dtype), step = distance(a->strides[axis]);
        for (int other = 0; other < a->ndim; other++)
            if (other != axis && distance(a->strides[other]) <= step)
                span += (size_t)(a->shape[other] - 1) * distance(a->strides[other]);
        if (a->shape[axis] > 1 && step < span) return true;
    }
    return false;
}

/* Whether each element of the output lies on the one of the input that it is computed from. */
INLINE bool is_in_place(const fa_job *job, int input, int output) {
    const fa_slot *from = job->form->slots[input], *to = job->form->slots[output];
    const fa_operand *a = &job->operands[input], *b = &job->operands[output];
    if (a->data != b->data || fa_itemsize(a->dtype) != fa_itemsize(b->dtype) ||
        from->extent != FA_EACH || to->extent != FA_EACH ||
        (from->role == FA_PARAM && job->form->engine == FA_ROWS))
        return false;
    for (int axis = 0; axis < job->ndim; axis++)
        if (a->strides[axis] != b->strides[axis]) return false;
    return true;
}

fa_status fa_find_entangled(const fa_job *job, uint32_t *outputs) {
    const fa_array *arrays = job->arrays;
    int first_output = job->form->input_count;
    bounds all[FA_MAX_OPERANDS];
    for (int k = 0; k < job->form->operand_count; k++)
        all[k] = arrays[k].data ? bounds_of(&arrays[k]) : (bounds){0, 0};
    *outputs = 0;
    for (int out = first_output; out < job->form->operand_count; out++) {
        if (all[out].start == all[out].stop) continue;
        bool entangled = may_overlap_itself(&arrays[out]);
        for (int k = 0; k < out; k++) {
            if (!touch(all[out], all[k]) || (k < first_output && is_in_place(job, k, out)) ||
                !may_meet(&arrays[out], &arrays[k], all[k].stop - 1 - all[out].start))
                continue;
            if (k >= first_output) return FA_OUTPUTS_OVERLAP;
            entangled = true;
        }
        *outputs |= (uint32_t)entangled << out;
    }
    return FA_OK;
}
