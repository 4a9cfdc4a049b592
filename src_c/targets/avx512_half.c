#include "../runtime/compiler.h"

#if FA_X86
#define PRECISION 32
#define ACCURACY 16
#include "../simd/avx512_rows.h"
#include "elementwise.h"
#endif
