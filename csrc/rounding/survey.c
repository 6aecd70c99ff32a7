/* Whether a sample of a column lies near short decimals, or near a grid that continued fractions
 * find. A random value is within t of a grid of step h with chance 2t/h, so each value that is
 * gives log2(h/2t) bits of evidence. */
#include <math.h>
#include <stdint.h>

#include "rounding/noise.h"

#define EVIDENCE_BITS 26
#define MOST_EXACT_STEPS 0x1p20
/* Standardising or summing magnifies errors. Only float64 has the digits to allow for that. */
#define WIDE_TOLERANCE 0x1p-42

static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
enum { MOST_PLACES = 22 };

/* For sizes below 2^51. It spares a call of the library on plain x86-64. */
static inline double nearest(double x) { return x + 0x1.8p52 - 0x1.8p52; }

static int sort_distinct(double *values, int size) {
    int kept = 0;
    for (int i = 0; i < size; i++) {
        double value = values[i];
        int place = 0;
        for (int j = 0; j < kept; j++) place += values[j] < value;
        if (place < kept && values[place] == value) continue;
        for (int j = kept++; j > place; j--) values[j] = values[j - 1];
        values[place] = value;
    }
    return kept;
}

/* The most decimal places at which the largest value stays below `limit`. */
static int most_places(double largest, double limit) {
    int places = 0;
    while (places < MOST_PLACES && largest * POWERS[places + 1] < limit) places++;
    return places;
}

static bool all_decimals(const double *values, int size, int places, bool single) {
    for (int i = 0; i < size; i++) {
        double restored = rint(values[i] * POWERS[places]) / POWERS[places];
        if ((single ? (float)restored : restored) != values[i]) return false;
    }
    return true;
}

/* Whether they are binary fractions with several bits to spare even in float32. */
static bool all_fractions(const double *values, int size, double largest) {
    if (largest < 0x1p-900) return false;
    double scale = ldexp(1, 15 - ilogb(largest));
    for (int i = 0; i < size; i++)
        if (nearest(values[i] * scale) != values[i] * scale) return false;
    return true;
}

/* The steps of the coarsest grid that holds the binary values exactly, or infinity if many. */
static double exact_steps(const double *values, int size, double largest) {
    double scale = ldexp(1, 60 - ilogb(largest));
    int64_t first = (int64_t)(values[0] * scale), step = 0;
    int64_t span = (int64_t)(values[size - 1] * scale) - first;
    for (int i = size; i--;) {
        int64_t whole = (int64_t)(values[i] * scale);
        if ((double)whole != values[i] * scale) return INFINITY;
        for (int64_t other = whole - first, rest; other; step = other, other = rest)
            rest = step % other;
        if (step <= span >> 45) return INFINITY;
    }
    return (double)(span / step);
}

/* The fewest places that explain most of the values say whether some are off their decimals. */
static vcg_column_kind near_decimals(const double *values, int size, double largest,
                                     double tolerance, bool single) {
    vcg_column_kind kind = VCG_COLUMN_PLAIN;
    if (largest >= 0x1p51) return kind;
    for (int places = most_places(largest, largest / tolerance / 4); places > 0; places--) {
        double power = POWERS[places], reach = tolerance * power, previous = NAN;
        int misses = 0, inexact = 0;
        bool off = false;
        for (int i = 0; i < size && 2 * misses <= size; i++) {
            double whole = nearest(values[i] * power);
            if (fabs(values[i] * power - whole) > reach) {
                misses++;
                continue;
            }
            /* Values that crowd at one decimal, as heavy tails do at 0, are no evidence. */
            inexact += whole && whole != previous && fma(values[i], power, -whole);
            off |= (single ? (float)(whole / power) : whole / power) != values[i];
            previous = whole;
        }
        if (2 * misses > size) break; /* Coarser decimals are among these. */
        double choices = fmin(misses * log2(size), size);
        if (inexact > 1 && -inexact * log2(2 * reach) > EVIDENCE_BITS + choices)
            kind = off ? VCG_COLUMN_DECIMALS : VCG_COLUMN_MISREAD;
    }
    return kind;
}

