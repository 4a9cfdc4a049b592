#include "../runtime/compiler.h"

#if FA_ARM
#define PRECISION 64
#include "../simd/neon.h"
#include "elementwise.h"
#endif
