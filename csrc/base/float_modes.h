/* The floating-point modes of the calling thread, found by their effect on any processor. The
 * operands are volatile, so that the compiler cannot work the results out in the default modes. */
#ifndef VCG_FLOAT_MODES_H
#define VCG_FLOAT_MODES_H

#include <float.h>
#include <stdbool.h>

#include "base/ieee754.h"

/* Flush-to-zero loses the half as a result, and denormals-are-zero as an operand. */
static inline bool vcg_keeps_subnormals(void) {
    volatile double least_normal = DBL_MIN;
    volatile double half = least_normal / 2;
    return half + half == least_normal;
}

/* Upward rounding lifts the first sum; downward and towards zero lower the second. */
static inline bool vcg_rounds_to_nearest(void) {
    volatile double one = 1, tiny = DBL_EPSILON / 16;
    return one + tiny == one && one - tiny == one;
}

#endif