/* The first denominator q of a convergent of x that has q·x within q·error of a whole number. */
static double denominator(double x, double error) {
    double q = 1, previous_q = 0, rest = x - floor(x), previous_rest = 1;
    while (rest > q * error && q * error < 1) {
        double quotient = floor(previous_rest / rest);
        double next_q = previous_q + quotient * q, next_rest = fma(-quotient, rest, previous_rest);
        previous_q = q, q = next_q, previous_rest = rest, rest = fabs(next_rest);
    }
    return q;
}

/* The steps of a grid through the two ends that every value is near, or 0 if there is none. */
static double grid_steps(const double *values, int size, double tolerance) {
    double span = values[size - 1] - values[0], error = 2 * tolerance / span, steps = 1;
    if (error > 0.125) return 0;
    for (int i = 1; i + 1 < size; i++) {
        double place = (values[i] - values[0]) / span * steps;
        if (fabs(place - nearest(place)) > error * steps)
            steps *= denominator(place, error * steps);
        if (error * steps > 0.125) return 0;
    }
    int levels = 0;
    double previous = 0;
    for (int i = 1; i + 1 < size; i++) {
        double level = nearest((values[i] - values[0]) / span * steps);
        levels += level != previous && level != steps;
        previous = level;
    }
    /* Any grid of up to this many steps would have been accepted. */
    return -levels * log2(2 * error * steps) > EVIDENCE_BITS + log2(steps) ? steps : 0;
}

vcg_column_survey vcg_survey_column(double *values, int size, size_t columns, bool single,
                                    bool decimal) {
    vcg_column_survey found = {VCG_COLUMN_EXACT, 0, vcg_epsilon_of(values, (size_t)size), 0};
    for (int i = 0; i < size; i++)
        if (fabs(values[i]) > found.largest) found.largest = fabs(values[i]);
    double largest = found.largest, tolerance = found.epsilon * largest;
    if (largest < 0x1p53 && all_decimals(values, size, 0, false)) return found;
    if (largest < 0x1p30 && all_fractions(values, size, largest)) return found;
    if (decimal && all_decimals(values, size, most_places(largest, single ? 1e6 : 1e12), single))
        return found;

    found.kind = VCG_COLUMN_PLAIN;
    size = sort_distinct(values, size);
    if (size < 2 || largest < 0x1p-900 || largest > 0x1p900) return found;
    double exact = decimal ? INFINITY : exact_steps(values, size, largest);
    /* Floats that differ by a few ulps are on a grid too, but only on that of their type. */
    double step = (values[size - 1] - values[0]) / exact;
    if (exact <= MOST_EXACT_STEPS && step > fmax(16 * tolerance, WIDE_TOLERANCE * largest))
        return found;
    bool narrow = found.epsilon == FLT_EPSILON;
    found.kind = near_decimals(values, size, largest, narrow ? tolerance : 4 * tolerance, single);
    if (found.kind != VCG_COLUMN_PLAIN) {
        if (decimal && found.kind == VCG_COLUMN_MISREAD) found.kind = VCG_COLUMN_PLAIN;
        return found;
    }
    found.steps = grid_steps(values, size, narrow ? tolerance : 2 * tolerance);
    if (!found.steps)
        found.steps = grid_steps(values, size, narrow ? 4 * tolerance : 32 * tolerance);
    if (!found.steps && !narrow) found.steps = grid_steps(values, size, WIDE_TOLERANCE * largest);
    if (found.steps && found.steps < exact)
        found.kind = VCG_COLUMN_GRID;
    else if (vcg_near_ties(values, (size_t)size, columns) == VCG_TIES_FOUND)
        found.kind = VCG_COLUMN_TIES;
    return found;
}
