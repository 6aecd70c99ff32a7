/* Hyperplanes that keep a margin from every point: one labelling, or a search over all of them.
 * docs/algorithms/margin.md has the method and its proofs. */
#ifndef VCG_MARGIN_H
#define VCG_MARGIN_H

#include <stddef.h>
#include <stdint.h>

#include "base/backend.h"
#include "base/control.h"

typedef struct vcg_margin_problem vcg_margin_problem;

struct vcg_margin_problem {
    /* size × width, with width a multiple of 4 and zeros after `dim`. No row is longer than 1/2. */
    const double *points;
    size_t size, dim, width;
    bool bias;
    /* A labelling counts if these points give it a margin above the first, and does not if they
     * give it none above the second, which is at most 1. */
    double accept_above, refute_below;
    /* Whether the points with a nonzero sign can have these labels: 1, 0, or −1 on an error. It is
     * asked where floating point proves nothing. */
    int (*decide)(const vcg_margin_problem *problem, const double *signs);
    /* Takes a labelling that counts, and returns 0, or −1 on an error. It may be NULL. */
    int (*visit)(const vcg_margin_problem *problem, const double *signs);
    void *context;
};

/* The widest margin as far as floating point gets. Nothing about it is proved. */
typedef struct {
    double *weights; /* width */
    int64_t *rows;   /* the support, with room for dim + 2 */
    double *multipliers;
    size_t size;
} vcg_widest;

/* Signs are 1 or −1, and 0 for a point whose label is left open. */
typedef struct {
    vcg_status (*widest)(const vcg_margin_problem *, const int8_t *signs, vcg_widest *, vcg_stop *);
    /* Whether each of `count` rows of signs, none open, is a labelling. */
    vcg_status (*decide)(const vcg_margin_problem *, const int8_t *signs, size_t count,
                         uint8_t *verdicts, vcg_stop *);
    /* Counts and visits the labellings that have these signs. */
    vcg_status (*count)(const vcg_margin_problem *, const int8_t *signs, uint64_t *count,
                        vcg_stop *);
    /* Visits ever cheaper labellings, below `cost` and at last the cheapest. A point costs the size
     * of its gain if it does not get that gain's sign. */
    vcg_status (*cheapest)(const vcg_margin_problem *, const int64_t *gains, int64_t cost,
                           vcg_stop *);
    /* For each of `count` random paths, log₂ of unbiased estimates of the labellings that have
     * these signs, and of the steps that counting them takes. */
    vcg_status (*sample)(const vcg_margin_problem *, const int8_t *signs, uint64_t seed,
                         size_t count, double *bits, double *step_bits, vcg_stop *);
} vcg_margin_kernels;

VCG_DECLARE(const vcg_margin_kernels, vcg_margin);

static inline const vcg_margin_kernels *vcg_margin_for(vcg_backend backend) {
    /* Sums go by fours, which AVX-512 cannot fill. */
#if VCG_HAS_AVX2
    return backend ? &vcg_margin_avx2 : &vcg_margin_plain;
#else
    return VCG_SELECT(vcg_margin, backend);
#endif
}

#endif
