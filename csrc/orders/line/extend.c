/* A depth-first search over feasible labellings, in the order in which the points came. A new label
 * alters the number of changes only between the point's two neighbours so far: O(1) a node. */
#include <stdlib.h>

#include "orders/line/line.h"

/* Places 1 … size hold the points; 0 and size + 1 are the ends of the line. */
typedef struct {
    size_t left, right;
    size_t used; /* the changes before this point came */
    int label;
} place;

enum { NO_LABEL = -1 };

static size_t differ(int a, int b) { return (a ^ b) == 1; }

vcg_status vcg_line_extend(const int64_t *ranks, size_t size, size_t changes, bool free_start,
                           uint64_t *count, vcg_stop *stop) {
    place *line = malloc((size + 2) * sizeof *line);
    if (!line) return VCG_NO_MEMORY;
    for (size_t i = 0; i < size + 2; i++) line[i] = (place){i - 1, i + 1, 0, NO_LABEL};
    if (!free_start) line[0].label = 0;
    /* Unlinking the points from last to first leaves each with its neighbours on arrival. */
    for (size_t i = size; i--;) {
        place *point = &line[ranks[i] + 1];
        line[point->left].right = point->right;
        line[point->right].left = point->left;
    }
    uint64_t found = 0;
    size_t depth = 0;
    while (!vcg_stopped(stop)) {
        place *point = &line[ranks[depth] + 1];
        if (point->label == 1) {
            point->label = NO_LABEL;
            if (!depth--) break;
            continue;
        }
        int label = ++point->label;
        int left = line[point->left].label, right = line[point->right].label;
        size_t used = point->used - differ(left, right);
        used += differ(left, label) + differ(label, right);
        if (used > changes) continue;
        if (depth + 1 == size) found++;
        else line[ranks[++depth] + 1].used = used;
    }
    free(line);
    *count = found;
    return vcg_stopped(stop) ? VCG_STOPPED : VCG_OK;
}
