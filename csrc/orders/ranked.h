/* Points with their rank in each column, for searches that must see the ties within a subset. */
#ifndef VCG_RANKED_H
#define VCG_RANKED_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t size, dim;     /* both at least 1 */
    const int32_t *rows;  /* dim × size: the rows, sorted by each column */
    const int32_t *ranks; /* dim × size, by row: how many of the column's values are less */
} vcg_ranked;

#endif
