#include "isa.h"

#include "platform.h"

#if FA_X86
extern const struct fa_map_target fa_avx512_16, fa_avx2_16;
#define FAST_ISAS(X) X(FA_AVX512, avx512, &fa_avx512_16) X(FA_AVX2, avx2, &fa_avx2_16)
#elif FA_ARM
extern const struct fa_map_target fa_neon_16;
#define FAST_ISAS(X) X(FA_NEON, neon, &fa_neon_16)
#else
#define FAST_ISAS(X)
#endif
#define EACH_ISA(X) FAST_ISAS(X) X(FA_PORTABLE, portable, NULL)

#define DECLARE_TARGETS(isa, name, halves)                                                         \
    extern const struct fa_map_target fa_##name##_32, fa_##name##_64;                              \
    extern const struct fa_row_target fa_rows_##name##_32, fa_rows_##name##_64;
#define TARGET_ROW(isa, name, halves)                                                              \
    [isa] = {{&fa_##name##_32, &fa_rows_##name##_32, halves},                                      \
             {&fa_##name##_64, &fa_rows_##name##_64, NULL}},

EACH_ISA(DECLARE_TARGETS)
static const fa_target TARGETS[FA_ISA_COUNT][2] = {EACH_ISA(TARGET_ROW)};

static atomic_count active = FA_PORTABLE;

#if FA_X86
#if defined(__GNUC__)
#include <cpuid.h>
#else
#include <intrin.h>
#endif
#if defined(__APPLE__)
#include <stdio.h>
#include <sys/sysctl.h>
#endif

typedef struct {
    unsigned a, b, c, d;
} cpuid_leaf;

static cpuid_leaf read_cpuid(unsigned number) {
    cpuid_leaf leaf;
#if defined(__GNUC__)
    __cpuid_count(number, 0, leaf.a, leaf.b, leaf.c, leaf.d);
#else
    __cpuidex((int *)&leaf, (int)number, 0);
#endif
    return leaf;
}

/* The registers that the operating system saves on a context switch. */
static unsigned read_xcr0(void) {
#if defined(__GNUC__)
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#else
    return (unsigned)_xgetbv(0);
#endif
}

static bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

static bool system_saves_avx512(void) {
#if defined(__APPLE__)
    /* XCR0 hides it until a thread first uses it. Before macOS 12.2, which is Darwin 21.3, a
     * signal could lose the mask registers. */
    int enabled = 0, major = 0, minor = 0;
    char release[64] = "";
    sysctlbyname("hw.optional.avx512f", &enabled, &(size_t){sizeof enabled}, NULL, 0);
    sysctlbyname("kern.osrelease", release, &(size_t){sizeof release - 1}, NULL, 0);
    sscanf(release, "%d.%d", &major, &minor);
    return enabled && (major > 21 || (major == 21 && minor >= 3));
#else
    const unsigned zmm_state = 0xE6;
    return has_all(read_xcr0(), zmm_state);
#endif
}

static bool cpu_runs(fa_isa isa) {
    const unsigned fma = 1u << 12, xsave_enabled = 1u << 27, avx = 1u << 28, f16c = 1u << 29;
    const unsigned avx2 = 1u << 5, avx512_f_dq_bw_vl = 1u << 16 | 1u << 17 | 1u << 30 | 1u << 31;
    const unsigned ymm_state = 0x06;
    if (read_cpuid(0).a < 7 || !has_all(read_cpuid(1).c, fma | xsave_enabled | avx | f16c))
        return false;
    if (isa == FA_AVX2) return has_all(read_xcr0(), ymm_state) && has_all(read_cpuid(7).b, avx2);
    return has_all(read_cpuid(7).b, avx2 | avx512_f_dq_bw_vl) && system_saves_avx512();
}
#else
/* NEON is part of AArch64. */
static bool cpu_runs(fa_isa isa) { return isa == FA_NEON; }
#endif

const char *fa_isa_name(fa_isa isa) {
    static const char *const NAMES[FA_ISA_COUNT] = {"avx512", "avx2", "neon", "portable"};
    return NAMES[isa];
}

bool fa_isa_available(fa_isa isa) {
    /* In a virtual machine, asking the CPU takes 20 microseconds. */
    static atomic_count found[FA_ISA_COUNT];
    if (!count_load(&found[isa]))
        count_store(&found[isa], isa == FA_PORTABLE || (TARGETS[isa][0].map && cpu_runs(isa)));
    return count_load(&found[isa]);
}

fa_isa fa_get_isa(void) { return (fa_isa)count_load(&active); }

void fa_set_isa(fa_isa isa) { count_store(&active, isa); }

const fa_target *fa_get_target(fa_dtype dtype) {
    return &TARGETS[fa_get_isa()][dtype == FA_FLOAT64];
}
