/* The back end of lanes.h for 64-bit Arm, with two registers to a vector. */
#include <arm_neon.h>

#define VARIANT(name) name##_neon
#define VCG_LANES_BEGIN
#define VCG_LANES_END
#define LANES_FUSED 1
#define LANES_INTERSECT 0

enum { LANES = 4, WORDS = 8 };

typedef struct {
    float64x2_t low, high;
} lanes;

typedef struct {
    uint64x2_t low, high;
} lane_mask;

#define HALFWISE(type, operation) return (type){operation(a.low, b.low), operation(a.high, b.high)}

static inline lane_mask mask_and(lane_mask a, lane_mask b) { HALFWISE(lane_mask, vandq_u64); }
static inline lane_mask mask_or(lane_mask a, lane_mask b) { HALFWISE(lane_mask, vorrq_u64); }
static inline lane_mask lane_bits(lanes a) {
    return (lane_mask){vreinterpretq_u64_f64(a.low), vreinterpretq_u64_f64(a.high)};
}
static inline lanes lanes_of_bits(lane_mask a) {
    return (lanes){vreinterpretq_f64_u64(a.low), vreinterpretq_f64_u64(a.high)};
}

static inline lanes lanes_all(double x) { return (lanes){vdupq_n_f64(x), vdupq_n_f64(x)}; }
static inline lanes lanes_load(const double *from) {
    return (lanes){vld1q_f64(from), vld1q_f64(from + 2)};
}
static inline void lanes_store(double *to, lanes a) {
    vst1q_f64(to, a.low);
    vst1q_f64(to + 2, a.high);
}
static inline lanes lanes_add(lanes a, lanes b) { HALFWISE(lanes, vaddq_f64); }
static inline lanes lanes_sub(lanes a, lanes b) { HALFWISE(lanes, vsubq_f64); }
static inline lanes lanes_mul(lanes a, lanes b) { HALFWISE(lanes, vmulq_f64); }
static inline lanes lanes_div(lanes a, lanes b) { HALFWISE(lanes, vdivq_f64); }
static inline lanes lanes_max(lanes a, lanes b) { HALFWISE(lanes, vmaxq_f64); }
static inline lanes lanes_and(lanes a, lanes b) {
    return lanes_of_bits(mask_and(lane_bits(a), lane_bits(b)));
}
static inline lanes lanes_or(lanes a, lanes b) {
    return lanes_of_bits(mask_or(lane_bits(a), lane_bits(b)));
}
static inline lanes lanes_abs(lanes a) { return (lanes){vabsq_f64(a.low), vabsq_f64(a.high)}; }
static inline lanes lanes_mul_add(lanes a, lanes b, lanes c) {
    return (lanes){vfmaq_f64(c.low, a.low, b.low), vfmaq_f64(c.high, a.high, b.high)};
}
static inline lanes lanes_mul_sub(lanes a, lanes b, lanes c) {
    return lanes_mul_add(a, b, (lanes){vnegq_f64(c.low), vnegq_f64(c.high)});
}
static inline lanes lanes_sub_mul(lanes a, lanes b, lanes c) {
    return (lanes){vfmsq_f64(a.low, b.low, c.low), vfmsq_f64(a.high, b.high, c.high)};
}
static inline lanes lanes_exchange(lanes a, int distance) {
    if (distance == 2) return (lanes){a.high, a.low};
    return (lanes){vextq_f64(a.low, a.low, 1), vextq_f64(a.high, a.high, 1)};
}
static inline void lanes_store_floats(float *to, lanes a) {
    vst1q_f32(to, vcvt_high_f32_f64(vcvt_f32_f64(a.low), a.high));
}

static inline lane_mask lanes_equal(lanes a, lanes b) { HALFWISE(lane_mask, vceqq_f64); }
static inline lane_mask lanes_less(lanes a, lanes b) { HALFWISE(lane_mask, vcltq_f64); }
static inline lane_mask mask_first(int count) {
    static const uint64_t window[2 * LANES] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    return (lane_mask){vld1q_u64(window + LANES - count), vld1q_u64(window + LANES + 2 - count)};
}
static inline unsigned mask_bits(lane_mask a) {
    static const uint32_t values[LANES] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(vmovn_high_u64(vmovn_u64(a.low), a.high), vld1q_u32(values)));
}
static inline lanes lanes_where(lane_mask m, lanes a) { return lanes_and(lanes_of_bits(m), a); }
static inline lanes lanes_select(lane_mask m, lanes a, lanes otherwise) {
    return (lanes){vbslq_f64(m.low, a.low, otherwise.low),
                   vbslq_f64(m.high, a.high, otherwise.high)};
}

static inline unsigned word_bits(uint32x4_t low, uint32x4_t high) {
    static const uint16_t values[WORDS] = {1, 2, 4, 8, 16, 32, 64, 128};
    return vaddvq_u16(vandq_u16(vmovn_high_u32(vmovn_u32(low), high), vld1q_u16(values)));
}
static inline unsigned words_at_least(const int32_t *a, const int32_t *b) {
    return word_bits(vcgeq_s32(vld1q_s32(a), vld1q_s32(b)),
                     vcgeq_s32(vld1q_s32(a + 4), vld1q_s32(b + 4)));
}
static inline uint32_t floats_below(const float *a, float mark) {
    float32x4_t marks = vdupq_n_f32(mark);
    uint32_t bits = 0;
    for (int i = 0; i < FLOATS; i += WORDS, a += WORDS)
        bits |= word_bits(vcltq_f32(vld1q_f32(a), marks), vcltq_f32(vld1q_f32(a + 4), marks)) << i;
    return bits;
}
static inline uint32_t floats_up_to(const float *a, float mark) {
    float32x4_t marks = vdupq_n_f32(mark);
    uint32_t bits = 0;
    for (int i = 0; i < FLOATS; i += WORDS, a += WORDS)
        bits |= word_bits(vcleq_f32(vld1q_f32(a), marks), vcleq_f32(vld1q_f32(a + 4), marks)) << i;
    return bits;
}
static inline int places_of_bits(int32_t *to, unsigned bits, int first) {
    int count = 0;
    for (int half = 0; half < 2; half++, bits >>= 4, first += 4) {
        vst1q_s32(to + count, vaddq_s32(vdupq_n_s32(first), vld1q_s32(vcg_set_bits[bits & 15])));
        count += (int)(UINT64_C(0x4332322132212110) >> 4 * (bits & 15) & 15);
    }
    return count;
}

#undef HALFWISE
