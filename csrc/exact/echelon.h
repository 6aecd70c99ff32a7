/* Gauss–Jordan elimination modulo a prime, in height·width·rank steps. */
#ifndef VCG_ECHELON_H
#define VCG_ECHELON_H

#include <stddef.h>
#include <stdint.h>

#include "base/control.h"

/* Takes the earliest independent columns as pivots, and clears each outside its pivot row. Rows
 * stay in place and end up scaled by nonzero factors. `row_of[c]` becomes the pivot row of column
 * c, or -1. */
vcg_status vcg_echelon(uint64_t *matrix, size_t height, size_t width, uint64_t prime,
                       int64_t *row_of, vcg_stop *stop);

#endif
