/* The chamber of least cost, without storing any other. Most sweeps take an addition a column. */
#ifndef VCG_LISTING_CHEAPEST_H
#define VCG_LISTING_CHEAPEST_H

#include "linear/listing/walk.h"

/* A chamber pays |gains[e]| for each e where its sign is not that of gains[e]. If one on these
 * paths costs less than *cost, the first cheapest replaces *cost and the packed `best`. */
vcg_status vcg_cheapest_chamber(const vcg_vectors *vectors, const vcg_paths *paths,
                                const int64_t *gains, int64_t *cost, uint8_t *best, vcg_stop *stop);

#endif
