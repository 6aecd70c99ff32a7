/* The earliest independent rows modulo a prime, by Crout's LU decomposition.
 *
 * It reads one row at a time, so what it has found when it is stopped is independent too. A row
 * takes width·rank multiplications, with one reduction for each sum, and fewer if it is sparse. */
#ifndef VCG_INDEPENDENT_H
#define VCG_INDEPENDENT_H

#include <stddef.h>
#include <stdint.h>

#include "base/control.h"

/* Stores the `*rank` rows in `rows`, and in `columns` the first column in which each differs from
 * the span of those before it. Both have room for min(height, width). The prime is below 2^62. */
vcg_status vcg_independent_rows(const uint64_t *matrix, size_t height, size_t width, uint64_t prime,
                                int64_t *rows, int64_t *columns, size_t *rank, vcg_stop *stop);

#endif
