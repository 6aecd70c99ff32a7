#include "convex/horn.h"

#include <stdlib.h>

#include "base/compiler.h"

typedef struct {
    vcg_implication *lists; /* of all levels, end to end */
    size_t room;
    vcg_subcube_visitor visit;
    void *context;
    uint64_t total;
    vcg_stop *stop;
} search;

/* The level above has the implications from `start` to `end`. */
static vcg_status split(search *s, size_t start, size_t end, uint64_t ones, uint64_t open) {
    vcg_spend(s->stop, 15 + 3 * (end - start));
    if (vcg_stopped(s->stop)) return VCG_STOPPED;
    if (2 * end - start > s->room) {
        vcg_implication *larger = realloc(s->lists, (s->room = 4 * end) * sizeof *larger);
        if (!larger) return VCG_NO_MEMORY;
        s->lists = larger;
    }
    uint64_t zeros = ~(ones | open), involved = 0, forced_in = 0, forced_out = 0;
    size_t next = end;
    for (size_t i = start; i < end; i++) {
        vcg_implication each = s->lists[next] = s->lists[i];
        uint64_t alive = 0 - (uint64_t)!((each.premises & zeros) | (each.conclusion & ones));
        uint64_t undecided = (each.premises | each.conclusion) & open;
        if (alive & !undecided) return VCG_OK;
        uint64_t last = undecided & alive & (0 - (uint64_t)!(undecided & (undecided - 1)));
        forced_in |= last & each.conclusion;
        forced_out |= last & each.premises;
        involved |= undecided & alive;
        next += alive & 1;
    }
    if (forced_in & forced_out) return VCG_OK;
    if (forced_in | forced_out)
        return split(s, end, next, ones | forced_in, open & ~(forced_in | forced_out));
    if (!involved) {
        uint64_t sets = 1;
        for (uint64_t rest = open; rest; rest &= rest - 1) sets *= 2;
        s->total += sets;
        return s->visit && s->visit(s->context, ones, open) < 0 ? VCG_STOPPED : VCG_OK;
    }
    uint64_t point = (uint64_t)1 << vcg_lowest_bit(involved);
    vcg_status status = split(s, end, next, ones, open ^ point);
    return status != VCG_OK ? status : split(s, end, next, ones | point, open ^ point);
}

vcg_status vcg_closed_sets(const vcg_implication *implications, size_t count, uint64_t ones,
                           uint64_t open, vcg_subcube_visitor visit, void *context,
                           uint64_t *total, vcg_stop *stop) {
    search s = {malloc((count + 1) * sizeof *s.lists), count + 1, visit, context, 0, stop};
    if (!s.lists) return VCG_NO_MEMORY;
    for (size_t i = 0; i < count; i++) s.lists[i] = implications[i];
    vcg_status status = split(&s, 0, count, ones, open);
    free(s.lists);
    *total = s.total;
    return status;
}
