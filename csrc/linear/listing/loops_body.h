/* The loops of loops.h, for one back end of lanes.h. */
#include "base/lanes.h"
#include "linear/listing/loops.h"

VCG_LANES_BEGIN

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
    out->largest = lanes_greatest(largest);
}

static inline lanes product_error(vcg_factor factor, lanes value, lanes error) {
    return lanes_mul_add(lanes_all(factor.per_size), lanes_abs(value),
                         lanes_mul(lanes_all(factor.per_error), error));
}

static bool combine(vcg_row *out, vcg_factor a, const vcg_row *x, vcg_factor b, const vcg_row *y,
                    size_t column, size_t stride) {
    static const double numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    vcg_row to = *out, left = *x, right = *y;
    lanes zero = lanes_all(0), largest = zero, excess = zero;
    lanes distance = lanes_sub(lanes_load(numbers), lanes_all((double)(int64_t)column));
    for (size_t e = 0; e < stride; e += LANES, distance = lanes_add(distance, lanes_all(LANES))) {
        lanes u = lanes_load(left.value + e), v = lanes_load(right.value + e);
        lanes error = lanes_add(product_error(a, u, lanes_load(left.error + e)),
                                product_error(b, v, lanes_load(right.error + e)));
        /* An entry without error comes from zeros. */
        lane_mask live = mask_and(lanes_less(zero, error), lanes_less(zero, lanes_abs(distance)));
        lanes value = lanes_mul_sub(lanes_all(a.value), u, lanes_mul(lanes_all(b.value), v));
        value = lanes_where(live, value);
        error = lanes_where(live, lanes_max(error, lanes_all(VCG_LEAST_ERROR)));
        lanes_store(to.value + e, value);
        lanes_store(to.error + e, error);
        largest = lanes_max(largest, lanes_add(lanes_abs(value), error));
        excess = lanes_max(excess, lanes_mul_sub(error, lanes_all(2), lanes_abs(value)));
    }
    out->largest = lanes_greatest(largest);
    return mask_bits(lanes_less(zero, excess));
}

static bool survey(vcg_row *row, size_t stride) {
    lanes largest = lanes_all(0);
    lane_mask doubt = mask_first(0);
    for (size_t e = 0; e < stride; e += LANES) {
        lanes size = lanes_abs(lanes_load(row->value + e)), error = lanes_load(row->error + e);
        largest = lanes_max(largest, lanes_add(size, error));
        doubt = mask_or(doubt, lanes_less(size, lanes_add(error, error)));
    }
    row->largest = lanes_greatest(largest);
    return mask_bits(doubt);
}

