#define PRECISION 64
#include "../simd/portable_rows.h"
#include "elementwise.h"
