/* Vectors of numbers. A kernel is written once against these names, and compiled for each back end
 * by a file that defines VCG_LANES_AVX512, _AVX2 or _NEON, or none of them for plain C. Its code
 * goes between VCG_LANES_BEGIN and VCG_LANES_END, and VARIANT(name) names what it exports.
 *
 *   lanes       LANES doubles. lanes_mul_add and lanes_mul_sub round once where LANES_FUSED is 1
 *               and twice elsewhere, so a proof must hold for either. lanes_exchange(a, d) swaps
 *               the lanes whose numbers differ by the bit d.
 *   lane_mask   The lanes where a comparison holds. mask_bits has a bit for each.
 *   words       WORDS = 2·LANES numbers of 32 bits, in memory. A comparison gives a bit for each.
 *               places_of_bits lists first + i for each such bit i, may write WORDS entries, and
 *               returns how many count.
 *   floats      FLOATS of them, in memory. A comparison with one number gives a bit for each. */
#ifndef VCG_LANES_H
#define VCG_LANES_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/backend.h"
#include "base/bits.h"

#ifdef __clang__
#define VCG_TARGET(names)                                                                          \
    VCG_PRAGMA(clang attribute push(__attribute__((target(names))), apply_to = function))
#define VCG_TARGET_END VCG_PRAGMA(clang attribute pop)
#else
#define VCG_TARGET(names) VCG_PRAGMA(GCC push_options) VCG_PRAGMA(GCC target(names))
#define VCG_TARGET_END VCG_PRAGMA(GCC pop_options)
#endif

enum { FLOATS = 32 };

#if defined(VCG_LANES_AVX512)
#include "base/lanes/avx512.h"
#elif defined(VCG_LANES_AVX2)
#include "base/lanes/avx2.h"
#elif defined(VCG_LANES_NEON)
#include "base/lanes/neon.h"
#else
#include "base/lanes/plain.h"
#endif

VCG_LANES_BEGIN

static inline double lanes_greatest(lanes a) {
    double each[LANES];
    for (int distance = 1; distance < LANES; distance *= 2)
        a = lanes_max(a, lanes_exchange(a, distance));
    lanes_store(each, a);
    return each[0];
}

/* The integer nearest to a·b, within 1/2 + 2^-53·|a·b| of it, for |a·b| < 2^51. */
static inline lanes lanes_round_product(lanes a, lanes b) {
    lanes shift = lanes_all(0x1.8p52);
    return lanes_sub(lanes_mul_add(a, b, shift), shift);
}

VCG_LANES_END

#endif
