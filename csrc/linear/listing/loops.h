/* The loops over whole rows, which exist for each back end of lanes.h. A row has `stride` entries,
 * a multiple of VCG_STRIDE_UNIT, and is padded with zeros. */
#ifndef VCG_LISTING_LOOPS_H
#define VCG_LISTING_LOOPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/backend.h"
#include "base/compiler.h"

enum { VCG_STRIDE_UNIT = 8, VCG_FEW_KEYS = 256, VCG_FEW_WORDS = VCG_FEW_KEYS / 64 };

/* No error bound lies strictly between 0 and this, which keeps their products from underflow. */
#define VCG_LEAST_ERROR 0x1p-300

/* Each true entry is within `error` of `value`, after one positive scaling of the whole row. */
typedef struct {
    double *value, *error;
    double largest; /* at least |value| + error, up to rounding */
} vcg_row;

/* A factor α ± a, prepared so that the product with x ± e errs by at most
 * per_size·|x| + per_error·e.
 *
 * The operands contribute a·|x| + (|α| + a)·e. Scaling α, forming the product and adding a
 * second one round three times, which 2^-51·|α·x| covers. `generous` covers the roundings in
 * evaluating the bound, whose terms are all positive. A nonzero entry has |x| or e at least
 * VCG_LEAST_ERROR, and scale ≥ 2^-110, so the bound is 0 only for a factor known to be 0, and
 * otherwise far above anything lost to underflow. */
typedef struct {
    double value, per_size, per_error;
} vcg_factor;

static inline vcg_factor vcg_factor_of(double value, double error, double scale) {
    double size = value < 0 ? -value : value, generous = scale * (1 + 0x1p-40);
    return (vcg_factor){value * scale, (error + 0x1p-51 * size) * generous,
                        (size + error) * generous};
}

/* How the ratios top/bottom of all columns lie to that of one column, a bit for each. */
typedef struct {
    uint64_t below[VCG_FEW_WORDS], near[VCG_FEW_WORDS]; /* certainly less; or perhaps equal */
} vcg_cut;

typedef struct {
    /* out = (a·x − b·y) / divisor, for integers with both products at most 2^49 in size. */
    void (*combine_exactly)(vcg_row *out, double a, const vcg_row *x, double b, const vcg_row *y,
                            double divisor, size_t stride);
    /* out = a·x − b·y, with its error bounds, known to be 0 in one column. Then as `survey`. */
    bool (*combine)(vcg_row *out, vcg_factor a, const vcg_row *x, vcg_factor b, const vcg_row *y,
                    size_t column, size_t stride);
    /* Sets `largest`, and returns whether the sign of some entry is in doubt. */
    bool (*survey)(vcg_row *row, size_t stride);
    /* One bit per entry. */
    void (*signs)(const double *value, size_t stride, uint64_t *positive, uint64_t *nonzero);
    /* Integers in the order of the floats (top/bottom − middle)·scale, and INT32_MAX where bottom
     * is 0. */
    void (*keys)(const vcg_row *top, const vcg_row *bottom, double middle, double scale,
                 size_t stride, int32_t *keys);
    /* Orders up to VCG_FEW_KEYS indices by shortened keys. It reads VCG_FEW_KEYS keys. */
    void (*order_few)(const int32_t *keys, size_t size, uint32_t *order);
    /* The cut at each column from `first` to `limit`, of up to VCG_FEW_KEYS. Columns whose bottom
     * is 0 are in no cut, and have empty ones. With `exact`, rounding to floats keeps the ratios
     * apart, so that near ones are equal. With `small`, the rows have no errors. */
    void (*cuts)(const vcg_row *top, const vcg_row *bottom, bool small, bool exact, size_t stride,
                 size_t first, size_t limit, vcg_cut *cuts);
    /* For the columns b below `limit`, where x[a]·y[b] − x[b]·y[a] is positive. Adds to `doubtful`
     * those where it may be 0. With `small`, it is exact in doubles. */
    void (*crosses)(const vcg_row *x, const vcg_row *y, bool small, size_t a, size_t limit,
                    uint64_t *positive, uint64_t *doubtful);
} vcg_loops;

VCG_DECLARE(const vcg_loops, vcg_loops);

#endif
