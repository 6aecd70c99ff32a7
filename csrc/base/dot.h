/* Products and sums of vectors of doubles. */
#ifndef VCG_DOT_H
#define VCG_DOT_H

#include <stddef.h>

static inline double vcg_dot(const double *a, const double *b, size_t length) {
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= length; i += 4)
        for (size_t lane = 0; lane < 4; lane++) sums[lane] += a[i + lane] * b[i + lane];
    for (; i < length; i++) sums[0] += a[i] * b[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static inline void vcg_add_multiple(double *restrict to, double factor,
                                    const double *restrict vector, size_t length) {
    for (size_t i = 0; i < length; i++) to[i] += factor * vector[i];
}

#endif
