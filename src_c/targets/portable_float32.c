#define PRECISION 32
#include "../simd/portable.h"
#include "elementwise.h"
