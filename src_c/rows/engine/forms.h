/* A family of row-wise forms includes this, and ends in its registry. A row of that passes to X
 * (name, function, activation, method, data, parameters, outputs, more of the description). */
#ifndef FA_ROWS_FORMS_H
#define FA_ROWS_FORMS_H

#include "fusion.h"
#include "trimming.h"

#define X_ALONE SLOTS(DATA(x))
#define X_AND_DY SLOTS(DATA(x), DATA(dy))
#define ONE_OUTPUT SLOTS(OUTPUT(out))
#define PER_ROW(name, role) SLOT(name, role, .extent = FA_PER_ROW)
#define ALONG_ROW(name) SLOT(name, FA_PARAM, .extent = FA_ALONG_ROW, .optional = true)
#define COLUMN_SUM(name) SLOT(name, FA_SUM, .extent = FA_ALONG_ROW)
#define NUMBER(name, its_rule) SLOT(name, FA_PARAM, .extent = FA_SINGLE, .rule = its_rule)

#endif
