#include "linear/separate/lawson_hanson.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/dot.h"

/* A squared distance that rounding errors cannot tell from zero. */
#define NEGLIGIBLE 1e-28
/* Pricing ends with the first block of rows that holds a violated one. */
#define BLOCK 2048

/* The columns of the support as Q·R. Q and R are stored by column. */
typedef struct {
    size_t height, room, size;
    int64_t *rows;
    double *q, *r, *share, *target, *residual;
} active_set;

/* Removes the span of Q from `vector`, and adds what was removed to `parts`. */
static void project(const active_set *s, double *vector, double *parts) {
    for (size_t j = 0; j < s->size; j++) {
        double part = vcg_dot(s->q + j * s->height, vector, s->height);
        vcg_add_multiple(vector, -part, s->q + j * s->height, s->height);
        if (parts) parts[j] += part;
    }
}

static bool add_row(active_set *s, const double *row, size_t index) {
    double *q = s->q + s->size * s->height, *r = s->r + s->size * s->room;
    memcpy(q, row, (s->height - 1) * sizeof *q);
    q[s->height - 1] = 1;
    memset(r, 0, s->size * sizeof *r);
    /* The second pass restores the orthogonality that cancellation cost the first. */
    project(s, q, r);
    project(s, q, r);
    double square = vcg_dot(q, q, s->height);
    if (!(square > NEGLIGIBLE / 16)) return false;
    r[s->size] = sqrt(square);
    for (size_t i = 0; i < s->height; i++) q[i] /= r[s->size];
    s->share[s->size] = 0;
    s->rows[s->size++] = (int64_t)index;
    return true;
}

static void rotate(double *a, double *b, double cosine, double sine) {
    double first = *a;
    *a = cosine * first + sine * *b;
    *b = cosine * *b - sine * first;
}

static void drop_row(active_set *s, size_t place) {
    s->size--;
    for (size_t j = place; j < s->size; j++) {
        s->rows[j] = s->rows[j + 1];
        s->share[j] = s->share[j + 1];
        memcpy(s->r + j * s->room, s->r + (j + 1) * s->room, (j + 2) * sizeof *s->r);
    }
    for (size_t j = place; j < s->size; j++) {
        double *diagonal = s->r + j * s->room + j, *q = s->q + j * s->height;
        double length = hypot(diagonal[0], diagonal[1]);
        double cosine = diagonal[0] / length, sine = diagonal[1] / length;
        for (size_t k = j; k < s->size; k++)
            rotate(s->r + k * s->room + j, s->r + k * s->room + j + 1, cosine, sine);
        for (size_t i = 0; i < s->height; i++) rotate(q + i, q + s->height + i, cosine, sine);
    }
}

/* Moves the shares toward least squares, and drops each row whose share reaches zero. */
static void settle(active_set *s, vcg_stop *stop) {
    while (!vcg_stopped(stop)) {
        vcg_spend(stop, 2 * s->size * s->height);
        for (size_t j = 0; j < s->size; j++) s->target[j] = s->q[(j + 1) * s->height - 1];
        for (size_t j = s->size; j--;) {
            s->target[j] /= s->r[j * s->room + j];
            vcg_add_multiple(s->target, -s->target[j], s->r + j * s->room, j);
        }
        size_t blocking = s->size;
        double step = 1;
        for (size_t j = 0; j < s->size; j++) {
            if (s->target[j] > 0) continue;
            double reach = s->share[j] > 0 ? s->share[j] / (s->share[j] - s->target[j]) : 0;
            if (reach <= step) step = reach, blocking = j;
        }
        for (size_t j = 0; j < s->size; j++) s->share[j] += step * (s->target[j] - s->share[j]);
        if (blocking == s->size) return;
        drop_row(s, blocking);
    }
}

/* Returns the squared length of the residual, whose leading entries are the point. */
static double update_residual(active_set *s) {
    memset(s->residual, 0, s->height * sizeof *s->residual);
    s->residual[s->height - 1] = -1;
    for (size_t j = 0; j < s->size; j++)
        vcg_add_multiple(s->residual, s->q[(j + 1) * s->height - 1], s->q + j * s->height,
                         s->height);
    project(s, s->residual, NULL);
    return vcg_dot(s->residual, s->residual, s->height);
}

/* A row whose product with the point is below `level`, or `count`. It scans on from `*cursor`. */
static size_t violated(const double *rows, size_t count, size_t width, const double *point,
                       double level, size_t *cursor, vcg_stop *stop) {
    size_t worst = count, seen = 0;
    for (; seen < count && (seen % BLOCK || worst == count); seen++) {
        double product = vcg_dot(rows + *cursor * width, point, width);
        if (product < level) level = product, worst = *cursor;
        if (++*cursor == count) *cursor = 0;
    }
    vcg_spend(stop, seen * (width / 2 + 2));
    return worst;
}

vcg_status vcg_nearest(const double *rows, size_t count, size_t width, double *point,
                       int64_t *support, size_t *support_size, vcg_stop *stop) {
    size_t height = width + 1, room = count < height ? count : height;
    double *memory = calloc(room * (height + room + 2) + height, sizeof *memory);
    if (!memory) return VCG_NO_MEMORY;
    active_set s = {.height = height, .room = room, .rows = support, .q = memory};
    s.r = s.q + room * height;
    s.share = s.r + room * room;
    s.target = s.share + room;
    s.residual = s.target + room;

    size_t cursor = 0;
    double square = update_residual(&s), previous = INFINITY;
    while (square > NEGLIGIBLE && square < previous && s.size < room && !vcg_stopped(stop)) {
        /* On the support, the product with the point equals `square`. */
        size_t row = violated(rows, count, width, s.residual, square / 2, &cursor, stop);
        if (row == count || !add_row(&s, rows + row * width, row)) break;
        settle(&s, stop);
        previous = square;
        square = update_residual(&s);
    }
    memcpy(point, s.residual, width * sizeof *point);
    *support_size = s.size;
    free(memory);
    return vcg_stopped(stop) ? VCG_STOPPED : VCG_OK;
}
