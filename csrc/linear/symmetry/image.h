/* A nearly canonical image of a flat F in its orbit, by one descent of a stabiliser chain, in
 * O(|F|²) steps a level.
 *
 * Each level picks one point of its orbit by how it lies to the flat, and moves it to the base
 * point. The result is always an image under the group. It is the same for equivalent flats unless
 * inequivalent points tie, which costs only time.
 *
 * Point 2i is vector i, and point 2i + 1 is its negative. */
#ifndef VCG_SYMMETRY_IMAGE_H
#define VCG_SYMMETRY_IMAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    /* The invariant product of vectors i and j is left[i]·right[j] modulo `prime`. */
    size_t count, rank;
    uint64_t prime;
    const int64_t *left, *right;
    const uint16_t *products; /* [vector][point]: their hashes, or NULL to compute them on demand */

    size_t depth;
    const int64_t *starts;    /* of each level in `orbits`, and the end */
    const uint16_t *orbits;   /* each with its base point first */
    const int32_t *positions; /* [level][point]: its place in `orbits`, or -1 */
    const uint16_t *moves;    /* [place][vector]: a symmetry that takes that point to its base */
} vcg_group;

typedef struct {
    const vcg_group *group;
    size_t size;
    uint32_t *points, *colours; /* of the flat's vectors, each followed by its negative */
    uint32_t *candidates, *scores;
    uint16_t *products;
} vcg_mover;

void vcg_tabulate_products(const vcg_group *group, uint16_t *products);

bool vcg_mover_init(vcg_mover *mover, const vcg_group *group);
void vcg_mover_free(vcg_mover *mover);

/* Sets in `image` the bit of each vector of the moved flat. */
void vcg_move(vcg_mover *mover, const uint32_t *vectors, size_t size, uint64_t *image);

#endif
