#define PRECISION 32
#define HOLDS_DESCRIPTIONS
#include "../simd/portable_rows.h"
#include "elementwise.h"
