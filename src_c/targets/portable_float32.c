#define PRECISION 32
#define HOLDS_DESCRIPTIONS
#include "../simd/portable.h"
#include "elementwise.h"
