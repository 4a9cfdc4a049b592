#define PRECISION 32
#include "../simd/portable_rows.h"
#include "rows.h"
