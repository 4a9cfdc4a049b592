#include "../runtime/compiler.h"

#if FA_ARM
#define PRECISION 32
#include "../simd/neon_rows.h"
#include "elementwise.h"
#endif
