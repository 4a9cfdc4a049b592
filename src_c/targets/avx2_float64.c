#include "../runtime/compiler.h"

#if FA_X86
#define PRECISION 64
#include "../simd/avx2_rows.h"
#include "elementwise.h"
#endif
