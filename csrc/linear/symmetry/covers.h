/* Weisner's identity for the Möbius function: a flat F gives the flats that cover it the shares of
 * |μ(F)| that anchors.h describes. That takes one contraction, and one image for each share. */
#ifndef VCG_SYMMETRY_COVERS_H
#define VCG_SYMMETRY_COVERS_H

#include "base/control.h"
#include "linear/symmetry/anchors.h"
#include "linear/symmetry/flats.h"
#include "linear/symmetry/image.h"

/* Adds to `covers` the moved covers of `count` flats of that rank. */
vcg_status vcg_push_to_covers(const vcg_vectors *vectors, const vcg_group *group,
                              const uint8_t *affinities, const uint64_t *rows, size_t count,
                              size_t rank, vcg_flats *covers, vcg_stop *stop);

#endif
