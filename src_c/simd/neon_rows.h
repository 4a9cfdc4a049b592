/* What the row kernels add to NEON. derived_rows.h describes the operations. */
#include "neon.h"

#define PIECE LANES

INLINE vec evens(vec a, vec b) { return OP(uzp1q)(a, b); }
INLINE vec odds(vec a, vec b) { return OP(uzp2q)(a, b); }
INLINE vec zip_low(vec a, vec b) { return OP(zip1q)(a, b); }
INLINE vec zip_high(vec a, vec b) { return OP(zip2q)(a, b); }

#include "derived_rows.h"
