#include "convex/polygons.h"

enum { EDGES_BETWEEN_POLLS = 4096 };

static bool stops_at(size_t edge, size_t width, vcg_stop *stop) {
    if (edge % EDGES_BETWEEN_POLLS) return false;
    vcg_spend(stop, EDGES_BETWEEN_POLLS * (2 + width / 2));
    return vcg_stopped(stop);
}

vcg_status vcg_count_walks(const int32_t *edges, size_t count, int32_t prime, int32_t *table,
                           size_t width, vcg_stop *stop) {
    for (size_t e = 0; e < count; e++) {
        if (stops_at(e + 1, width, stop)) return VCG_STOPPED;
        const int32_t *restrict from = table + (size_t)edges[2 * e] * width;
        int32_t *restrict to = table + (size_t)edges[2 * e + 1] * width;
        for (size_t k = 0; k < width; k++) {
            int32_t sum = to[k] + from[k] - prime;
            to[k] = sum + (sum < 0 ? prime : 0);
        }
    }
    return VCG_OK;
}

vcg_status vcg_heaviest_walks(const int32_t *edges, const double *weights, size_t count,
                              double *table, size_t width, vcg_stop *stop) {
    for (size_t e = 0; e < count; e++) {
        if (stops_at(e + 1, width, stop)) return VCG_STOPPED;
        const double *restrict from = table + (size_t)edges[2 * e] * width, weight = weights[e];
        double *restrict to = table + (size_t)edges[2 * e + 1] * width;
        for (size_t k = 0; k < width; k++)
            to[k] = from[k] + weight > to[k] ? from[k] + weight : to[k];
    }
    return VCG_OK;
}

vcg_status vcg_gains_below(const int32_t *slopes, const double *gains, size_t size, double *below,
                           vcg_stop *stop) {
    for (size_t u = 0; u < size; u++) {
        const int32_t *from = slopes + u * size;
        vcg_spend(stop, (size - u) * (size - u));
        if (vcg_stopped(stop)) return VCG_STOPPED;
        for (size_t v = u + 1; v < size; v++) {
            double under = 0, on = 0;
            for (size_t p = u + 1; p < v; p++) {
                under += (from[p] < from[v]) * gains[p];
                on += (from[p] == from[v]) * gains[p];
            }
            below[u * size + v] = under;
            below[v * size + u] = under + on;
        }
    }
    return VCG_OK;
}
