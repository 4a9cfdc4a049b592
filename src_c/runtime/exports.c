#include "exports.h"

const fa_export_table fa_exports = {
    fa_form_at,      fa_namesake, fa_explain_rule, fa_judge,        fa_prepare,      fa_shape_of,
    fa_follow_order, fa_place,    fa_run_where,    fa_run_into_new, fa_run_in_order,
};
