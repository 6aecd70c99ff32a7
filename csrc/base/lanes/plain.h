/* The back end of lanes.h in plain C. Two lanes fit the registers that every processor has. */
#define VARIANT(name) name##_plain
#define VCG_LANES_BEGIN
#define VCG_LANES_END
#define LANES_FUSED 0
#define LANES_INTERSECT 0

enum { LANES = 2, WORDS = 4 };

typedef struct {
    double lane[LANES];
} lanes;

typedef unsigned lane_mask;

#define LANEWISE(value)                                                                            \
    lanes result;                                                                                  \
    for (int i = 0; i < LANES; i++) result.lane[i] = (value);                                      \
    return result

#define BITWISE(count, holds)                                                                      \
    unsigned bits = 0;                                                                             \
    for (int i = 0; i < (count); i++) bits |= (unsigned)(holds) << i;                              \
    return bits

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
static inline void lanes_store(double *to, lanes a) {
    for (int i = 0; i < LANES; i++) to[i] = a.lane[i];
}
static inline lanes lanes_add(lanes a, lanes b) { LANEWISE(a.lane[i] + b.lane[i]); }
static inline lanes lanes_sub(lanes a, lanes b) { LANEWISE(a.lane[i] - b.lane[i]); }
static inline lanes lanes_mul(lanes a, lanes b) { LANEWISE(a.lane[i] * b.lane[i]); }
static inline lanes lanes_div(lanes a, lanes b) { LANEWISE(a.lane[i] / b.lane[i]); }
static inline lanes lanes_max(lanes a, lanes b) {
    LANEWISE(a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i]);
}
static inline lanes lanes_and(lanes a, lanes b) {
    LANEWISE(lane_of_bits(lane_bits(a.lane[i]) & lane_bits(b.lane[i])));
}
static inline lanes lanes_or(lanes a, lanes b) {
    LANEWISE(lane_of_bits(lane_bits(a.lane[i]) | lane_bits(b.lane[i])));
}
static inline lanes lanes_abs(lanes a) { LANEWISE(fabs(a.lane[i])); }
static inline lanes lanes_mul_add(lanes a, lanes b, lanes c) {
    return lanes_add(lanes_mul(a, b), c);
}
static inline lanes lanes_mul_sub(lanes a, lanes b, lanes c) {
    return lanes_sub(lanes_mul(a, b), c);
}
static inline lanes lanes_sub_mul(lanes a, lanes b, lanes c) {
    return lanes_sub(a, lanes_mul(b, c));
}
static inline lanes lanes_exchange(lanes a, int distance) { LANEWISE(a.lane[i ^ distance]); }
static inline void lanes_store_floats(float *to, lanes a) {
    for (int i = 0; i < LANES; i++) to[i] = (float)a.lane[i];
}

/* a·b − c·d for integers whose result is small, so that arithmetic modulo 2^64 finds it. */
static inline lanes lanes_wrapping_cross(lanes a, lanes b, lanes c, lanes d) {
    LANEWISE((double)(int64_t)((uint64_t)(int64_t)a.lane[i] * (uint64_t)(int64_t)b.lane[i] -
                               (uint64_t)(int64_t)c.lane[i] * (uint64_t)(int64_t)d.lane[i]));
}

static inline lane_mask lanes_equal(lanes a, lanes b) { BITWISE(LANES, a.lane[i] == b.lane[i]); }
static inline lane_mask lanes_less(lanes a, lanes b) { BITWISE(LANES, a.lane[i] < b.lane[i]); }
static inline lane_mask mask_first(int count) { return (1u << count) - 1; }
static inline lane_mask mask_and(lane_mask a, lane_mask b) { return a & b; }
static inline lane_mask mask_or(lane_mask a, lane_mask b) { return a | b; }
static inline unsigned mask_bits(lane_mask a) { return a; }
static inline lanes lanes_where(lane_mask m, lanes a) { LANEWISE(m >> i & 1 ? a.lane[i] : 0); }
static inline lanes lanes_select(lane_mask m, lanes a, lanes otherwise) {
    LANEWISE(m >> i & 1 ? a.lane[i] : otherwise.lane[i]);
}

static inline unsigned words_at_least(const int32_t *a, const int32_t *b) {
    BITWISE(WORDS, a[i] >= b[i]);
}
/* By way of bytes, which compilers can fill with vector instructions. */
static inline uint32_t float_bits(const uint8_t holds[FLOATS]) {
    uint32_t bits = 0;
    for (int i = 0; i < FLOATS; i += 8) {
        uint64_t eight;
        memcpy(&eight, holds + i, sizeof eight);
        bits |= (uint32_t)(vcg_little_endian(eight) * UINT64_C(0x0102040810204080) >> 56) << i;
    }
    return bits;
}
static inline uint32_t floats_below(const float *a, float mark) {
    uint8_t holds[FLOATS];
    for (int i = 0; i < FLOATS; i++) holds[i] = a[i] < mark;
    return float_bits(holds);
}
static inline uint32_t floats_up_to(const float *a, float mark) {
    uint8_t holds[FLOATS];
    for (int i = 0; i < FLOATS; i++) holds[i] = a[i] <= mark;
    return float_bits(holds);
}
static inline int places_of_bits(int32_t *to, unsigned bits, int first) {
    for (int i = 0; i < WORDS; i++) to[i] = first + vcg_set_bits[bits][i];
    return (int)(UINT64_C(0x4332322132212110) >> 4 * bits & 15);
}

#undef LANEWISE
#undef BITWISE
