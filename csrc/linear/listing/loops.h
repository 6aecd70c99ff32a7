/* The loops over whole rows, which exist in AVX2 and in portable form. A row has `stride` entries,
 * a multiple of VCG_STRIDE_UNIT, and is padded with zeros. */
#ifndef VCG_LISTING_LOOPS_H
#define VCG_LISTING_LOOPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { VCG_STRIDE_UNIT = 8, VCG_FEW_KEYS = 256, VCG_FEW_WORDS = VCG_FEW_KEYS / 64 };

/* Copied into each caller, where some arguments are constants. */
#ifdef __GNUC__
#define VCG_SPECIALISED static inline __attribute__((always_inline))
#else
#define VCG_SPECIALISED static inline
#endif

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

typedef struct {
    /* out = (a·x − b·y) / divisor, for integers with both products at most 2^49 in size. */
    void (*combine_exactly)(vcg_row *out, double a, const vcg_row *x, double b, const vcg_row *y,
                            double divisor, size_t stride);
    /* out = a·x − b·y, with its error bounds. */
    void (*combine)(vcg_row *out, vcg_factor a, const vcg_row *x, vcg_factor b, const vcg_row *y,
                    size_t stride);
    /* Sets `largest`, and returns whether the sign of some entry is in doubt. */
    bool (*survey)(vcg_row *row, size_t stride);
    /* One bit per entry. */
    void (*signs)(const double *value, size_t stride, uint64_t *positive, uint64_t *nonzero);
    /* Integers in the order of the floats (top/bottom − middle)·scale, and INT32_MAX where bottom
     * is 0. */
    void (*keys)(const vcg_row *top, const vcg_row *bottom, double middle, double scale,
                 size_t stride, int32_t *keys);
    /* Orders up to VCG_FEW_KEYS indices by shortened keys. It overwrites VCG_FEW_KEYS keys. */
    void (*order_few)(int32_t *keys, size_t size, uint32_t *order);
    /* Lists the columns from `first` to `limit` whose key is new and not INT32_MAX, then `first`
     * again, and returns how many. With each go the bits of the keys below its own, or up to its
     * own if that is above the key of `first` or is the repeat. It reads VCG_FEW_KEYS keys. */
    size_t (*cut_few)(const int32_t *keys, size_t size, size_t first, size_t limit,
                      uint32_t *columns, uint64_t (*passed)[VCG_FEW_WORDS]);
} vcg_loops;

extern const vcg_loops vcg_loops_portable, vcg_loops_avx2;

#endif
