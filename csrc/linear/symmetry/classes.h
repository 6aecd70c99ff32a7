/* Parallel classes of vectors modulo a prime, by batch inversion and hashing: one inversion in all,
 * and O(1) expected steps an entry. */
#ifndef VCG_SYMMETRY_CLASSES_H
#define VCG_SYMMETRY_CLASSES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "exact/residue.h"

typedef struct {
    size_t count;     /* of classes, numbered in order of appearance */
    uint32_t *labels; /* each vector's class */
    uint32_t *firsts; /* each class's first vector */
    uint32_t *slots;
    uint64_t *products;
} vcg_classes;

bool vcg_classes_init(vcg_classes *classes, size_t most_vectors);
void vcg_classes_free(vcg_classes *classes);

/* Scales the vectors so that parallel ones are equal, and labels them. Returns false if one is
 * zero or, with `confirm`, if the labels differ from those of the call before. */
bool vcg_classify(vcg_classes *classes, uint64_t *vectors, size_t count, size_t dim,
                  vcg_modulus modulus, bool confirm);

#endif
