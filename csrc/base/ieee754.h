/* The filters' error bounds assume IEEE 754 doubles, with each operation rounded once and in the
 * order written. A compiler that promises less would give wrong counts, so it gets no build. */
#ifndef VCG_IEEE754_H
#define VCG_IEEE754_H

#include <float.h>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__) || defined(_M_FP_FAST) || defined(_M_FP_CONTRACT) ||          \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "vcgrowth needs IEEE 754 arithmetic: build without -ffast-math, -Ofast and their parts"
#endif

/* Before Visual Studio 2022, no flag but /fp:strict forbids contraction. */
#if defined(_MSC_VER) && !defined(__clang__)
#pragma fp_contract(off)
#endif

/* 16 and 32 say that only types narrower than float are widened. */
#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16 && FLT_EVAL_METHOD != 32
#error "vcgrowth needs IEEE 754 doubles without excess precision: on x86, use -msse2 -mfpmath=sse"
#endif

_Static_assert(FLT_RADIX == 2 && DBL_MANT_DIG == 53 && sizeof(0.1) == sizeof(double),
               "vcgrowth needs IEEE 754 doubles: build without -fsingle-precision-constant");

#endif
