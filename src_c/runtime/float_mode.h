/* The floating-point mode of the kernels: round to nearest, no traps, subnormal numbers kept.
 * Leaving restores the caller's mode and flags, so NumPy sees nothing to warn about. */
#ifndef FA_FLOAT_MODE_H
#define FA_FLOAT_MODE_H

#include "compiler.h"

#if FA_X86
#include <xmmintrin.h>

typedef unsigned fa_float_mode;

INLINE fa_float_mode fa_enter_float_mode(void) {
    const unsigned no_traps = 0x1F80, flags = 0x3F;
    fa_float_mode saved = _mm_getcsr();
    _mm_setcsr(no_traps | (saved & flags));
    return saved;
}
INLINE void fa_leave_float_mode(fa_float_mode saved) { _mm_setcsr(saved); }

#elif FA_ARM && defined(__GNUC__)
typedef struct {
    uint64_t control, status;
} fa_float_mode;

/* Writing FPCR is slow. */
INLINE fa_float_mode fa_enter_float_mode(void) {
    fa_float_mode saved;
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr"
                     : "=r"(saved.control), "=r"(saved.status)::"memory");
    if (saved.control) __asm__ volatile("msr fpcr, xzr" ::: "memory");
    return saved;
}
INLINE void fa_leave_float_mode(fa_float_mode saved) {
    if (saved.control) __asm__ volatile("msr fpcr, %0" ::"r"(saved.control) : "memory");
    __asm__ volatile("msr fpsr, %0" ::"r"(saved.status) : "memory");
}

#else
#include <fenv.h>

typedef fenv_t fa_float_mode;

INLINE fa_float_mode fa_enter_float_mode(void) {
    fa_float_mode saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    return saved;
}
INLINE void fa_leave_float_mode(fa_float_mode saved) { fesetenv(&saved); }
#endif

#endif
