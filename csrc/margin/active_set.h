/* Goldfarb and Idnani's dual active-set method for the least |w| with s·(w·x + b) ≥ 1, whose margin
 * is 1 / |w|. A violated point joins the support, and others leave as their multipliers reach 0.
 * Greville's formulas update the support's barycentric coordinates in O(support·width) steps.
 *
 * The method only proposes; proofs.h decides. Sums have one order on every back end. */
#ifndef VCG_MARGIN_ACTIVE_SET_H
#define VCG_MARGIN_ACTIVE_SET_H

#include "base/compiler.h"
#include "base/lanes.h"
#include "margin/proofs.h"
#include "margin/solver.h"

VCG_LANES_BEGIN

typedef enum { HOLDS, REFUTED, BROKE_DOWN } outcome;

/* A squared distance from the support's span that rounding errors cannot tell from zero. */
#define NEGLIGIBLE 1e-30

/* Evaluates the plane at all points, and returns the worst violated one, or `size`. */
VCG_SPECIALISED size_t price(solver *s, plane *p, bool careful, size_t width) {
    const size_t dim = width == 4 ? 4 : s->problem->dim, padded = s->padded;
    const double *restrict block = s->blocks, *restrict w = p->weights, *restrict signs = s->signs;
    double *restrict values = p->values, *restrict shortfalls = s->shortfalls;
    lanes worst = lanes_all(0), bias = lanes_all(p->bias);
    for (size_t i = 0; i < padded; i += BLOCK, block += BLOCK * width) {
        lanes sums[BLOCK / LANES];
        for (int k = 0; k < BLOCK / LANES; k++) sums[k] = bias;
        for (size_t j = 0; j < dim; j++)
            for (int k = 0; k < BLOCK / LANES; k++) {
                lanes column = lanes_load(block + BLOCK * j + LANES * k);
                sums[k] = lanes_add(sums[k], lanes_mul(column, lanes_all(w[j])));
            }
        for (int k = 0; k < BLOCK / LANES; k++) {
            lanes sign = lanes_load(signs + i + LANES * k);
            lanes_store(values + i + LANES * k, sums[k]);
            sums[k] = lanes_mul(sign, lanes_sub(sign, sums[k]));
            lanes_store(shortfalls + i + LANES * k, sums[k]);
        }
        for (int k = 1; k < BLOCK / LANES; k++) sums[0] = lanes_max(sums[0], sums[k]);
        worst = lanes_max(worst, sums[0]);
    }
    s->steps += 20 + padded * (dim + 2) / 4;
    p->length = sqrt(dot(w, w, width));
    p->tolerance = careful ? 0x1p-48 * (8 + p->length) : 0x1p-40 * (1024 + p->length);
    p->shortfall = lanes_greatest(worst);
    if (!(p->shortfall > p->tolerance)) return s->problem->size;
    for (size_t i = 0;; i += 64) {
        uint64_t found = 0;
        for (size_t k = 0; k < 64 && i + k < padded; k += LANES) {
            lane_mask equal = lanes_equal(lanes_load(shortfalls + i + k), lanes_all(p->shortfall));
            found |= (uint64_t)mask_bits(equal) << k;
        }
        if (found) return i + (size_t)vcg_lowest_bit(found);
        if (i + 64 >= padded) return s->problem->size; /* Not a number. */
    }
}

/* Splits x into a combination of the support, with the coefficients `shares`, and the `rest`. */
VCG_SPECIALISED void project(solver *s, const plane *p, const double *x, bool careful,
                             size_t width) {
    double *restrict rest = s->rest, *restrict shares = s->shares, sum = 0;
    for (size_t i = 0; i < p->size; i++)
        sum += shares[i] = dot(p->gradients + i * width, x, width) + p->offsets[i];
    memcpy(rest, x, width * sizeof *rest);
    for (size_t i = 0; i < p->size; i++)
        add_multiple(rest, -shares[i], point(s, p->rows[i]), width);
    if (!careful) return;
    /* A second pass restores what cancellation cost the first. */
    for (size_t i = 0; i < p->size; i++)
        s->spare[i] = dot(p->gradients + i * width, rest, width) + p->offsets[i] * (1 - sum);
    for (size_t i = 0; i < p->size; i++) {
        shares[i] += s->spare[i];
        add_multiple(rest, -s->spare[i], point(s, p->rows[i]), width);
    }
}

VCG_SPECIALISED void drop(plane *p, size_t place, size_t width) {
    double *leaving = p->gradients + place * width, scale = -1 / dot(leaving, leaving, width);
    for (size_t i = 0; i < p->size; i++) {
        if (i == place) continue;
        double factor = scale * dot(p->gradients + i * width, leaving, width);
        add_multiple(p->gradients + i * width, factor, leaving, width);
        p->offsets[i] += factor * p->offsets[place];
    }
    size_t last = --p->size;
    memmove(leaving, p->gradients + last * width, width * sizeof *leaving);
    p->offsets[place] = p->offsets[last];
    p->multipliers[place] = p->multipliers[last];
    p->rows[place] = p->rows[last];
}

