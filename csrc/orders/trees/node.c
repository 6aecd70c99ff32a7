#include "orders/trees/node.h"

#include <stdlib.h>

void *vcg_tree_alloc(vcg_tree_search *s, size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory) s->status = VCG_NO_MEMORY;
    return memory;
}

vcg_node vcg_side(vcg_tree_search *s, vcg_node node, size_t column, size_t cut, bool above) {
    size_t size = above ? node.size - cut : cut, cells = s->points.dim * node.size;
    if (vcg_halted(s, 50 + 2 * cells)) return (vcg_node){0};
    /* One spare cell, since a row is written before it is known to belong. */
    int32_t *rows = vcg_tree_alloc(s, (s->points.dim * size + 1) * sizeof *rows);
    if (!rows) return (vcg_node){0};
    const int32_t *ranks = vcg_ranks(s, column);
    int32_t least_above = ranks[vcg_sorted(node, column)[cut]];
    for (size_t i = 0, kept = 0; i < cells; i++) {
        int32_t row = node.rows[i];
        rows[kept] = row;
        kept += (ranks[row] >= least_above) == above;
    }
    return (vcg_node){size, rows};
}

void vcg_node_free(vcg_node node) { free((void *)node.rows); }

size_t vcg_middle_cut(const vcg_tree_search *s, vcg_node node, size_t column, size_t first,
                      size_t last) {
    if (first > last) return 0;
    for (size_t down = (first + last) / 2, up = down + 1; down >= first; down--, up++) {
        if (vcg_is_cut(s, node, column, down)) return down;
        if (up <= last && vcg_is_cut(s, node, column, up)) return up;
    }
    return 0;
}

bool vcg_isolates(vcg_tree_search *s, vcg_node node, size_t depth) {
    if (node.size < 2) return true;
    if (depth < 32 && (node.size - 1) >> depth) return false;
    size_t column = 0, cut = 0, most = 0;
    for (size_t j = 0; j < s->points.dim; j++) {
        size_t at = vcg_middle_cut(s, node, j, 1, node.size - 1);
        size_t smaller = 2 * at < node.size ? at : node.size - at;
        if (smaller > most) column = j, cut = at, most = smaller;
    }
    bool isolated = cut;
    for (int above = 0; above < 2 && isolated; above++) {
        vcg_node side = vcg_side(s, node, column, cut, above);
        isolated = vcg_isolates(s, side, depth - 1);
        vcg_node_free(side);
    }
    return isolated;
}
