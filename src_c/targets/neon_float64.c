#include "../runtime/compiler.h"

#if FA_ARM
#define PRECISION 64
#include "../simd/neon_rows.h"
#include "elementwise.h"
#endif
