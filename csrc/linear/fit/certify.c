#include "linear/fit/certify.h"

#include <math.h>
#include <string.h>

#include "base/dot.h"

/* A sum of `terms` products x·entry is off by less than this times Σ|x|: 2^-52 for the entries,
 * and 2^-53 for each rounding. The rest is room for the rounding of the bounds themselves. */
static double sum_error(size_t terms) { return (double)(terms + 4) * 0x1p-52; }

static double norm(const double *vector, size_t length) {
    double sum = 0;
    for (size_t i = 0; i < length; i++) sum += fabs(vector[i]);
    return sum;
}

bool vcg_surely_positive(const double *rows, size_t width, const int64_t *chosen, size_t size,
                         const double *weights) {
    double error = sum_error(width) * norm(weights, width) + 0x1p-1000;
    for (size_t i = 0; i < size; i++)
        if (!(vcg_dot(rows + (size_t)chosen[i] * width, weights, width) > error)) return false;
    return true;
}

/* Gauss-Jordan elimination, which turns (M | I) into (I | R). */
static bool invert(double *tableau, size_t order) {
    size_t stride = 2 * order;
    for (size_t j = 0; j < order; j++) {
        double *row = tableau + j * stride, *largest = row;
        for (size_t i = j + 1; i < order; i++)
            if (fabs(tableau[i * stride + j]) > fabs(largest[j])) largest = tableau + i * stride;
        if (!(fabs(largest[j]) > 0x1p-52)) return false;
        double scale = 1 / largest[j];
        for (size_t k = j; k < stride; k++) {
            double entry = largest[k] * scale;
            largest[k] = row[k];
            row[k] = entry;
        }
        for (size_t i = 0; i < order; i++) {
            double *other = tableau + i * stride + j;
            if (i != j) vcg_add_multiple(other, -*other, row + j, stride - j);
        }
    }
    return true;
}

/* Let M have the true columns (row, 1), and let R be a matrix with ‖I − RM‖∞ ≤ α < ¼. Then M is
 * invertible, and the solution of Mλ = (0, 1) is (RM)⁻¹x, where x is the last column of R. So
 * ‖λ − x‖∞ ≤ α/(1 − α)·‖x‖∞, and λ is positive if min x > 2α·max x. */
bool vcg_surely_dependent(const double *rows, size_t width, const int64_t *chosen,
                          double *scratch) {
    size_t order = width + 1, stride = 2 * order;
    double *columns = scratch, *tableau = scratch + order * order;
    for (size_t j = 0; j < order; j++) {
        memcpy(columns + j * order, rows + (size_t)chosen[j] * width, width * sizeof *rows);
        columns[j * order + width] = 1;
        for (size_t i = 0; i < order; i++) {
            tableau[i * stride + j] = columns[j * order + i];
            tableau[i * stride + order + j] = i == j;
        }
    }
    if (!invert(tableau, order)) return false;
    double alpha = 0, least = INFINITY, most = 0;
    for (size_t i = 0; i < order; i++) {
        const double *inverse = tableau + i * stride + order;
        double sum = (double)order * sum_error(order) * norm(inverse, order);
        for (size_t j = 0; j < order; j++)
            sum += fabs((i == j) - vcg_dot(inverse, columns + j * order, order));
        if (!(sum < 0.25)) return false;
        if (sum > alpha) alpha = sum;
        if (inverse[width] < least) least = inverse[width];
        if (inverse[width] > most) most = inverse[width];
    }
    return least > 2 * alpha * most;
}
