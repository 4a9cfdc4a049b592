/* The description of a form: one way to call an activation, such as elu's `backward`. Binding,
 * dtypes, shapes, checks, aliasing and every adapter follow from it. */
#ifndef FA_FORM_H
#define FA_FORM_H

#include "compiler.h"

/* The half types are stored only: their arithmetic is float32. Masks and labels have the rest. */
typedef enum {
    FA_FLOAT16,
    FA_BFLOAT16,
    FA_FLOAT32,
    FA_FLOAT64,
    FA_BOOL,
    FA_INT8,
    FA_INT16,
    FA_INT32,
    FA_INT64,
    FA_UINT8,
    FA_UINT16,
    FA_UINT32,
    FA_UINT64,
} fa_dtype;

INLINE size_t fa_itemsize(fa_dtype dtype) {
    static const unsigned char SIZES[] = {2, 2, 4, 8, 1, 1, 2, 4, 8, 1, 2, 4, 8};
    return SIZES[dtype];
}
INLINE fa_dtype fa_arithmetic(fa_dtype dtype) { return dtype == FA_FLOAT64 ? dtype : FA_FLOAT32; }

#define FA_MAX_DATA 4
#define FA_MAX_PARAMS 8
#define FA_MAX_OUTPUTS 8
#define FA_MAX_OPERANDS (FA_MAX_DATA + FA_MAX_PARAMS + FA_MAX_OUTPUTS)

typedef enum {
    FA_DATA,   /* promotes with the other data, which gives the job's dtype */
    FA_PARAM,  /* is rounded to the type of the arithmetic, and judged there by its rule */
    FA_MASK,   /* boolean, or float */
    FA_LABELS, /* integers. Given floats, the call goes to the form's `for_float_labels` */
    FA_INDEX,  /* one FA_INT64 or, if it is too large for that, FA_UINT64 */
    FA_FLAG,   /* absent if it is false. The output of the same name is then absent too */
    FA_OUTPUT, /* has the job's dtype */
    FA_SUM,    /* an output summed to the shape of the parameter of the same name. It is C-ordered,
                  and has the type of the arithmetic */
} fa_role;

/* What an operand has an element for. An input, but for labels, may broadcast to that. */
typedef enum {
    FA_EACH,      /* each element of the job */
    FA_PER_ROW,   /* each row */
    FA_ALONG_ROW, /* each place in a row, the same for all rows */
    FA_HALF_ROW,  /* each element of the first half of each row */
    FA_SINGLE,    /* the whole call */
} fa_extent;

/* What a parameter may be, loosest first. A scalar is never NaN; NaN in an array gives NaN. */
typedef enum {
    FA_ANY,
    FA_BELOW_INFINITY,
    FA_FINITE,
    FA_MODERATE, /* so far from overflow that formulas need no guard against it */
    FA_DIVISOR,  /* moderate, and so is its reciprocal */
    FA_NOT_NEGATIVE,
    FA_MODERATE_NOT_NEGATIVE,
    FA_FRACTION,
} fa_rule;

typedef struct {
    const char *name;
    fa_role role;
    fa_extent extent;
    fa_rule rule;
    bool is_upper_bound; /* it is at least the parameter before it */
    bool optional;       /* None leaves it absent */
    /* In a row-wise form, the job's shape is that of the first operand, broadcast against these. */
    bool widens;
    /* What a loss compares the first operand with. Broadcasting would hide a slip in its shape, so
     * it never widens the job, and in a row-wise form it has the job's whole shape. */
    bool is_target;
} fa_slot;

typedef enum {
    FA_ELEMENTWISE,
    FA_ROWS,
    FA_HALVES, /* an element-wise kernel on the two halves of each row */
} fa_engine;

typedef struct fa_form {
    const char *name;                /* unique, and the name of its ufunc */
    const char *activation, *method; /* the method of a value is "" */
    fa_engine engine;
    int kernel; /* its place in the engine's table, which is the same on every target */
    /* The slots: first those that a call has to give, then those with defaults, then outputs. */
    int data_count, input_count, operand_count;
    const fa_slot *slots[FA_MAX_OPERANDS];
    const struct fa_form *for_float_labels; /* has the same inputs, by name and order */
    bool has_one_axis;                      /* a row cannot span several axes */
    const void *program;                    /* what a kernel that is made at run time interprets */
} fa_form;

/* The forms that are built in, from 0 until the result is NULL. */
const fa_form *fa_form_at(int index);
const fa_form *fa_find_form(const char *name);
/* The input that has the name of this output, or -1. */
int fa_namesake(const fa_form *form, int output);

/* Writing a description. Further fields of a slot or a form follow as designated initialisers:
 *
 *     {FA_FORM(name, "softmax", "backward", FA_ROWS, kernel, SLOTS(DATA(x), DATA(dy)),
 *              SLOTS(SLOT(mask, FA_MASK, .optional = true)), SLOTS(OUTPUT(out)))}
 */
#define SLOT(id, ...) (&(const fa_slot){.name = #id, .role = __VA_ARGS__})
#define DATA(id) SLOT(id, FA_DATA)
#define TARGET(id) SLOT(id, FA_DATA, .is_target = true)
#define PARAM(id, id_rule) SLOT(id, FA_PARAM, .rule = id_rule)
#define UPPER_BOUND(id, id_rule) SLOT(id, FA_PARAM, .rule = id_rule, .is_upper_bound = true)
#define OUTPUT(id) SLOT(id, FA_OUTPUT)

/* A list is its length and its slots, in parentheses so that it passes as one macro argument. */
#define NO_SLOTS (0, )
#define SLOTS(...) (NINTH(__VA_ARGS__, 8, 7, 6, 5, 4, 3, 2, 1, ), __VA_ARGS__, )
#define NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define LIST_LENGTH(length, ...) length
#define LIST_ITEMS(length, ...) __VA_ARGS__
#define LENGTH_OF(list) LIST_LENGTH list

#define FA_FORM(id, activation_name, method_name, its_engine, its_kernel, data, params, outputs)   \
    .name = #id, .activation = activation_name, .method = method_name, .engine = its_engine,       \
    .kernel = its_kernel, .data_count = LENGTH_OF(data),                                           \
    .input_count = LENGTH_OF(data) + LENGTH_OF(params),                                            \
    .operand_count = LENGTH_OF(data) + LENGTH_OF(params) + LENGTH_OF(outputs),                     \
    .slots = {LIST_ITEMS data LIST_ITEMS params LIST_ITEMS outputs}

#endif
