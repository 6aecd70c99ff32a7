/* The loops of loops.h, compiled once per instruction set as the table VCG_LOOPS. */

static double greatest(lanes a) {
    double each[LANES];
    a = lanes_max(a, lanes_swap_halves(a));
    lanes_store(each, lanes_max(a, lanes_swap_pairs(a)));
    return each[0];
}

/* The numerator is an exact integer of at most 2^50. The reciprocal and the product then move the
 * integer quotient by at most about 1/4, and adding 1.5·2^52 rounds that away. */
static void combine_exactly(vcg_row *out, double a, const vcg_row *x, double b, const vcg_row *y,
                            double divisor, size_t stride) {
    const double *xs = x->value, *ys = y->value;
    double *to = out->value;
    lanes keep = lanes_all(a), take = lanes_all(b), reciprocal = lanes_all(1 / divisor);
    lanes rounder = lanes_all(0x1.8p52), largest = lanes_all(0);
    for (size_t e = 0; e < stride; e += LANES) {
        lanes top = lanes_mul_sub(keep, lanes_load(xs + e), lanes_mul(take, lanes_load(ys + e)));
        lanes quotient = lanes_sub(lanes_mul_add(top, reciprocal, rounder), rounder);
        lanes_store(to + e, quotient);
        largest = lanes_max(largest, lanes_abs(quotient));
    }
    out->largest = greatest(largest);
}

static inline lanes product_error(vcg_factor factor, lanes value, lanes error) {
    return lanes_mul_add(lanes_all(factor.per_size), lanes_abs(value),
                         lanes_mul(lanes_all(factor.per_error), error));
}

static void combine(vcg_row *out, vcg_factor a, const vcg_row *x, vcg_factor b, const vcg_row *y,
                    size_t stride) {
    vcg_row to = *out, left = *x, right = *y;
    for (size_t e = 0; e < stride; e += LANES) {
        lanes u = lanes_load(left.value + e), v = lanes_load(right.value + e);
        lanes error = lanes_add(product_error(a, u, lanes_load(left.error + e)),
                                product_error(b, v, lanes_load(right.error + e)));
        lanes least = lanes_and(lanes_less(lanes_all(0), error), lanes_all(VCG_LEAST_ERROR));
        lanes_store(to.error + e, lanes_max(error, least));
        lanes_store(to.value + e,
                    lanes_mul_sub(lanes_all(a.value), u, lanes_mul(lanes_all(b.value), v)));
    }
}

static bool survey(vcg_row *row, size_t stride) {
    lanes largest = lanes_all(0), doubt = lanes_all(0);
    for (size_t e = 0; e < stride; e += LANES) {
        lanes size = lanes_abs(lanes_load(row->value + e)), error = lanes_load(row->error + e);
        largest = lanes_max(largest, lanes_add(size, error));
        doubt = lanes_or(doubt, lanes_less(size, lanes_add(error, error)));
    }
    row->largest = greatest(largest);
    return lanes_signs(doubt);
}

static void signs(const double *value, size_t stride, uint64_t *positive, uint64_t *nonzero) {
    for (size_t first = 0; first < stride; first += 64) {
        uint64_t above = 0, below = 0;
        for (size_t e = stride < first + 64 ? stride : first + 64; e > first; e -= LANES) {
            lanes some = lanes_load(value + e - LANES);
            above = above << LANES | lanes_signs(lanes_less(lanes_all(0), some));
            below = below << LANES | lanes_signs(lanes_less(some, lanes_all(0)));
        }
        positive[first / 64] = above;
        nonzero[first / 64] = above | below;
    }
}

static void keys(const vcg_row *top, const vcg_row *bottom, double middle, double scale,
                 size_t stride, int32_t *restrict result) {
    const double *tops = top->value, *bottoms = bottom->value;
    for (size_t e = 0; e < stride; e++) {
        float ratio = (float)((tops[e] / bottoms[e] - middle) * scale) + 0.0f; /* never −0 */
        int32_t bits, still = -(int32_t)(bottoms[e] == 0);
        memcpy(&bits, &ratio, sizeof bits);
        bits ^= -(int32_t)(bits < 0) & INT32_MAX;
        result[e] = (bits & ~still) | (INT32_MAX & still);
    }
}

enum { BLOCK = 32 };

