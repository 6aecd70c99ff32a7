/* Exhaustive search, at one bit count a labelling: it changes where it differs from itself shifted
 * by one place. */
#include "orders/line/line.h"
#include "orders/point_sets.h"

uint64_t vcg_line_decide(size_t size, size_t changes, bool free_start, uint64_t first,
                         uint64_t last) {
    uint64_t places = ((UINT64_C(1) << size) - 1) & ~(uint64_t)free_start, count = 0;
    for (uint64_t labels = first; labels < last; labels++)
        count += vcg_ones((labels ^ labels << 1) & places) <= changes;
    return count;
}
