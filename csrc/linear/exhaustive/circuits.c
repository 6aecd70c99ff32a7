#include "linear/exhaustive/circuits.h"

#include <stdlib.h>

typedef struct {
    size_t of[VCG_MOST_ROWS + 1][VCG_MOST_ROWS + 2];
} binomials;

static binomials pascal(void) {
    binomials table = {{{1}}};
    for (size_t n = 1; n <= VCG_MOST_ROWS; n++)
        for (size_t k = 0; k <= n; k++)
            table.of[n][k] = table.of[n - 1][k] + (k ? table.of[n - 1][k - 1] : 0);
    return table;
}

typedef struct {
    binomials choose;
    size_t width, first, end;
    int8_t *signs;
    vcg_limb *scratch;
    vcg_stop *stop;
} expansion;

static void swap_columns(vcg_limb *rows, size_t size, size_t order, size_t column, size_t width) {
    for (vcg_limb *row = rows; row < rows + size * order * width; row += order * width)
        for (size_t i = 0; i < width; i++) {
            vcg_limb last = row[(order - 1) * width + i];
            row[(order - 1) * width + i] = row[column * width + i];
            row[column * width + i] = last;
        }
}

/* The minors that `order` more of these reduced rows complete, numbered from `base`. The next
 * level's memory follows the rows. */
static void expand(const expansion *e, vcg_limb *rows, size_t size, size_t order, size_t base,
                   int parity, const vcg_limb *last_pivot) {
    size_t width = e->width, stride = order * width;
    if (order == 1) {
        for (size_t i = 0; i < size; i++)
            if (base + i >= e->first && base + i < e->end)
                e->signs[base + i - e->first] =
                    (int8_t)(parity * vcg_wide_sign(rows + i * width, width));
        return;
    }
    vcg_limb *inverse = rows + size * stride, *reduced = inverse + 2 * width;
    vcg_divisor divisor = vcg_wide_divisor(last_pivot, width, inverse, e->scratch);
    for (size_t top = order - 1; top < size && !vcg_stopped(e->stop); top++) {
        size_t start = base + e->choose.of[top][order];
        if (start >= e->end || base + e->choose.of[top + 1][order] <= e->first) continue;
        vcg_limb *pivot_row = rows + top * stride, *pivot = pivot_row + stride - width;
        size_t column = order;
        while (column && !vcg_wide_sign(pivot_row + (column - 1) * width, width)) column--;
        if (!column) continue;
        if (column < order) {
            swap_columns(rows, size, order, column - 1, width);
            parity = -parity;
        }
        for (size_t i = 0; i < top && !vcg_stopped(e->stop); i++) {
            vcg_limb *row = rows + i * stride;
            vcg_wide_eliminate(reduced + i * (stride - width), pivot, row, row + stride - width,
                               pivot_row, order - 1, &divisor, e->scratch);
        }
        expand(e, reduced, top, order - 1, start, parity, pivot);
    }
}

vcg_status vcg_minor_signs(const vcg_limb *vectors, size_t size, size_t rank, size_t width,
                           size_t first, size_t end, int8_t *signs, vcg_stop *stop) {
    size_t levels = rank * (size * rank + 2) * width;
    vcg_limb *one = calloc(width + vcg_wide_scratch(width) + levels, sizeof *one);
    if (!one) return VCG_NO_MEMORY;
    one[0] = 1;
    expansion e = {pascal(), width, first, end, signs, one + width, stop};
    vcg_limb *rows = e.scratch + vcg_wide_scratch(width);
    memcpy(rows, vectors, size * rank * width * sizeof *rows);
    expand(&e, rows, size, rank, 0, 1, one);
    free(one);
    return vcg_stopped(stop) ? VCG_STOPPED : VCG_OK;
}

vcg_status vcg_circuits(const int8_t *signs, size_t size, size_t rank, vcg_circuit *circuits,
                        size_t *count, vcg_stop *stop) {
    binomials choose = pascal();
    size_t rows[VCG_MOST_ROWS + 2];
    for (size_t i = 0; i <= rank; i++) rows[i] = i;
    rows[rank + 1] = SIZE_MAX;
    *count = 0;
    while (rows[rank] < size) {
        if (vcg_stopped(stop)) return VCG_STOPPED;
        vcg_circuit circuit = {0, 0};
        size_t number = 0;
        for (size_t i = 1; i <= rank; i++) number += choose.of[rows[i]][i];
        for (size_t i = 0; i <= rank; i++) {
            /* `number` is that of the subset without its i-th row. */
            if (i) number += choose.of[rows[i - 1]][i] - choose.of[rows[i]][i];
            int coefficient = i % 2 ? -signs[number] : signs[number];
            circuit.plus |= (uint32_t)(coefficient > 0) << rows[i];
            circuit.minus |= (uint32_t)(coefficient < 0) << rows[i];
        }
        if (circuit.plus | circuit.minus) circuits[(*count)++] = circuit;
        size_t i = 0;
        for (; rows[i] + 1 == rows[i + 1]; i++) rows[i] = i;
        rows[i]++;
    }
    return VCG_OK;
}