static void signs(const double *value, size_t stride, uint64_t *positive, uint64_t *nonzero) {
    for (size_t first = 0; first < stride; first += 64) {
        uint64_t above = 0, below = 0;
        for (size_t e = stride < first + 64 ? stride : first + 64; e > first; e -= LANES) {
            lanes some = lanes_load(value + e - LANES);
            above = above << LANES | mask_bits(lanes_less(lanes_all(0), some));
            below = below << LANES | mask_bits(lanes_less(some, lanes_all(0)));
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

/* For BLOCK keys, the number of smaller ones among `size`. */
static inline void count_smaller(const int16_t *block, const int16_t *keys, size_t size,
                                 int16_t *restrict places) {
    int16_t own[BLOCK], smaller[BLOCK] = {0};
    memcpy(own, block, sizeof own);
    for (size_t e = 0; e < size; e++)
        for (size_t i = 0; i < BLOCK; i++) smaller[i] += own[i] > keys[e];
    memcpy(places, smaller, sizeof smaller);
}

/* Keeps a float's sign, ten bits of its fraction and the exponents from −15 to 16. */
static inline int32_t shortened(int32_t key) {
    int32_t negative = -(int32_t)(key < 0), size = ((key ^ negative) >> 13) - (112 << 10);
    size = size < 0 ? 0 : size;
    size = size < INT16_MAX - 1 ? size : INT16_MAX - 1;
    return (size ^ negative) + (key == INT32_MAX);
}

/* A key's place is the number of smaller keys: quadratic, but in lanes and without a branch. */
static void order_few(const int32_t *restrict key, size_t size, uint32_t *restrict order) {
    int16_t brief[VCG_FEW_KEYS], places[VCG_FEW_KEYS];
    uint8_t equals[VCG_FEW_KEYS];
    for (size_t first = 0; first < size; first += BLOCK)
        for (size_t e = first; e < first + BLOCK; e++) {
            brief[e] = (int16_t)shortened(key[e]);
            equals[e] = 0;
        }
    for (size_t first = 0; first < size; first += BLOCK)
        count_smaller(brief + first, brief, size, places + first);
    for (size_t e = 0; e < size; e++) order[places[e] + equals[places[e]]++] = (uint32_t)e;
}

/* Floats below and above each (top/bottom − middle)·scale, or NaN where the bottom is 0.
 *
 * With errors e and f, the ratio q is off by at most (e + |q|·f) / (|bottom| − f), and 2^-50·|q|
 * covers the roundings up to q ± margin. The later steps apply one rising function to all columns,
 * so where one result is below another, so is the ratio. */
VCG_SPECIALISED void enclose(const vcg_row *top, const vcg_row *bottom, bool small, double middle,
                             double scale, size_t stride, float *low, float *high) {
    lanes zero = lanes_all(0), largest = lanes_all(0x1p120), centre = lanes_all(middle);
    for (size_t e = 0; e < stride; e += LANES) {
        lanes below = lanes_load(bottom->value + e);
        lanes ratio = lanes_div(lanes_load(top->value + e), below), size = lanes_abs(ratio);
        lanes margin = lanes_mul(size, lanes_all(0x1p-50));
        if (!small) {
            lanes error = lanes_load(bottom->error + e);
            lanes least = lanes_max(lanes_sub(lanes_abs(below), error), zero);
            lanes most = lanes_mul_add(size, error, lanes_load(top->error + e));
            most = lanes_add(most, lanes_all(VCG_LEAST_ERROR));
            margin = lanes_mul_add(lanes_div(most, least), lanes_all(1 + 0x1p-40), margin);
        }
        lanes from = lanes_mul(lanes_sub(lanes_sub(ratio, margin), centre), lanes_all(scale));
        lanes to = lanes_mul(lanes_sub(lanes_add(ratio, margin), centre), lanes_all(scale));
        /* What floats cannot hold, or is not a number, may be anything. */
        lane_mask fits = mask_and(lanes_less(lanes_abs(from), largest),
                                  lanes_less(lanes_abs(to), largest));
        lane_mask still = lanes_equal(below, zero);
        lanes anything = lanes_select(still, lanes_all(NAN), lanes_all(INFINITY));
        lanes_store_floats(low + e, lanes_select(fits, from, lanes_sub(zero, anything)));
        lanes_store_floats(high + e, lanes_select(fits, to, anything));
    }
}

/* One word of each cut, from `length` columns. */
VCG_SPECIALISED void cut_word(const float *restrict low, const float *restrict high, size_t word,
                              size_t length, size_t first, size_t limit, vcg_cut *restrict cut) {
    for (size_t b = first; b < limit; b++) {
        uint64_t below = 0, reached = 0;
        for (size_t e = 0; e < length; e += FLOATS) {
            below |= (uint64_t)floats_below(high + 64 * word + e, low[b]) << e;
            reached |= (uint64_t)floats_up_to(low + 64 * word + e, high[b]) << e;
        }
        cut[b].below[word] = below;
        cut[b].near[word] = reached ^ below;
    }
}

static void cuts(const vcg_row *top, const vcg_row *bottom, bool small, bool exact, size_t stride,
                 size_t first, size_t limit, vcg_cut *cut) {
    _Alignas(64) float low[VCG_FEW_KEYS + FLOATS], upper[VCG_FEW_KEYS + FLOATS];
    float *high = exact ? low : upper;
    double middle = top->value[first] / bottom->value[first];
    double scale = bottom->largest / top->largest;
    for (size_t e = 0; exact && e < stride; e += LANES) {
        lanes below = lanes_load(bottom->value + e);
        lanes ratio = lanes_div(lanes_load(top->value + e), below);
        lanes_store_floats(low + e, lanes_select(lanes_equal(below, lanes_all(0)), lanes_all(NAN),
                                                 ratio));
    }
    if (!exact && small) enclose(top, bottom, true, middle, scale, stride, low, high);
    if (!exact && !small) enclose(top, bottom, false, middle, scale, stride, low, high);
    for (size_t e = 0; e < FLOATS; e++) low[stride + e] = high[stride + e] = NAN;
    for (size_t word = 0; 64 * word < stride; word++) {
        if (stride - 64 * word > FLOATS)
            cut_word(low, high, word, 64, first, limit, cut);
        else
            cut_word(low, high, word, FLOATS, first, limit, cut);
    }
}

static void crosses(const vcg_row *x, const vcg_row *y, bool small, size_t a, size_t limit,
                    uint64_t *positive, uint64_t *doubtful) {
    vcg_factor p = vcg_factor_of(x->value[a], x->error[a], 1);
    vcg_factor q = vcg_factor_of(y->value[a], y->error[a], 1);
    for (size_t first = 0; first < limit; first += 64) {
        uint64_t above = 0, certain = 0;
        for (size_t e = first; e < limit && e < first + 64; e += LANES) {
            lanes u = lanes_load(y->value + e), v = lanes_load(x->value + e), error = lanes_all(0);
            lanes cross = lanes_mul_sub(lanes_all(p.value), u, lanes_mul(lanes_all(q.value), v));
            if (!small)
                error = lanes_add(product_error(p, u, lanes_load(y->error + e)),
                                  product_error(q, v, lanes_load(x->error + e)));
            above |= (uint64_t)mask_bits(lanes_less(error, cross)) << e % 64;
            certain |= (uint64_t)mask_bits(lanes_less(error, lanes_abs(cross))) << e % 64;
        }
        positive[first / 64] = above;
        doubtful[first / 64] |= ~certain;
    }
}

const vcg_loops VARIANT(vcg_loops) = {combine_exactly, combine,   survey, signs,
                                      keys,            order_few, cuts,   crosses};

VCG_LANES_END
