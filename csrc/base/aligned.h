/* Memory for vectors. Windows has no aligned_alloc, so a block is cut from a larger one, and the
 * byte before it says how far in it starts. */
#ifndef VCG_ALIGNED_H
#define VCG_ALIGNED_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Zeroed doubles that start a cache line, so that no vector straddles two. */
static inline double *vcg_aligned_doubles(size_t count) {
    size_t bytes = (count * sizeof(double) / 64 + 1) * 64;
    unsigned char *whole = malloc(bytes + 64);
    if (!whole) return NULL;
    unsigned char *block = whole + (64 - (uintptr_t)whole % 64);
    block[-1] = (unsigned char)(block - whole);
    return memset(block, 0, bytes);
}

static inline void vcg_aligned_free(void *values) {
    unsigned char *block = values;
    if (block) free(block - block[-1]);
}

#endif
