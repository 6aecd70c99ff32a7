/* A depth-first walk over the sets of cuts. Each cut flips the labels from its value on. It sweeps
 * leftward to the cut before it, so the next labelling costs the rows of one value, and taking the
 * cut away costs what its sweep did. */
#include <string.h>

#include "orders/line/line.h"

static void flip(vcg_line_walk *walk, int64_t first, int64_t last) {
    for (int64_t i = walk->starts[first]; i < walk->starts[last]; i++)
        walk->row[walk->members[i] >> 3] ^= (uint8_t)(1 << (walk->members[i] & 7));
}

size_t vcg_line_list(vcg_line_walk *walk, uint8_t *out, size_t room) {
    size_t written = 0;
    while (walk->depth && written < room) {
        int64_t *cut = &walk->cuts[walk->depth];
        if (*cut - 1 <= cut[-1]) {
            flip(walk, *cut, (int64_t)walk->values);
            walk->depth--;
            continue;
        }
        --*cut;
        flip(walk, *cut, *cut + 1);
        memcpy(out + written++ * walk->width, walk->row, walk->width);
        if (walk->depth < walk->changes) walk->cuts[++walk->depth] = (int64_t)walk->values;
    }
    return written;
}
