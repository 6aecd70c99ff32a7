/* A 0/1 matrix, stored by its rows or by its columns. */
#ifndef VCG_INCIDENCE_H
#define VCG_INCIDENCE_H

#include <stddef.h>
#include <stdint.h>

/* Line i has its ones at the places members[starts[i]] … members[starts[i + 1] - 1], which
 * increase and lie below `places`. */
typedef struct {
    size_t lines, places;
    const int64_t *starts;
    const int32_t *members;
} vcg_incidence;

static inline const int32_t *vcg_line(const vcg_incidence *matrix, size_t line) {
    return matrix->members + matrix->starts[line];
}

/* The number of ones in a line. */
static inline size_t vcg_degree(const vcg_incidence *matrix, size_t line) {
    return (size_t)(matrix->starts[line + 1] - matrix->starts[line]);
}

#endif
