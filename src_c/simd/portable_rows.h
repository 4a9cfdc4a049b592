/* What the row kernels add to plain C. derived_rows.h describes the operations. */
#include "portable.h"

#define PIECE LANES

/* With one lane these two are never called. */
INLINE vec zip(vec a, UNUSED int a_half, vec b, UNUSED int b_half) {
    vec x = a;
    EACH_LANE LANE(x, lane) =
        lane % 2 ? LANE(b, (b_half * LANES + lane) / 2) : LANE(a, (a_half * LANES + lane) / 2);
    return x;
}
INLINE vec unzip(vec a, UNUSED int a_parity, vec b, UNUSED int b_parity) {
    vec x = a;
    EACH_LANE LANE(x, lane) = 2 * lane < LANES ? LANE(a, 2 * lane % LANES + a_parity)
                                               : LANE(b, 2 * lane % LANES + b_parity);
    return x;
}

INLINE mask differs(vec a, vec b) { return WHERE(a != b); }

#include "derived_rows.h"
