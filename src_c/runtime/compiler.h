/* What differs between compilers and architectures, outside the vector layer. */
#ifndef FA_COMPILER_H
#define FA_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define FA_X86 1
#else
#define FA_X86 0
#endif

#if defined(__aarch64__) || defined(_M_ARM64)
#define FA_ARM 1
#else
#define FA_ARM 0
#endif

#if defined(__GNUC__)
#define INLINE static inline __attribute__((always_inline, unused))
#define NOT_INLINE static __attribute__((noinline))
#define COLD static __attribute__((noinline, cold, unused))
#define ALIGNED __attribute__((aligned(64)))
#define UNUSED __attribute__((unused))
#define MAY_ALIAS __attribute__((may_alias))
#if defined(__clang__)
/* Given a count, clang makes that many copies before inlining tells it the loop's length. */
#define UNROLLED _Pragma("clang loop unroll(full)")
#define NOT_UNROLLED _Pragma("clang loop unroll(disable)")
/* For the few loops that some versions of clang fail to unroll, and then warn about. */
#define UNROLLED_BY_GCC
/* It moves a product to before a choice, where lanes that the choice drops may underflow. */
#define SETTLE(variable) __asm__("" : "+m"(variable))
#else
#define UNROLLED _Pragma("GCC unroll 32")
#define NOT_UNROLLED _Pragma("GCC unroll 1")
#define UNROLLED_BY_GCC UNROLLED
#define SETTLE(variable) (void)0
#endif
#else
#define INLINE static __forceinline
#define NOT_INLINE static __declspec(noinline)
#define COLD static __declspec(noinline)
#define ALIGNED __declspec(align(64))
#define UNUSED
#define MAY_ALIAS
#define UNROLLED
#define NOT_UNROLLED
#define UNROLLED_BY_GCC
#define SETTLE(variable) (void)0
#endif

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

INLINE size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
INLINE size_t larger(size_t a, size_t b) { return a > b ? a : b; }

#endif
