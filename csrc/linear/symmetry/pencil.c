#include "linear/symmetry/pencil.h"

#include <stdlib.h>
#include <string.h>

/* Fills logarithms[d + prime] for |d| < prime, and slopes[log dy − log dx + 2·prime]. Zero has
 * the logarithm 2·prime − 1, which puts level and upright lines beyond all other differences. */
static void tabulate(int32_t *logarithms, uint32_t *slopes, int32_t prime) {
    for (int64_t root = 2, order = 0; order != prime - 1; root++) {
        int64_t power = 1;
        for (order = 0; order == 0 || power != 1; power = power * root % prime)
            logarithms[power] = logarithms[power + prime] = (int32_t)order++;
    }
    logarithms[prime] = 2 * prime - 1;
    for (int32_t difference = -2 * prime; difference < 2 * prime; difference++) {
        int32_t slope = difference < 0 ? difference + prime - 1 : difference;
        if (slope >= prime) slope = prime - 1;
        slopes[difference + 2 * prime] = (uint32_t)(slope < 0 ? prime : slope);
    }
}

bool vcg_pencils_init(vcg_pencils *pencils, const vcg_contraction *plane) {
    const vcg_vectors *vectors = plane->vectors;
    bool small = vectors->prime_count == 1 && vectors->primes[0] < VCG_TABLE_PRIMES_BELOW;
    size_t count = vectors->count, prime = small ? vectors->primes[0] : 0;
    *pencils = (vcg_pencils){
        .plane = plane,
        .labels = calloc(count, sizeof(uint32_t)),
        .points = calloc(count, sizeof(uint32_t)),
        .weights = calloc(count, sizeof(uint32_t)),
        .lines = calloc(count + 1, sizeof(uint32_t)),
        .line_of = calloc(count, sizeof(uint32_t)),
        .loads = calloc(count + prime + 2, sizeof(uint32_t)),
        .prime = (int32_t)prime,
        .xs = calloc(count, sizeof(int32_t)),
        .ys = calloc(count, sizeof(int32_t)),
        .logarithms = calloc(2 * prime + 1, sizeof(int32_t)),
        .slopes = calloc(4 * prime + 1, sizeof(uint32_t)),
        .directions = calloc(2 * count, sizeof(uint64_t)),
    };
    bool ready = vcg_classes_init(&pencils->classes, count) && pencils->labels &&
                 pencils->points && pencils->weights && pencils->lines && pencils->loads &&
                 pencils->line_of && pencils->xs && pencils->ys &&
                 pencils->logarithms && pencils->slopes && pencils->directions;
    if (ready && small) tabulate(pencils->logarithms, pencils->slopes, pencils->prime);
    return ready;
}

void vcg_pencils_free(vcg_pencils *pencils) {
    vcg_classes_free(&pencils->classes);
    free(pencils->labels);
    free(pencils->points);
    free(pencils->weights);
    free(pencils->lines);
    free(pencils->line_of);
    free(pencils->loads);
    free(pencils->xs);
    free(pencils->ys);
    free(pencils->logarithms);
    free(pencils->slopes);
    free(pencils->directions);
}

static size_t bucket_of(const vcg_pencils *pencils, size_t label) {
    const vcg_contraction *plane = pencils->plane;
    if (pencils->prime && !vcg_image_of(plane, 0, label)[0]) return 0;
    return plane->outside_count + 1 - plane->sizes[label];
}

void vcg_pencils_order(vcg_pencils *pencils) {
    const vcg_contraction *plane = pencils->plane;
    uint32_t *starts = pencils->loads;
    size_t count = plane->classes.count, buckets = plane->outside_count + 1;
    for (size_t label = 0; label < count; label++) starts[bucket_of(pencils, label) + 1]++;
    for (size_t bucket = 1; bucket < buckets; bucket++) starts[bucket] += starts[bucket - 1];
    pencils->at_infinity = starts[1];
    for (uint32_t label = 0; label < count; label++) {
        size_t point = starts[bucket_of(pencils, label)]++;
        pencils->labels[point] = label;
        pencils->points[label] = (uint32_t)point;
        pencils->weights[point] = plane->sizes[label];
        if (!pencils->prime) continue;
        pencils->xs[point] = (int32_t)vcg_image_of(plane, 0, label)[1];
        pencils->ys[point] = (int32_t)vcg_image_of(plane, 0, label)[2];
    }
    memset(starts, 0, (buckets + 1) * sizeof *starts);
}

/* Adds a weight to a line, and lists the line if it had none. Returns the end of the list. */
static inline uint32_t *load(uint32_t *loads, uint32_t *next, uint32_t line, uint32_t weight) {
    uint32_t before = loads[line];
    loads[line] = before + weight;
    *next = line;
    return next + !before;
}

