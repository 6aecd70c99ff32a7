/* A pencil: the lines from one point of a projective plane to those before it, at O(1) each.
 *
 * The points are the classes of a contraction of rank 3, and a point weighs as much as its class.
 * One small prime names a line by the logarithm of its slope, which indexes a table. Other primes
 * need an inversion and a hash. */
#ifndef VCG_SYMMETRY_PENCIL_H
#define VCG_SYMMETRY_PENCIL_H

#include "linear/symmetry/contraction.h"

#define VCG_TABLE_PRIMES_BELOW (1 << 18)

typedef struct {
    const vcg_contraction *plane;
    size_t at_infinity; /* this many points come first; they lie on one line, and start no pencil */
    uint32_t *labels, *weights; /* of the points, in order */
    uint32_t *points;           /* of the classes */
    uint32_t *lines, *lines_end; /* those of the current pencil */
    uint32_t *line_of;          /* each point */
    uint32_t *loads;            /* of each line; zero between pencils */

    int32_t prime; /* zero unless the tables are in use */
    int32_t *xs, *ys, *logarithms;
    uint32_t *slopes;

    vcg_classes classes;
    uint64_t *directions;
} vcg_pencils;

bool vcg_pencils_init(vcg_pencils *pencils, const vcg_contraction *plane);
void vcg_pencils_free(vcg_pencils *pencils);

/* Takes up the plane's current points: those at infinity, then the rest, heaviest first. */
void vcg_pencils_order(vcg_pencils *pencils);

/* Adds 1 to tally[s] for each line through `point` whose earlier points weigh s > 0. Returns
 * false if the primes disagree. */
bool vcg_tally_pencil(vcg_pencils *pencils, size_t point, uint32_t *tally);

/* Adds times·s to sums[s] for each line through a class on which the other points weigh s. */
bool vcg_weigh_pencil(vcg_pencils *pencils, size_t label, int64_t times, int64_t *sums);

#endif