/* For BLOCK keys, the number of smaller ones among `size`. `twice` has each in both its halves. */
static inline void count_smaller(const int16_t *block, const int32_t *twice, size_t size,
                                 int16_t *restrict places) {
#ifdef VCG_LANES_AVX2
    __m256i low = _mm256_loadu_si256((const __m256i *)block), below_low = _mm256_setzero_si256();
    __m256i high = _mm256_loadu_si256((const __m256i *)block + 1), below_high = below_low;
#pragma GCC unroll 4
    for (size_t e = 0; e < size; e++) {
        __m256i other = _mm256_set1_epi32(twice[e]);
        below_low = _mm256_sub_epi16(below_low, _mm256_cmpgt_epi16(low, other));
        below_high = _mm256_sub_epi16(below_high, _mm256_cmpgt_epi16(high, other));
    }
    _mm256_storeu_si256((__m256i *)places, below_low);
    _mm256_storeu_si256((__m256i *)places + 1, below_high);
#else
    memset(places, 0, BLOCK * sizeof *places);
    for (size_t e = 0; e < size; e++)
#pragma GCC unroll 4
        for (size_t i = 0; i < BLOCK; i++) places[i] += block[i] > (int16_t)(twice[e] >> 16);
#endif
}

/* Keeps a float's sign, ten bits of its fraction and the exponents from −15 to 16. */
static inline int32_t shortened(int32_t key) {
    int32_t negative = -(int32_t)(key < 0), size = ((key ^ negative) >> 13) - (112 << 10);
    size = size < 0 ? 0 : size;
    size = size < INT16_MAX - 1 ? size : INT16_MAX - 1;
    return (size ^ negative) + (key == INT32_MAX);
}

/* A key's place is the number of smaller keys: quadratic, but in lanes and without a branch. */
static void order_few(int32_t *restrict key, size_t size, uint32_t *restrict order) {
    int16_t brief[VCG_FEW_KEYS], places[VCG_FEW_KEYS];
    uint8_t equals[VCG_FEW_KEYS];
    for (size_t first = 0; first < size; first += BLOCK)
        for (size_t e = first; e < first + BLOCK; e++) {
            int32_t value = shortened(key[e]);
            brief[e] = (int16_t)value;
            key[e] = value * 65536 + (value & 65535);
            equals[e] = 0;
        }
    for (size_t first = 0; first < size; first += BLOCK)
        count_smaller(brief + first, key, size, places + first);
    for (size_t e = 0; e < size; e++) order[places[e] + equals[places[e]]++] = (uint32_t)e;
}

/* One bit for each of BLOCK keys: whether it is equal to `mark`, or else below it. */
VCG_SPECIALISED uint64_t match(const int32_t *key, int32_t mark, bool equal) {
#ifdef VCG_LANES_AVX2
    __m256i hits[4], marks = _mm256_set1_epi32(mark);
    for (int i = 0; i < 4; i++) {
        __m256i some = _mm256_loadu_si256((const __m256i *)key + i);
        hits[i] = equal ? _mm256_cmpeq_epi32(marks, some) : _mm256_cmpgt_epi32(marks, some);
    }
    __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(hits[0], hits[1]),
                                       _mm256_packs_epi32(hits[2], hits[3]));
    __m256i in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    return (uint32_t)_mm256_movemask_epi8(_mm256_permutevar8x32_epi32(bytes, in_order));
#else
    uint32_t bits = 0;
    static const uint32_t own[BLOCK] = {
#define EIGHT(x) x, x << 1, x << 2, x << 3, x << 4, x << 5, x << 6, x << 7
        EIGHT(1u), EIGHT(0x100u), EIGHT(0x10000u), EIGHT(0x1000000u)};
#pragma GCC unroll 1
    for (int i = 0; i < BLOCK; i++)
        bits |= own[i] & -(uint32_t)(equal ? key[i] == mark : key[i] < mark);
    return bits;
#endif
}

static inline void cut(const int32_t *key, size_t size, int32_t mark, uint64_t *passed) {
    size_t e = 0;
    for (; e + BLOCK < size; e += 2 * BLOCK)
        *passed++ = match(key + e, mark, false) | match(key + e + BLOCK, mark, false) << BLOCK;
    if (e < size) *passed = match(key + e, mark, false);
}

static size_t cut_few(const int32_t *key, size_t size, size_t first, size_t limit,
                      uint32_t *columns, uint64_t (*passed)[VCG_FEW_WORDS]) {
    size_t count = 0;
    for (size_t b = first; b < limit; b++) {
        size_t own = b - b % BLOCK;
        uint64_t earlier = match(key + own, key[b], true) & (((uint64_t)1 << b % BLOCK) - 1);
        for (size_t e = 0; e < own; e += BLOCK) earlier |= match(key + e, key[b], true);
        columns[count] = (uint32_t)b;
        count += !earlier & (key[b] != INT32_MAX);
    }
    for (size_t i = 0; i < count; i++)
        cut(key, size, key[columns[i]] + (key[columns[i]] > key[first]), passed[i]);
    columns[count] = (uint32_t)first;
    cut(key, size, key[first] + 1, passed[count]);
    return count + 1;
}

const vcg_loops VCG_LOOPS = {combine_exactly, combine, survey, signs, keys, order_few, cut_few};
