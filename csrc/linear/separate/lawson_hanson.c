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
} corral;

/* Removes the span of Q from `vector`, and adds what was removed to `parts`. */
static void project(const corral *c, double *vector, double *parts) {
    for (size_t j = 0; j < c->size; j++) {
        double part = vcg_dot(c->q + j * c->height, vector, c->height);
        vcg_add_multiple(vector, -part, c->q + j * c->height, c->height);
        if (parts) parts[j] += part;
    }
}

static bool add_row(corral *c, const double *row, size_t index) {
    double *q = c->q + c->size * c->height, *r = c->r + c->size * c->room;
    memcpy(q, row, (c->height - 1) * sizeof *q);
    q[c->height - 1] = 1;
    memset(r, 0, c->size * sizeof *r);
    /* The second pass restores the orthogonality that cancellation cost the first. */
    project(c, q, r);
    project(c, q, r);
    double square = vcg_dot(q, q, c->height);
    if (!(square > NEGLIGIBLE / 16)) return false;
    r[c->size] = sqrt(square);
    for (size_t i = 0; i < c->height; i++) q[i] /= r[c->size];
    c->share[c->size] = 0;
    c->rows[c->size++] = (int64_t)index;
    return true;
}

static void rotate(double *a, double *b, double cosine, double sine) {
    double first = *a;
    *a = cosine * first + sine * *b;
    *b = cosine * *b - sine * first;
}

static void drop_row(corral *c, size_t place) {
    c->size--;
    for (size_t j = place; j < c->size; j++) {
        c->rows[j] = c->rows[j + 1];
        c->share[j] = c->share[j + 1];
        memcpy(c->r + j * c->room, c->r + (j + 1) * c->room, (j + 2) * sizeof *c->r);
    }
    for (size_t j = place; j < c->size; j++) {
        double *diagonal = c->r + j * c->room + j, *q = c->q + j * c->height;
        double length = hypot(diagonal[0], diagonal[1]);
        double cosine = diagonal[0] / length, sine = diagonal[1] / length;
        for (size_t k = j; k < c->size; k++)
            rotate(c->r + k * c->room + j, c->r + k * c->room + j + 1, cosine, sine);
        for (size_t i = 0; i < c->height; i++) rotate(q + i, q + c->height + i, cosine, sine);
    }
}

/* Moves the shares toward least squares, and drops each row whose share reaches zero. */
static void settle(corral *c, vcg_stop *stop) {
    while (!vcg_stopped(stop)) {
        vcg_spend(stop, 2 * c->size * c->height);
        for (size_t j = 0; j < c->size; j++) c->target[j] = c->q[(j + 1) * c->height - 1];
        for (size_t j = c->size; j--;) {
            c->target[j] /= c->r[j * c->room + j];
            vcg_add_multiple(c->target, -c->target[j], c->r + j * c->room, j);
        }
        size_t blocking = c->size;
        double step = 1;
        for (size_t j = 0; j < c->size; j++) {
            if (c->target[j] > 0) continue;
            double reach = c->share[j] > 0 ? c->share[j] / (c->share[j] - c->target[j]) : 0;
            if (reach <= step) step = reach, blocking = j;
        }
        for (size_t j = 0; j < c->size; j++) c->share[j] += step * (c->target[j] - c->share[j]);
        if (blocking == c->size) return;
        drop_row(c, blocking);
    }
}

/* Returns the squared length of the residual, whose leading entries are the point. */
static double update_residual(corral *c) {
    memset(c->residual, 0, c->height * sizeof *c->residual);
    c->residual[c->height - 1] = -1;
    for (size_t j = 0; j < c->size; j++)
        vcg_add_multiple(c->residual, c->q[(j + 1) * c->height - 1], c->q + j * c->height,
                         c->height);
    project(c, c->residual, NULL);
    return vcg_dot(c->residual, c->residual, c->height);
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
    corral c = {.height = height, .room = room, .rows = support, .q = memory};
    c.r = c.q + room * height;
    c.share = c.r + room * room;
    c.target = c.share + room;
    c.residual = c.target + room;

    size_t cursor = 0;
    double square = update_residual(&c), previous = INFINITY;
    while (square > NEGLIGIBLE && square < previous && c.size < room && !vcg_stopped(stop)) {
        /* On the support, the product with the point equals `square`. */
        size_t row = violated(rows, count, width, c.residual, square / 2, &cursor, stop);
        if (row == count || !add_row(&c, rows + row * width, row)) break;
        settle(&c, stop);
        previous = square;
        square = update_residual(&c);
    }
    memcpy(point, c.residual, width * sizeof *point);
    *support_size = c.size;
    free(memory);
    return vcg_stopped(stop) ? VCG_STOPPED : VCG_OK;
}
