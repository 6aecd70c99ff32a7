/* The back end of lanes.h for AVX-512. */
#include <immintrin.h>

#define VARIANT(name) name##_avx512
#define VCG_LANES_BEGIN                                                                            \
    VCG_TARGET("avx512f,avx512vl,avx512dq,avx512bw,avx512cd,avx2,fma,bmi,bmi2,popcnt")
#define VCG_LANES_END VCG_TARGET_END
#define LANES_FUSED 1
#define LANES_INTERSECT 1

enum { LANES = 8, WORDS = 16 };

VCG_LANES_BEGIN

typedef __m512d lanes;
typedef __mmask8 lane_mask;

static inline lanes lanes_all(double x) { return _mm512_set1_pd(x); }
static inline lanes lanes_load(const double *from) { return _mm512_loadu_pd(from); }
static inline void lanes_store(double *to, lanes a) { _mm512_storeu_pd(to, a); }
static inline lanes lanes_add(lanes a, lanes b) { return _mm512_add_pd(a, b); }
static inline lanes lanes_sub(lanes a, lanes b) { return _mm512_sub_pd(a, b); }
static inline lanes lanes_mul(lanes a, lanes b) { return _mm512_mul_pd(a, b); }
static inline lanes lanes_div(lanes a, lanes b) { return _mm512_div_pd(a, b); }
static inline lanes lanes_max(lanes a, lanes b) { return _mm512_max_pd(a, b); }
static inline lanes lanes_and(lanes a, lanes b) { return _mm512_and_pd(a, b); }
static inline lanes lanes_or(lanes a, lanes b) { return _mm512_or_pd(a, b); }
static inline lanes lanes_abs(lanes a) { return _mm512_andnot_pd(lanes_all(-0.0), a); }
static inline lanes lanes_mul_add(lanes a, lanes b, lanes c) { return _mm512_fmadd_pd(a, b, c); }
static inline lanes lanes_mul_sub(lanes a, lanes b, lanes c) { return _mm512_fmsub_pd(a, b, c); }
static inline lanes lanes_sub_mul(lanes a, lanes b, lanes c) { return _mm512_fnmadd_pd(b, c, a); }
static inline lanes lanes_exchange(lanes a, int distance) {
    if (distance == 1) return _mm512_permute_pd(a, 0x55);
    return distance == 2 ? _mm512_permutex_pd(a, 0x4e) : _mm512_shuffle_f64x2(a, a, 0x4e);
}
static inline void lanes_store_floats(float *to, lanes a) {
    _mm256_storeu_ps(to, _mm512_cvtpd_ps(a));
}

static inline lane_mask lanes_equal(lanes a, lanes b) {
    return _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ);
}
static inline lane_mask lanes_less(lanes a, lanes b) {
    return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
}
static inline lane_mask mask_first(int count) { return (lane_mask)((1u << count) - 1); }
static inline lane_mask mask_and(lane_mask a, lane_mask b) { return a & b; }
static inline lane_mask mask_or(lane_mask a, lane_mask b) { return a | b; }
static inline unsigned mask_bits(lane_mask a) { return a; }
static inline lanes lanes_where(lane_mask m, lanes a) { return _mm512_maskz_mov_pd(m, a); }
static inline lanes lanes_select(lane_mask m, lanes a, lanes otherwise) {
    return _mm512_mask_blend_pd(m, otherwise, a);
}

static inline unsigned words_at_least(const int32_t *a, const int32_t *b) {
    return _mm512_cmpge_epi32_mask(_mm512_loadu_si512(a), _mm512_loadu_si512(b));
}
static inline uint32_t floats_below(const float *a, float mark) {
    __m512 marks = _mm512_set1_ps(mark);
    uint32_t low = _mm512_cmp_ps_mask(marks, _mm512_loadu_ps(a), _CMP_GT_OQ);
    uint32_t high = _mm512_cmp_ps_mask(marks, _mm512_loadu_ps(a + 16), _CMP_GT_OQ);
    return high << 16 | low;
}
static inline uint32_t floats_up_to(const float *a, float mark) {
    __m512 marks = _mm512_set1_ps(mark);
    uint32_t low = _mm512_cmp_ps_mask(marks, _mm512_loadu_ps(a), _CMP_GE_OQ);
    uint32_t high = _mm512_cmp_ps_mask(marks, _mm512_loadu_ps(a + 16), _CMP_GE_OQ);
    return high << 16 | low;
}
static inline int places_of_bits(int32_t *to, unsigned bits, int first) {
    __m512i places = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    places = _mm512_add_epi32(places, _mm512_set1_epi32(first));
    _mm512_storeu_si512(to, _mm512_mask_compress_epi32(places, (__mmask16)bits, places));
    return _mm_popcnt_u32(bits);
}

/* What comparing all pairs needs. Only words_among takes VCG_AVX512_INTERSECT. */
typedef __m512i words;

static inline words words_load(const uint32_t *from) { return _mm512_loadu_si512(from); }

/* The exclusive or of the two halves of each of WORDS doubles. */
static inline void words_fold(uint32_t *to, const double *from) {
    words even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    words a = _mm512_loadu_si512(from), b = _mm512_loadu_si512(from + LANES);
    words low = _mm512_permutex2var_epi32(a, even, b);
    words high = _mm512_permutex2var_epi32(a, _mm512_add_epi32(even, _mm512_set1_epi32(1)), b);
    _mm512_storeu_si512(to, _mm512_xor_si512(low, high));
}

/* The words that equal an earlier one. */
static inline unsigned words_repeated(words a) {
    words earlier = _mm512_conflict_epi32(a);
    return _mm512_test_epi32_mask(earlier, earlier);
}

/* The words of a that occur in b. GCC 12 fails on the intrinsic. */
static inline unsigned words_among(words a, words b) {
    unsigned bits;
    __asm__("vp2intersectd %2, %1, %%k6; kmovw %%k6, %0"
            : "=r"(bits)
            : "v"(a), "v"(b)
            : "k6", "k7");
    return bits;
}

static inline unsigned words_with_bit(words a, uint32_t bit) {
    return _mm512_test_epi32_mask(a, _mm512_set1_epi32((int32_t)bit));
}

/* Packs the chosen words, may write WORDS, and returns how many count. */
static inline int words_keep(uint32_t *to, words a, unsigned bits) {
    _mm512_storeu_si512(to, _mm512_mask_compress_epi32(a, (__mmask16)bits, a));
    return _mm_popcnt_u32(bits);
}

VCG_LANES_END