/* Adds the row that `project` saw last. `level` is the rest's product with the support. */
VCG_SPECIALISED void join(solver *s, plane *p, size_t row, double multiplier, double inverse,
                          double level, size_t width) {
    double *gradient = p->gradients + p->size * width, offset = -level * inverse;
    for (size_t j = 0; j < width; j++) gradient[j] = s->rest[j] * inverse;
    for (size_t i = 0; i < p->size; i++) {
        add_multiple(p->gradients + i * width, -s->shares[i], gradient, width);
        p->offsets[i] -= s->shares[i] * offset;
    }
    p->offsets[p->size] = offset;
    p->multipliers[p->size] = multiplier;
    p->rows[p->size++] = (int64_t)row;
}

/* Raises the multiplier of a violated row until the plane meets its constraint. */
VCG_SPECIALISED outcome enter(solver *s, plane *p, size_t row, bool careful, size_t width) {
    const vcg_margin_problem *problem = s->problem;
    const double *x = point(s, (int64_t)row), sign = s->signs[row];
    if (problem->bias && !p->size) {
        memset(s->rest, 0, width * sizeof *s->rest);
        join(s, p, row, 0, 1, -1, width);
        p->bias = sign;
        return HOLDS;
    }
    for (double multiplier = 0;;) {
        s->steps += 30 + (careful ? 3 : 1) * p->size * (width + 4);
        project(s, p, x, careful, width);
        if (p->size == problem->dim + problem->bias) memset(s->rest, 0, width * sizeof *s->rest);
        double distance = dot(s->rest, s->rest, width), inverse = 1 / (distance + 1e-100);
        double level = problem->bias ? dot(s->rest, point(s, p->rows[0]), width) : 0;
        double step = (1 - sign * (dot(p->weights, x, width) + p->bias)) * inverse;
        size_t blocking = p->size;
        for (size_t i = 0; i < p->size; i++) {
            double fall = s->spare[i] = sign * s->signs[p->rows[i]] * s->shares[i];
            double reach = fall > 0 ? p->multipliers[i] / fall : INFINITY;
            blocking = reach < step ? i : blocking;
            step = reach < step ? reach : step;
        }
        double total = multiplier += step;
        for (size_t i = 0; i < p->size; i++) total += p->multipliers[i] -= step * s->spare[i];
        add_multiple(p->weights, step * sign, s->rest, width);
        p->bias -= step * sign * level;
        double least = problem->refute_below * total;
        if (dot(p->weights, p->weights, width) < least * least &&
            proves_too_narrow(s, p, row, multiplier, width))
            return REFUTED;
        if (blocking == p->size) {
            if (!(distance > NEGLIGIBLE)) {
                keep_for_proposal(p, row, multiplier);
                return BROKE_DOWN;
            }
            join(s, p, row, multiplier, inverse, level, width);
            return HOLDS;
        }
        if (problem->bias && p->size == 1) return BROKE_DOWN;
        drop(p, blocking, width);
    }
}

/* One step of iterative refinement: w meets the support's constraints, and is their combination. */
VCG_SPECIALISED void polish(solver *s, plane *p, size_t width) {
    double imbalance = 0, *restrict rest = s->rest;
    for (size_t i = 0; i < p->size; i++)
        s->spare[i] = s->signs[p->rows[i]] - dot(p->weights, point(s, p->rows[i]), width) - p->bias;
    for (size_t i = 0; i < p->size; i++) {
        add_multiple(p->weights, s->spare[i], p->gradients + i * width, width);
        p->bias += s->spare[i] * p->offsets[i];
    }
    memcpy(rest, p->weights, width * sizeof *rest);
    for (size_t i = 0; i < p->size; i++) {
        double signed_multiplier = s->signs[p->rows[i]] * p->multipliers[i];
        add_multiple(rest, -signed_multiplier, point(s, p->rows[i]), width);
        imbalance += signed_multiplier;
    }
    for (size_t i = 0; i < p->size; i++) {
        double change = dot(p->gradients + i * width, rest, width) - p->offsets[i] * imbalance;
        p->multipliers[i] = fmax(p->multipliers[i] + s->signs[p->rows[i]] * change, 0);
    }
}

/* Makes the plane meet all constraints, starting with `row` unless that is `size`. If `any` plane
 * with the margin will do, it ends at the first that is proved to have it. */
VCG_SPECIALISED outcome restore(solver *s, plane *p, size_t row, bool careful, bool any,
                                size_t width) {
    const size_t size = s->problem->size;
    bool polished = !careful;
    for (size_t round = 0; round < 20 * s->room + 200; round++) {
        if (row < size) {
            outcome result = enter(s, p, row, careful, width);
            if (result != HOLDS) return result;
            polished = !careful;
        }
        if (careful && (row == size || round % 8 == 7)) polish(s, p, width), polished = true;
        row = price(s, p, careful, width);
        if (row == size && polished) return p->tolerance < 0.25 ? HOLDS : BROKE_DOWN;
        if (any && proves_wide(s, p)) return HOLDS;
        if (careful && should_stop(s)) break;
    }
    return BROKE_DOWN;
}

static outcome restore_afresh(solver *s, plane *p, bool any) {
    clear(s, p);
    return restore(s, p, s->problem->size, true, any, s->problem->width);
}

/* Whether the labels so far may have the margin, now that `row` has one too. A "no" is proved. */
VCG_SPECIALISED bool admits(solver *s, plane *p, size_t row, size_t width) {
    outcome result = restore(s, p, row, false, false, width);
    if (result == BROKE_DOWN) result = restore_afresh(s, p, false);
    if (result != BROKE_DOWN) return result == HOLDS;
    clear(s, p);
    return decided_exactly(s);
}

VCG_LANES_END

#endif
