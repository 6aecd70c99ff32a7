/* The back end of lanes.h for AVX2. */
#include <immintrin.h>

#define VARIANT(name) name##_avx2
#define VCG_LANES_BEGIN VCG_TARGET("avx2,fma,bmi,bmi2,popcnt")
#define VCG_LANES_END VCG_TARGET_END
#define LANES_FUSED 1
#define LANES_INTERSECT 0

enum { LANES = 4, WORDS = 8 };

VCG_LANES_BEGIN

typedef __m256d lanes, lane_mask;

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
static inline lanes lanes_mul_add(lanes a, lanes b, lanes c) { return _mm256_fmadd_pd(a, b, c); }
static inline lanes lanes_mul_sub(lanes a, lanes b, lanes c) { return _mm256_fmsub_pd(a, b, c); }
static inline lanes lanes_sub_mul(lanes a, lanes b, lanes c) { return _mm256_fnmadd_pd(b, c, a); }
static inline lanes lanes_exchange(lanes a, int distance) {
    return distance == 1 ? _mm256_permute_pd(a, 5) : _mm256_permute2f128_pd(a, a, 1);
}
static inline void lanes_store_floats(float *to, lanes a) { _mm_storeu_ps(to, _mm256_cvtpd_ps(a)); }

static inline lane_mask lanes_equal(lanes a, lanes b) { return _mm256_cmp_pd(a, b, _CMP_EQ_OQ); }
static inline lane_mask lanes_less(lanes a, lanes b) { return _mm256_cmp_pd(a, b, _CMP_LT_OQ); }
static inline lane_mask mask_first(int count) {
    static const int64_t window[2 * LANES] = {-1, -1, -1, -1};
    return _mm256_castsi256_pd(_mm256_loadu_si256((const __m256i *)(window + LANES - count)));
}
static inline lane_mask mask_and(lane_mask a, lane_mask b) { return _mm256_and_pd(a, b); }
static inline lane_mask mask_or(lane_mask a, lane_mask b) { return _mm256_or_pd(a, b); }
static inline unsigned mask_bits(lane_mask a) { return (unsigned)_mm256_movemask_pd(a); }
static inline lanes lanes_where(lane_mask m, lanes a) { return _mm256_and_pd(m, a); }
static inline lanes lanes_select(lane_mask m, lanes a, lanes otherwise) {
    return _mm256_blendv_pd(otherwise, a, m);
}

static inline unsigned words_at_least(const int32_t *a, const int32_t *b) {
    __m256i less = _mm256_cmpgt_epi32(_mm256_loadu_si256((const __m256i *)b),
                                      _mm256_loadu_si256((const __m256i *)a));
    return 255 ^ (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(less));
}
/* Packing interleaves the halves of the four vectors, and the permutation undoes that. */
static inline uint32_t float_bits(const __m256 holds[4]) {
    __m256i low = _mm256_packs_epi32(_mm256_castps_si256(holds[0]), _mm256_castps_si256(holds[1]));
    __m256i high = _mm256_packs_epi32(_mm256_castps_si256(holds[2]), _mm256_castps_si256(holds[3]));
    __m256i bytes = _mm256_packs_epi16(low, high);
    __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    return (uint32_t)_mm256_movemask_epi8(_mm256_permutevar8x32_epi32(bytes, order));
}
static inline uint32_t floats_below(const float *a, float mark) {
    __m256 holds[4];
    for (int k = 0; k < 4; k++)
        holds[k] = _mm256_cmp_ps(_mm256_set1_ps(mark), _mm256_loadu_ps(a + 8 * k), _CMP_GT_OQ);
    return float_bits(holds);
}
static inline uint32_t floats_up_to(const float *a, float mark) {
    __m256 holds[4];
    for (int k = 0; k < 4; k++)
        holds[k] = _mm256_cmp_ps(_mm256_set1_ps(mark), _mm256_loadu_ps(a + 8 * k), _CMP_GE_OQ);
    return float_bits(holds);
}
static inline int places_of_bits(int32_t *to, unsigned bits, int first) {
    int count = 0;
    for (int half = 0; half < 2; half++, bits >>= 4, first += 4) {
        __m128i offsets = _mm_loadu_si128((const __m128i *)vcg_set_bits[bits & 15]);
        _mm_storeu_si128((__m128i *)(to + count), _mm_add_epi32(_mm_set1_epi32(first), offsets));
        count += _mm_popcnt_u32(bits & 15);
    }
    return count;
}

VCG_LANES_END
