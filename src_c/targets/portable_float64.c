#define PRECISION 64
#include "../simd/portable.h"
#include "elementwise.h"
