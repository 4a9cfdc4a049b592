/* Runs the C core without Python, so that a sanitizer or an emulator can host it.
 *
 *   driver apply ISA KERNEL DTYPE [PARAM...]
 *       Reads the kernel's data operands from stdin, one whole array after another, and writes its
 *       outputs to stdout in the same way. Elements are raw and little-endian.
 *   driver rows ISA FORM DTYPE ROWS LENGTH C|F [PARAM=NUMBER...]
 *       The same for a row-wise form, on matrices that it holds in C or in Fortran order.
 *   driver check [ISA]
 *       Exercises every kernel on one back end, or on all that the CPU runs, and then the pool.
 *   driver list
 *       Prints the back ends that the CPU runs.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(_WIN32)
#include <fcntl.h>
#include <io.h>
#endif

#include "checks.h"
#include "row_calls.h"

static fa_isa parse_isa(const char *name) {
    for (fa_isa isa = 0; isa < FA_ISA_COUNT; isa++)
        if (strcmp(name, fa_isa_name(isa)) == 0 && fa_isa_available(isa)) return isa;
    fail("this CPU has no back end %s", name);
}

static fa_dtype parse_dtype(const char *name) {
    EACH_DTYPE(dtype) {
        if (strcmp(name, dtype_name(dtype)) == 0) return dtype;
    }
    fail("there is no dtype %s", name);
}

static double parse_number(const char *text) {
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end) fail("%s is not a number", text);
    return number;
}

static char *read_stdin(size_t *size) {
    char *bytes = NULL;
    *size = 0;
    for (size_t capacity = 1 << 16;; capacity *= 2) {
        bytes = realloc(bytes, capacity);
        if (!bytes) fail("out of memory");
        *size += fread(bytes + *size, 1, capacity - *size, stdin);
        if (ferror(stdin)) fail("cannot read the input");
        if (*size < capacity) return bytes;
    }
}

static void apply(const char *name, fa_dtype dtype, char **params, int given) {
#if defined(_WIN32)
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    const fa_form *form = fa_find_form(name);
    if (!form || form->engine != FA_ELEMENTWISE) fail("there is no element-wise form %s", name);
    if (given != param_count(form))
        fail("%s takes %d parameters, not %d", name, param_count(form), given);

    size_t size;
    ptrdiff_t itemsize = (ptrdiff_t)fa_itemsize(dtype);
    char *inputs = read_stdin(&size);
    if (size % (form->data_count * itemsize))
        fail("%s takes %d arrays of one length", name, form->data_count);
    size /= form->data_count;
    ptrdiff_t length = (ptrdiff_t)size / itemsize;
    int output_count = form->operand_count - form->input_count;
    char *outputs = allocate(size * output_count);

    double scalars[FA_MAX_PARAMS];
    fa_job job = {.form = form, .dtype = dtype};
    fa_array *array = job.arrays;
    for (int k = 0; k < form->data_count; k++)
        *array++ = (fa_array){inputs + k * size, dtype, 1, &length, &itemsize};
    for (int k = 0; k < given; k++) {
        scalars[k] = parse_number(params[k]);
        *array++ = (fa_array){(char *)&scalars[k], FA_FLOAT64, 0, NULL, NULL};
    }
    for (int k = 0; k < output_count; k++)
        *array++ = (fa_array){outputs + k * size, dtype, 1, &length, &itemsize};
    if (fa_prepare(&job) || fa_map(&job)) fail("%s was refused", name);

    size *= output_count;
    if (fwrite(outputs, 1, size, stdout) != size || fflush(stdout)) fail("cannot write the output");
    free(inputs);
    free(outputs);
}

static void check(const char *only) {
    for (fa_isa isa = 0; isa < FA_ISA_COUNT; isa++) {
        if (only ? isa != parse_isa(only) : !fa_isa_available(isa)) continue;
        fa_set_isa(isa);
        check_elementwise();
        check_sums();
        check_formulas();
        check_rows();
        check_float_mode();
        if (stalls_on_underflow()) check_underflow();
        check_threaded_calls();
        printf("%s: ok\n", fa_isa_name(isa));
    }
    check_pool();
    puts("pool: ok");
}

int main(int count, char **arguments) {
    if (count >= 5 && strcmp(arguments[1], "apply") == 0) {
        fa_set_isa(parse_isa(arguments[2]));
        apply(arguments[3], parse_dtype(arguments[4]), arguments + 5, count - 5);
    } else if (count >= 8 && strcmp(arguments[1], "rows") == 0) {
        fa_set_isa(parse_isa(arguments[2]));
        apply_rows(parse_dtype(arguments[4]), arguments + 3, count - 3);
    } else if ((count == 2 || count == 3) && strcmp(arguments[1], "check") == 0) {
        check(arguments[2]);
    } else if (count == 2 && strcmp(arguments[1], "list") == 0) {
        for (fa_isa isa = 0; isa < FA_ISA_COUNT; isa++)
            if (fa_isa_available(isa)) puts(fa_isa_name(isa));
    } else {
        fail("usage: driver apply ISA KERNEL DTYPE [PARAM...] | rows ... | check [ISA] | list");
    }
    return 0;
}
