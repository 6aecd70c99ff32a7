/* Floating-point filters that prove a margin wide enough, or too narrow, from any plane at all.
 *
 * With u = 2^-53, a sum of k products is off by less than (k + 1)·u times the sum of their sizes.
 * Each bound takes twice that, which also covers its own rounding. Points are shorter than 1/2, and
 * the tests are far above underflow. Not a number fails them. */
#ifndef VCG_MARGIN_PROOFS_H
#define VCG_MARGIN_PROOFS_H

#include "margin/solver.h"

VCG_LANES_BEGIN

/* Whether every labelled point has sign·(w·x + b) > accept_above·|w|. */
static inline bool proves_wide(const solver *s, const plane *p) {
    double rounding = 0x1p-52 * (double)(s->problem->dim + 4);
    double shortfall = p->shortfall > p->tolerance ? p->shortfall : p->tolerance;
    double least = 1 - shortfall - rounding * (2 + p->length + fabs(p->bias));
    return least > s->problem->accept_above * p->length * (1 + rounding);
}

/* For multipliers α ≥ 0 and a plane with |w| = 1 and margin m, m·Σα ≤ w·Σα·s·x + b·Σα·s. If both
 * labels occur then |b| < 1, and otherwise |Σα·s| = Σα, which fails the test. */
VCG_SPECIALISED bool proves_too_narrow(solver *s, const plane *p, size_t row, double multiplier,
                                       size_t width) {
    double *sum = s->sum, total = multiplier, imbalance = multiplier * s->signs[row];
    for (size_t j = 0; j < width; j++) sum[j] = imbalance * point(s, (int64_t)row)[j];
    for (size_t i = 0; i < p->size; i++) {
        double each = p->multipliers[i] > 0 ? p->multipliers[i] : 0;
        total += each;
        imbalance += each * s->signs[p->rows[i]];
        add_multiple(sum, each * s->signs[p->rows[i]], point(s, p->rows[i]), width);
    }
    double rounding = 0x1p-52 * (double)(p->size + width + 4);
    double reach = sqrt(dot(sum, sum, width)) + (s->problem->bias ? fabs(imbalance) : 0);
    reach = reach * (1 + rounding) + total * 0x1p-51 * (double)(p->size + 2);
    return multiplier >= 0 && total > 0x1p-100 && total < 0x1p450 &&
           reach < s->problem->refute_below * total * (1 - rounding);
}

VCG_LANES_END

#endif
