#include "finite/shatter.h"

#include <stdlib.h>

#include "finite/branch.h"

typedef struct {
    vcg_shatter_job *job;
    vcg_stop *stop;
    size_t last;
    /* For sparse systems. `shared` per item and `row_of` per rule are zero between uses. */
    uint32_t *shared, *partners, *row_of, *touched;
} worker;

void vcg_fill_bit_table(const vcg_incidence *by_item, uint64_t *words) {
    for (size_t item = 0; item < by_item->lines; item++) {
        const int32_t *rules = vcg_line(by_item, item);
        for (size_t i = vcg_degree(by_item, item); i--;)
            words[item / 64 * by_item->places + (size_t)rules[i]] |= (uint64_t)1 << item % 64;
    }
}

void vcg_shatter_begin(vcg_shatter_job *job) {
    vcg_atomic_store(&job->next_item, job->size - 1);
    vcg_atomic_store(&job->least_found, SIZE_MAX);
    vcg_atomic_store(&job->steps, 0);
}

uint64_t vcg_shatter_steps(vcg_shatter_job *job) { return vcg_atomic_load(&job->steps); }

static bool spend(void *context, uint64_t steps) {
    worker *w = context;
    return vcg_atomic_add(&w->job->steps, steps) + steps > w->job->most_steps ||
           vcg_atomic_load(&w->job->least_found) < w->last || vcg_stopped(w->stop);
}

/* Lists the earlier items that give each of the four labellings of a pair with the last item in
 * 2^(size-2) rules, and returns their number. */
static size_t find_partners(worker *w) {
    const vcg_incidence *by_item = &w->job->by_item, *by_rule = &w->job->by_rule;
    const int32_t *rules = vcg_line(by_item, w->last);
    size_t degree = vcg_degree(by_item, w->last), met = 0, kept = 0, steps = degree;
    for (size_t i = 0; i < degree; i++) {
        const int32_t *items = vcg_line(by_rule, (size_t)rules[i]);
        /* The rule holds the last item, at which the loop ends. */
        for (; (size_t)*items < w->last; items++, steps++)
            if (!w->shared[*items]++) w->partners[met++] = (uint32_t)*items;
    }
    size_t needed = (size_t)1 << (w->job->size - 2);
    for (size_t i = 0; i < met; i++) {
        uint32_t item = w->partners[i];
        size_t both = w->shared[item], only_other = vcg_degree(by_item, item) - both;
        w->shared[item] = 0;
        if (both >= needed && degree - both >= needed && only_other >= needed &&
            by_item->places - degree - only_other >= needed)
            w->partners[kept++] = item;
    }
    spend(w, 4 * steps);
    return kept;
}

/* Searches among the first `count` partners, the last item being the last of them. */
static vcg_status search_partners(worker *w, size_t count, bool *found, int64_t *items) {
    const vcg_incidence *by_item = &w->job->by_item;
    size_t rows = 0, ones = 0;
    for (size_t k = 0; k < count; k++) {
        const int32_t *rules = vcg_line(by_item, w->partners[k]);
        for (size_t i = vcg_degree(by_item, w->partners[k]); i--; ones++)
            if (!w->row_of[rules[i]]) {
                w->touched[rows] = (uint32_t)rules[i];
                w->row_of[rules[i]] = (uint32_t)++rows;
            }
    }
    /* One row of zeros stands for all rules that hold none of these items. */
    size_t height = rows + (rows < by_item->places), cells = height * ((count + 63) / 64);
    bool fits = cells <= w->job->most_bytes / sizeof(uint64_t);
    uint64_t *words = fits ? calloc(cells, sizeof *words) : NULL;
    for (size_t k = 0; words && k < count; k++) {
        const int32_t *rules = vcg_line(by_item, w->partners[k]);
        for (size_t i = vcg_degree(by_item, w->partners[k]); i--;)
            words[k / 64 * height + w->row_of[rules[i]] - 1] |= (uint64_t)1 << k % 64;
    }
    for (size_t r = 0; r < rows; r++) w->row_of[w->touched[r]] = 0;
    if (!words) return fits ? VCG_NO_MEMORY : VCG_UNDECIDED;
    spend(w, 6 * ones + cells);
    vcg_status status = vcg_find_set(&(vcg_bit_table){height, words}, count - 1, w->job->size,
                                     found, items, &(vcg_overseer){spend, w});
    for (unsigned k = 0; *found && k < w->job->size; k++) items[k] = w->partners[items[k]];
    free(words);
    return status;
}

static vcg_status search_last(worker *w, bool *found, int64_t *items) {
    const vcg_shatter_job *job = w->job;
    if (job->words)
        return vcg_find_set(&(vcg_bit_table){job->by_item.places, job->words}, w->last, job->size,
                            found, items, &(vcg_overseer){spend, w});
    size_t count = find_partners(w);
    if (count + 1 < job->size) return VCG_OK;
    /* Any one partner makes a shattered pair. */
    if (job->size == 2) count = 1;
    w->partners[count] = (uint32_t)w->last;
    return search_partners(w, count + 1, found, items);
}

vcg_status vcg_shatter_run(vcg_shatter_job *job, int64_t *items, vcg_stop *stop) {
    size_t lines = job->by_item.lines, places = job->by_item.places;
    uint32_t *scratch = calloc(2 * (lines + places), sizeof *scratch);
    if (!scratch) return VCG_NO_MEMORY;
    worker w = {job, stop, 0, scratch, scratch + lines, scratch + 2 * lines,
                scratch + 2 * lines + places};
    vcg_status status = VCG_OK;
    bool found = false;
    while (status == VCG_OK && !found && (w.last = vcg_atomic_add(&job->next_item, 1)) < lines)
        status = spend(&w, 0) ? VCG_STOPPED : search_last(&w, &found, items);
    free(scratch);
    size_t least = vcg_atomic_load(&job->least_found);
    while (found && w.last < least && !vcg_atomic_replace(&job->least_found, least, w.last))
        least = vcg_atomic_load(&job->least_found);
    if (!found) items[0] = -1;
    if (status != VCG_STOPPED || vcg_stopped(stop)) return status;
    return least < w.last ? VCG_OK : VCG_UNDECIDED;
}
