/* Which back ends this CPU can run, and which one is in use. */
#ifndef FA_ISA_H
#define FA_ISA_H

#include "kernel.h"

/* Fastest first. */
typedef enum { FA_AVX512, FA_AVX2, FA_NEON, FA_PORTABLE, FA_ISA_COUNT } fa_isa;

const char *fa_isa_name(fa_isa isa);
bool fa_isa_available(fa_isa isa);
/* FA_PORTABLE until another one, which has to be available, is set. */
fa_isa fa_get_isa(void);
void fa_set_isa(fa_isa isa);

/* The element-wise kernels of the back end in use, for data of this dtype. */
const fa_target *fa_get_target(fa_dtype dtype);
/* A kernel's index in every target's table, or -1. */
int fa_find_kernel(const char *name);

#endif
