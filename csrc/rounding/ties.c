/* Values that differ only in their last bits, such as 0.3 and 0.1 + 0.2. */
#include <math.h>

#include "rounding/noise.h"

/* Values this many epsilons apart are close. */
#define ULPS 8
/* A gap is noise if random values would show one so short with less than this chance. */
#define CHANCE 0x1p-15

static size_t count_distinct(const double *sorted, size_t size) {
    size_t distinct = 1;
    for (size_t i = 1; i < size; i++) distinct += sorted[i] != sorted[i - 1];
    return distinct;
}

static bool all_whole(const double *values, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (values[i] != rint(values[i])) return false;
    return true;
}

vcg_ties vcg_near_ties(const double *sorted, size_t size, size_t columns) {
    if (size < 2) return VCG_TIES_NONE;
    double ulps = ULPS * vcg_epsilon_of(sorted, size);
    double close = ulps * fmax(-sorted[0], sorted[size - 1]), gaps = 0;
    vcg_ties found = VCG_TIES_NONE;
    for (size_t i = 1; i < size; i++) {
        double gap = sorted[i] - sorted[i - 1];
        if ((gap == 0) | (gap > close)) continue;
        if (!found) {
            if (all_whole(sorted, size)) return VCG_TIES_NONE;
            gaps = (double)count_distinct(sorted, size) * (double)columns;
            found = VCG_TIES_POSSIBLE;
        }
        double reach = ulps * fabs(sorted[i]), room = fabs(sorted[i]);
        if (gap > reach) continue;
        size_t first = i - 1, last = i;
        while (first && sorted[i] - sorted[first - 1] <= reach) first--;
        while (last + 1 < size && sorted[last + 1] - sorted[i] <= reach) last++;
        if (first) room = fmin(room, sorted[first] - sorted[first - 1]);
        if (last + 1 < size) room = fmin(room, sorted[last + 1] - sorted[last]);
        /* Each gap of the table is this much shorter than its neighbours with chance gap / room. */
        if (gaps * gap < CHANCE * room) return VCG_TIES_FOUND;
        i = last;
    }
    return found;
}
