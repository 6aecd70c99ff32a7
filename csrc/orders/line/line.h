/* Labellings of n distinct values on a line that change label at most `changes` times. Unless the
 * start is free, the label to the left of all values is 0, and there are Σ C(n, i) over
 * i ≤ changes. */
#ifndef VCG_LINE_H
#define VCG_LINE_H

#include <stddef.h>
#include <stdint.h>

#include "base/control.h"

/* Extends feasible labellings point by point. `ranks` is a permutation of 0 … size − 1. */
vcg_status vcg_line_extend(const int64_t *ranks, size_t size, size_t changes, bool free_start,
                           uint64_t *count, vcg_stop *stop);

/* Decides the labellings first … last − 1 of fewer than 64 values, read as binary numbers. */
uint64_t vcg_line_decide(size_t size, size_t changes, bool free_start, uint64_t first,
                         uint64_t last);

/* A resumable walk over the nonempty sets of at most `changes` cuts. */
typedef struct {
    const int64_t *members; /* the rows, sorted by value */
    const int64_t *starts;  /* where each value's rows begin in `members`, and then their end */
    size_t values, changes, width;
    size_t depth;
    int64_t *cuts; /* changes + 2 entries; the first is the value left of all cuts, or −1 */
    uint8_t *row;  /* the current labelling, `width` bytes */
} vcg_line_walk;

/* Writes up to `room` further labellings and returns their number. Before the first call, depth
 * is 1 and cuts[1] is `values`. */
size_t vcg_line_list(vcg_line_walk *walk, uint8_t *out, size_t room);

/* Pairs the turning points of a sequence that starts at a minimum, alternates, and ends at a
 * maximum. Writes size / 2 pairs of indices, each after the pairs that it encloses. */
vcg_status vcg_line_pair_turns(const int64_t *heights, size_t size, int64_t *pairs);

#endif
