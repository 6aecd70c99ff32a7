/* Four doubles at a time. A kernel is written once against these names and compiled twice: in a
 * file that defines VCG_LANES_AVX2, inside VCG_AVX2_BEGIN and VCG_AVX2_END, and in one that does
 * not. A comparison gives all bits set in the lanes where it holds. */
#ifndef VCG_LANES_H
#define VCG_LANES_H

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { LANES = 4 };

#ifdef VCG_LANES_AVX2

#include <immintrin.h>

#ifdef __clang__
#define VCG_AVX2_BEGIN                                                                             \
    _Pragma("clang attribute push(__attribute__((target(\"avx2,fma,bmi,bmi2,popcnt\"))), \
            apply_to = function)")
#define VCG_AVX2_END _Pragma("clang attribute pop")
#else
#define VCG_AVX2_BEGIN                                                                             \
    _Pragma("GCC push_options") _Pragma("GCC target(\"avx2,fma,bmi,bmi2,popcnt\")")
#define VCG_AVX2_END _Pragma("GCC pop_options")
#endif

VCG_AVX2_BEGIN

typedef __m256d lanes;

static inline lanes lanes_all(double x) { return _mm256_set1_pd(x); }
static inline lanes lanes_load(const double *from) { return _mm256_loadu_pd(from); }
static inline void lanes_store(double *to, lanes a) { _mm256_storeu_pd(to, a); }
static inline lanes lanes_add(lanes a, lanes b) { return _mm256_add_pd(a, b); }
static inline lanes lanes_sub(lanes a, lanes b) { return _mm256_sub_pd(a, b); }
static inline lanes lanes_mul(lanes a, lanes b) { return _mm256_mul_pd(a, b); }
static inline lanes lanes_div(lanes a, lanes b) { return _mm256_div_pd(a, b); }
static inline lanes lanes_max(lanes a, lanes b) { return _mm256_max_pd(a, b); }
static inline lanes lanes_and(lanes a, lanes b) { return _mm256_and_pd(a, b); }
static inline lanes lanes_or(lanes a, lanes b) { return _mm256_or_pd(a, b); }
static inline lanes lanes_abs(lanes a) { return _mm256_andnot_pd(lanes_all(-0.0), a); }
static inline lanes lanes_equal(lanes a, lanes b) { return _mm256_cmp_pd(a, b, _CMP_EQ_OQ); }
static inline lanes lanes_less(lanes a, lanes b) { return _mm256_cmp_pd(a, b, _CMP_LT_OQ); }
static inline lanes lanes_mul_add(lanes a, lanes b, lanes c) { return _mm256_fmadd_pd(a, b, c); }
static inline lanes lanes_mul_sub(lanes a, lanes b, lanes c) { return _mm256_fmsub_pd(a, b, c); }
static inline lanes lanes_swap_pairs(lanes a) { return _mm256_permute_pd(a, 5); }
static inline lanes lanes_swap_halves(lanes a) { return _mm256_permute2f128_pd(a, a, 1); }
static inline unsigned lanes_signs(lanes a) { return (unsigned)_mm256_movemask_pd(a); }

VCG_AVX2_END

#else

typedef struct {
    double lane[LANES];
} lanes;

#define LANEWISE(value)                                                                            \
    lanes result;                                                                                  \
    for (int i = 0; i < LANES; i++) result.lane[i] = (value);                                      \
    return result

static inline uint64_t lane_bits(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline double lane_of_bits(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static inline lanes lanes_all(double x) { LANEWISE(x); }
static inline lanes lanes_load(const double *from) { LANEWISE(from[i]); }
static inline void lanes_store(double *to, lanes a) { memcpy(to, &a, sizeof a); }
static inline lanes lanes_add(lanes a, lanes b) { LANEWISE(a.lane[i] + b.lane[i]); }
static inline lanes lanes_sub(lanes a, lanes b) { LANEWISE(a.lane[i] - b.lane[i]); }
static inline lanes lanes_mul(lanes a, lanes b) { LANEWISE(a.lane[i] * b.lane[i]); }
static inline lanes lanes_div(lanes a, lanes b) { LANEWISE(a.lane[i] / b.lane[i]); }
static inline lanes lanes_abs(lanes a) { LANEWISE(fabs(a.lane[i])); }
static inline lanes lanes_swap_pairs(lanes a) { LANEWISE(a.lane[i ^ 1]); }
static inline lanes lanes_swap_halves(lanes a) { LANEWISE(a.lane[i ^ 2]); }

static inline lanes lanes_max(lanes a, lanes b) {
    LANEWISE(a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i]);
}
static inline lanes lanes_and(lanes a, lanes b) {
    LANEWISE(lane_of_bits(lane_bits(a.lane[i]) & lane_bits(b.lane[i])));
}
static inline lanes lanes_or(lanes a, lanes b) {
    LANEWISE(lane_of_bits(lane_bits(a.lane[i]) | lane_bits(b.lane[i])));
}
static inline lanes lanes_equal(lanes a, lanes b) {
    LANEWISE(lane_of_bits(-(uint64_t)(a.lane[i] == b.lane[i])));
}
static inline lanes lanes_less(lanes a, lanes b) {
    LANEWISE(lane_of_bits(-(uint64_t)(a.lane[i] < b.lane[i])));
}

/* These two are fused with AVX2 and not here, so a proof must hold for either rounding. */
static inline lanes lanes_mul_add(lanes a, lanes b, lanes c) {
    return lanes_add(lanes_mul(a, b), c);
}
static inline lanes lanes_mul_sub(lanes a, lanes b, lanes c) {
    return lanes_sub(lanes_mul(a, b), c);
}

static inline unsigned lanes_signs(lanes a) {
    unsigned signs = 0;
    for (int i = 0; i < LANES; i++) signs |= (unsigned)(lane_bits(a.lane[i]) >> 63) << i;
    return signs;
}

#undef LANEWISE

#endif
#endif
