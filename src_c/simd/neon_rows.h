/* What the row kernels add to NEON. derived_rows.h describes the operations. */
#include "neon.h"

#define PIECE LANES

INLINE vec zip(vec a, int a_half, vec b, int b_half) {
    if (a_half != b_half) b = OP(extq)(b, b, LANES / 2);
    return a_half ? OP(zip2q)(a, b) : OP(zip1q)(a, b);
}
INLINE vec unzip(vec a, int a_parity, vec b, int b_parity) {
    if (a_parity != b_parity) b = BY_PRECISION(vrev64q_f32(b), vextq_f64(b, b, 1));
    return a_parity ? OP(uzp2q)(a, b) : OP(uzp1q)(a, b);
}

INLINE mask differs(vec a, vec b) { return BITS_OP(ceqzq)(equal(a, b)); }

#include "derived_rows.h"