/* Loads the lines to points `from` … `to` − 1, taken relative to (x, y). */
static void load_by_slope(vcg_pencils *pencils, size_t from, size_t to, int32_t x, int32_t y) {
    const int32_t *log_dx = pencils->logarithms + pencils->prime - x, *xs = pencils->xs;
    const int32_t *log_dy = pencils->logarithms + pencils->prime - y, *ys = pencils->ys;
    const uint32_t *slopes = pencils->slopes + 2 * pencils->prime, *weights = pencils->weights;
    uint32_t *restrict loads = pencils->loads, *restrict lines = pencils->line_of;
    uint32_t *restrict next = pencils->lines_end;
    /* Apart, since a load that waits for its address would hold up the others. */
    for (size_t j = from; j < to; j++) lines[j] = slopes[log_dy[ys[j]] - log_dx[xs[j]]];
    for (size_t j = from; j < to; j++) next = load(loads, next, lines[j], weights[j]);
    pencils->lines_end = next;
}

static bool load_by_class(vcg_pencils *pencils, size_t point, size_t count) {
    const vcg_contraction *plane = pencils->plane;
    for (size_t p = 0; p < plane->vectors->prime_count; p++) {
        vcg_modulus modulus = vcg_modulus_of(plane->vectors->primes[p]);
        const uint64_t *centre = vcg_image_of(plane, p, pencils->labels[point]);
        size_t pivot = centre[0] ? 0 : centre[1] ? 1 : 2;
        size_t others[2] = {(pivot + 1) % 3, (pivot + 2) % 3};
        for (size_t j = 0; j < count; j++) {
            const uint64_t *image = vcg_image_of(plane, p, pencils->labels[j]);
            for (size_t k = 0; k < 2; k++)
                pencils->directions[2 * j + k] = vcg_residue_cross(
                    centre[pivot], image[others[k]], image[pivot], centre[others[k]], modulus);
        }
        /* The centre weighs nothing, and joins the line of another point. */
        uint64_t *directions = pencils->directions;
        if (point < count) memcpy(directions + 2 * point, directions + 2 * !point, 16);
        if (!vcg_classify(&pencils->classes, pencils->directions, count, 2, modulus, p > 0))
            return false;
    }
    for (size_t j = 0; j < count; j++)
        pencils->lines_end = load(pencils->loads, pencils->lines_end, pencils->classes.labels[j],
                                  pencils->weights[j]);
    return true;
}

bool vcg_tally_pencil(vcg_pencils *pencils, size_t point, uint32_t *tally) {
    pencils->lines_end = pencils->lines;
    if (pencils->prime) {
        load_by_slope(pencils, 0, pencils->at_infinity, 0, 0);
        load_by_slope(pencils, pencils->at_infinity, point, pencils->xs[point], pencils->ys[point]);
    } else if (!load_by_class(pencils, point, point)) {
        return false;
    }
    uint32_t *loads = pencils->loads;
    for (const uint32_t *line = pencils->lines, *end = pencils->lines_end; line < end; line++) {
        tally[loads[*line]]++;
        loads[*line] = 0;
    }
    return true;
}

/* The lines through a point at infinity are parallel, or the line at infinity. */
static void load_by_offset(vcg_pencils *pencils, size_t count, uint64_t x, uint64_t y) {
    uint64_t prime = (uint64_t)pencils->prime, reciprocal = UINT64_MAX / prime + 1;
    for (size_t j = 0; j < count; j++) {
        /* Lemire's remainder, which is exact while the number times the prime is below 2^64. */
        uint64_t cross = x * (uint64_t)pencils->ys[j] + (prime - y) * (uint64_t)pencils->xs[j];
        uint64_t offset;
        vcg_multiply(cross * reciprocal, prime, &offset);
        uint32_t line = (uint32_t)(j < pencils->at_infinity ? prime : offset);
        pencils->lines_end = load(pencils->loads, pencils->lines_end, line, pencils->weights[j]);
    }
}

bool vcg_weigh_pencil(vcg_pencils *pencils, size_t label, int64_t times, int64_t *sums) {
    size_t point = pencils->points[label], count = pencils->plane->classes.count;
    int32_t x = pencils->xs[point], y = pencils->ys[point];
    uint32_t weight = pencils->weights[point];
    pencils->weights[point] = 0;
    pencils->lines_end = pencils->lines;
    if (!pencils->prime) {
        if (!load_by_class(pencils, point, count)) return false;
    } else if (point < pencils->at_infinity) {
        load_by_offset(pencils, count, (uint64_t)x, (uint64_t)y);
    } else {
        load_by_slope(pencils, 0, pencils->at_infinity, 0, 0);
        load_by_slope(pencils, pencils->at_infinity, count, x, y);
    }
    pencils->weights[point] = weight;
    uint32_t *loads = pencils->loads;
    for (const uint32_t *line = pencils->lines, *end = pencils->lines_end; line < end; line++) {
        uint32_t carried = loads[*line];
        loads[*line] = 0;
        sums[carried] += times * carried;
    }
    return true;
}
