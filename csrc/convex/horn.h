/* The subsets of up to 63 points that are closed under implications, by Davis and Putnam's
 * splitting. Each level keeps only the implications that can still fail, so the lists shrink fast,
 * and where none is left, the open points are free. A node takes one pass over its list, and n
 * points take O(2^n) nodes at worst. */
#ifndef VCG_CONVEX_HORN_H
#define VCG_CONVEX_HORN_H

#include <stddef.h>
#include <stdint.h>

#include "base/control.h"

/* A set that holds the premises must hold the conclusion, which is one bit. */
typedef struct {
    uint64_t premises, conclusion;
} vcg_implication;

/* Takes the closed sets that hold `ones` and any of `free`. Returns 0, or −1 on an error. */
typedef int (*vcg_subcube_visitor)(void *context, uint64_t ones, uint64_t free);

/* Counts those that hold `ones`, any of `open` and nothing else. `visit` may be NULL. */
vcg_status vcg_closed_sets(const vcg_implication *implications, size_t count, uint64_t ones,
                           uint64_t open, vcg_subcube_visitor visit, void *context,
                           uint64_t *total, vcg_stop *stop);

#endif
