/* Memory for vectors. */
#ifndef VCG_ALIGNED_H
#define VCG_ALIGNED_H

#include <stdlib.h>
#include <string.h>

/* Zeroed doubles that start a cache line, so that no vector straddles two. */
static inline double *vcg_aligned_doubles(size_t count) {
    size_t bytes = (count * sizeof(double) / 64 + 1) * 64;
    double *values = aligned_alloc(64, bytes);
    return values ? memset(values, 0, bytes) : NULL;
}

#endif
