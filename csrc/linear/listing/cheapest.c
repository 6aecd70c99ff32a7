/* The columns that a sweep settles give a lower bound on the cost of each of its chambers, in one
 * addition per column. Only a sweep that might beat the best so far is written out and priced. */
#include "linear/listing/cheapest.h"

#include <stdlib.h>

#include "linear/listing/chambers.h"

typedef struct {
    const int64_t *gains;
    size_t size, bytes;
    int64_t all_negative, total; /* the cost of that labelling, and of one plus its complement */
    int64_t (*savings)[256];     /* the sum of the gains in each value of each byte of a row */
    int64_t *running;
    int64_t cost;
    uint8_t *best, *pair;
    vcg_writer *writer;
} search;

static vcg_status price_pair(vcg_sink *sink) {
    search *s = sink->context;
    int64_t cost = s->all_negative;
    for (size_t i = 0; i < s->bytes; i++) cost -= s->savings[i][s->pair[i]];
    bool opposite = s->total - cost < cost;
    if (opposite) cost = s->total - cost;
    if (cost < s->cost) {
        s->cost = cost;
        memcpy(s->best, s->pair + opposite * s->bytes, s->bytes);
    }
    sink->next = s->pair;
    return VCG_OK;
}

/* Returns the gain of a column, signed so that it is positive where `value` has the wanted sign. */
static inline int64_t agreement(int64_t gain, double value) {
    return gain * ((value > 0) - (value < 0));
}

static vcg_status visit(vcg_sweep *sweep, void *context) {
    search *s = context;
    vcg_sweep_sort(sweep);
    const double *top = sweep->top->value, *bottom = sweep->bottom->value;
    const uint32_t *order = sweep->order;
    const int64_t *gains = s->gains;
    int64_t *running = s->running, sum = 0, still = 0, settled = s->total;
    size_t moving = sweep->moving;
    for (size_t i = 0; i < moving; i++) {
        running[i] = sum;
        sum += agreement(gains[order[i]], bottom[order[i]]);
    }
    running[moving] = sum;
    for (size_t i = moving; i < s->size; i++) {
        still += agreement(gains[order[i]], top[order[i]]);
        if (top[order[i]] == 0) settled -= llabs(gains[order[i]]);
    }
    /* After i crossings the agreement is sum + still − 2·running[i]. The cheaper of that chamber
     * and its complement pays (settled − |agreement|) / 2 on the settled columns. */
    int64_t needed = settled - 2 * s->cost;
    for (const vcg_crossing *c = sweep->crossings; c < sweep->crossings + sweep->count; c++)
        if (llabs(sum + still - 2 * running[c->begin]) > needed ||
            llabs(sum + still - 2 * running[c->end]) > needed)
            return vcg_write_sweep(sweep, s->writer);
    return VCG_OK;
}

static void tabulate(search *s) {
    for (size_t e = 0; e < s->size; e++) {
        int64_t gain = s->gains[e], *table = s->savings[e / 8];
        size_t bit = (size_t)1 << e % 8;
        for (size_t lower = 0; lower < bit; lower++) table[bit + lower] = table[lower] + gain;
        s->all_negative += gain > 0 ? gain : 0;
        s->total += llabs(gain);
    }
}

vcg_status vcg_cheapest_chamber(const vcg_vectors *vectors, const vcg_paths *paths,
                                const int64_t *gains, int64_t *cost, uint8_t *best,
                                vcg_stop *stop) {
    size_t size = vectors->size, bytes = (size + 7) / 8;
    search s = {.gains = gains, .size = size, .bytes = bytes, .cost = *cost, .best = best};
    vcg_sink sink = {.flush = price_pair, .context = &s};
    s.savings = calloc(bytes, sizeof *s.savings);
    s.running = calloc(size + 1, sizeof *s.running);
    s.pair = malloc(2 * bytes + VCG_SINK_SLACK);
    s.writer = vcg_writer_new(vectors, &sink);
    vcg_status status = VCG_NO_MEMORY;
    if (s.savings && s.running && s.pair && s.writer) {
        sink.next = s.pair;
        sink.end = s.pair + 2 * bytes;
        tabulate(&s);
        status = vcg_walk_bases(vectors, paths, visit, &s, stop);
        *cost = s.cost;
    }
    free(s.savings);
    free(s.running);
    free(s.pair);
    free(s.writer);
    return status;
}
