/* The descriptions of both engines, as one list. */
#include <string.h>

#include "../elementwise/map.h"
#include "../rows/engine/rows.h"

const fa_form *fa_form_at(int index) {
    if (index < fa_elementwise_form_count) return &fa_elementwise_forms[index];
    index -= fa_elementwise_form_count;
    return index < fa_row_form_count ? &fa_row_forms[index] : NULL;
}

const fa_form *fa_find_form(const char *name) {
    const fa_form *form;
    for (int index = 0; (form = fa_form_at(index)) && strcmp(form->name, name);) index++;
    return form;
}

int fa_namesake(const fa_form *form, int output) {
    int input = form->input_count - 1;
    while (input >= 0 && strcmp(form->slots[input]->name, form->slots[output]->name)) input--;
    return input;
}
