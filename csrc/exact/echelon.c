#include "exact/echelon.h"

#include <stdlib.h>

#include "exact/residue.h"

static void clear_column(uint64_t *row, const uint64_t *pivot_row, size_t column, size_t width,
                         vcg_modulus modulus) {
    uint64_t pivot = pivot_row[column], entry = row[column];
    for (size_t c = 0; c < width; c++)
        row[c] = vcg_residue_cross(pivot, row[c], entry, pivot_row[c], modulus);
}

vcg_status vcg_echelon(uint64_t *matrix, size_t height, size_t width, uint64_t prime,
                       int64_t *row_of, vcg_stop *stop) {
    vcg_modulus modulus = vcg_modulus_of(prime);
    bool *used = calloc(height + 1, sizeof *used);
    if (!used) return VCG_NO_MEMORY;
    for (size_t column = 0; column < width && !vcg_stopped(stop); column++) {
        size_t pivot = 0;
        while (pivot < height && (used[pivot] || !matrix[pivot * width + column])) pivot++;
        row_of[column] = pivot < height ? (int64_t)pivot : -1;
        if (pivot == height) continue;
        used[pivot] = true;
        for (size_t row = 0; row < height && !vcg_stopped(stop); row++)
            if (row != pivot && matrix[row * width + column]) {
                clear_column(matrix + row * width, matrix + pivot * width, column, width, modulus);
                vcg_spend(stop, 2 * width);
            }
    }
    free(used);
    return vcg_stopped(stop) ? VCG_STOPPED : VCG_OK;
}
