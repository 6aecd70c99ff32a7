/* Branch and bound for the maximum feasible subsystem: the cheapest rows to drop so that the others
 * can all have a positive product. Dropping k takes up to about (rank + 1)^k nodes.
 *
 * An obstruction is a set of rows with a positive dependence, so one of them must go. The search
 * branches on which one goes first, and bounds by obstructions that share no cost. */
#ifndef VCG_FIT_BRANCH_H
#define VCG_FIT_BRANCH_H

#include <stddef.h>
#include <stdint.h>

#include "base/control.h"

typedef struct {
    /* Entries are at most 1 and off by at most 2^-52. Costs are positive. */
    const double *rows;
    const int64_t *costs;
    size_t count, width;
    /* As vcg_nearest. */
    vcg_status (*nearest)(const double *, size_t, size_t, double *, int64_t *, size_t *,
                          vcg_stop *);
    /* Decides exactly: replaces the rows by at most width + 1 of them that are an obstruction, or
     * by none if they hold none. It takes its own steps off `steps`. */
    vcg_status (*decide)(void *context, int64_t *rows, size_t *size);
    void *context;
    /* The cost to beat. Each time the search does, it lowers it and marks the rows that stay. */
    int64_t best;
    uint8_t *stays;
    /* What is left to spend. */
    double steps;
} vcg_dropping;

/* VCG_OK proves `best` least. VCG_UNDECIDED says that the steps did not, or would not, suffice. */
vcg_status vcg_drop_cheapest(vcg_dropping *problem, vcg_stop *stop);

#endif
