/* Gram–Schmidt on the monomials of a few points, in rows·width² steps. */
#include <math.h>
#include <string.h>

#include "rounding/noise.h"

typedef double column[VCG_SURVEY_ROWS];

static double dot(const double *a, const double *b, int size) {
    double even = 0, odd = size & 1 ? a[size - 1] * b[size - 1] : 0;
    for (int i = 0; i + 1 < size; i += 2) even += a[i] * b[i], odd += a[i + 1] * b[i + 1];
    return even + odd;
}

/* Keeps what basis[rank] adds to the earlier ones, if that is longer than `least`. */
static bool extends(column *basis, int rank, int size, double least) {
    double *next = basis[rank];
    for (int k = 0; k < rank; k++) {
        double share = dot(next, basis[k], size);
        for (int i = 0; i < size; i++) next[i] -= share * basis[k][i];
    }
    double length = sqrt(dot(next, next, size));
    for (int i = 0; i < size && length > least; i++) next[i] /= length;
    return length > least;
}

static bool repeats_a_column(const vcg_screen *table, int j) {
    for (int earlier = 0; earlier < j; earlier++) {
        const double *row = table->cells;
        int i = 0;
        for (; i < table->rows && row[j] == row[earlier]; i++) row += table->dim;
        if (i == table->rows) return true;
    }
    return false;
}

bool vcg_clearly_full_rank(const vcg_screen *table) {
    int size = table->rows, dim = table->dim, rank = 0;
    column x[VCG_SCREEN_WIDTH + 1], basis[VCG_SCREEN_WIDTH + 1], squares = {0};
    double error = 0, widest = 0;
    for (int i = 0; i < size; i++) x[0][i] = 1;
    for (int j = 0; j < dim; j++) {
        double origin = table->affine ? table->cells[j] : 0, spread = 0, *values = x[j + 1];
        for (int i = 0; i < size; i++) {
            values[i] = table->cells[i * dim + j] - origin;
            squares[i] += values[i] * values[i];
            if (fabs(values[i]) > spread) spread = fabs(values[i]);
        }
        if (!spread) continue;
        for (int i = 0; i < size; i++) values[i] /= spread;
        widest = fmax(widest, spread);
        if (!table->exact[j]) error = fmax(error, table->epsilon * (1 + fabs(origin) / spread));
    }
    /* Without pivoting an error grows, so the margin is half of the digits. */
    double least = sqrt(fmax(error, 0x1p-44) * size);
    if (table->degree > 1) {
        const int *factor = table->factors;
        for (int k = 0; k < table->monomials && rank < size; k++) {
            memcpy(basis[rank], x[*factor++], sizeof(column));
            for (int power = 1; power < table->degree; power++, factor++)
                for (int i = 0; i < size; i++) basis[rank][i] *= x[*factor][i];
            if (!extends(basis, rank++, size, least)) return false;
        }
        return true;
    }
    memcpy(basis[0], x[0], sizeof(column));
    rank = table->affine && extends(basis, 0, size, 0);
    /* Exact columns go first, so that a dependence among them alone is known to be exact. */
    bool doubtful = false;
    for (int exact = 2; exact--;)
        for (int j = 0; j < dim && rank < size; j++) {
            if (table->exact[j] != exact) continue;
            memcpy(basis[rank], x[j + 1], sizeof(column));
            bool constant = !dot(basis[rank], basis[rank], size);
            if (extends(basis, rank, size, least))
                rank++;
            else if (!exact && !constant && !repeats_a_column(table, j))
                doubtful = true;
        }
    if (rank == size || !table->sphere) return rank == size || !doubtful;
    for (int i = 0; i < size; i++) basis[rank][i] = squares[i] / widest / widest;
    return !doubtful && extends(basis, rank, size, least);
}
