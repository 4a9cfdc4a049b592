/* What the row kernels add to plain C. derived_rows.h describes the operations. */
#include "portable.h"

#define PIECE LANES

/* Lane `index` of a followed by b. */
INLINE real lane_of_pair(vec a, vec b, int index) {
    return index < LANES ? LANE(a, index % LANES) : LANE(b, index % LANES);
}
INLINE vec every_other(vec a, vec b, int first) {
    vec x = a;
    EACH_LANE LANE(x, lane) = lane_of_pair(a, b, first + 2 * lane);
    return x;
}
INLINE vec zip_from(vec a, vec b, int first) {
    vec x = a;
    EACH_LANE LANE(x, lane) = lane_of_pair(a, b, (first + lane) / 2 + (first + lane) % 2 * LANES);
    return x;
}

INLINE vec evens(vec a, vec b) { return every_other(a, b, 0); }
INLINE vec odds(vec a, vec b) { return every_other(a, b, 1); }
INLINE vec zip_low(vec a, vec b) { return zip_from(a, b, 0); }
INLINE vec zip_high(vec a, vec b) { return zip_from(a, b, LANES); }

#include "derived_rows.h"
