/* Which back ends this CPU can run, and which one is in use. */
#ifndef FA_ISA_H
#define FA_ISA_H

#include "form.h"

/* Fastest first. */
typedef enum { FA_AVX512, FA_AVX2, FA_NEON, FA_PORTABLE, FA_ISA_COUNT } fa_isa;

const char *fa_isa_name(fa_isa isa);
bool fa_isa_available(fa_isa isa);
/* FA_PORTABLE until another one, which has to be available, is set. */
fa_isa fa_get_isa(void);
void fa_set_isa(fa_isa isa);

/* One ISA at one precision. The engines are compiled apart, so that they build side by side. */
typedef struct {
    const struct fa_map_target *map;
    const struct fa_row_target *rows;
    const struct fa_map_target *halves; /* or NULL: some forms again, for the half types alone */
} fa_target;

/* The back end in use, for data of this dtype. */
const fa_target *fa_get_target(fa_dtype dtype);

#endif
