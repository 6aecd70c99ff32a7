#include "orders/trees/decide.h"

/* How many of the rows, from the first on, have one label. */
static size_t leaf_reach(const int32_t *rows, size_t count, const uint8_t *labels) {
    size_t reach = 0;
    while (reach < count && labels[rows[reach]] == labels[rows[0]]) reach++;
    return reach;
}

/* How many of them a stump can label: in some column, the two labels' ranges stay apart. */
static size_t stump_reach(vcg_tree_search *s, const int32_t *rows, size_t count,
                          const uint8_t *labels) {
    size_t most = 0, seen = 0;
    for (size_t j = 0; j < s->points.dim && most < count; j++) {
        const int32_t *ranks = vcg_ranks(s, j);
        int32_t low[2] = {INT32_MAX, INT32_MAX}, high[2] = {-1, -1};
        size_t reach = 0;
        for (; reach < count; reach++) {
            int32_t rank = ranks[rows[reach]];
            uint8_t label = labels[rows[reach]];
            low[label] = rank < low[label] ? rank : low[label];
            high[label] = rank > high[label] ? rank : high[label];
            if (high[0] >= low[1] && high[1] >= low[0]) break;
        }
        seen += reach + 4;
        if (reach > most) most = reach;
    }
    vcg_spend(s->stop, 4 * seen);
    return most;
}

static size_t reach(vcg_tree_search *s, const int32_t *rows, size_t count, const uint8_t *labels,
                    size_t depth) {
    return depth ? stump_reach(s, rows, count, labels) : leaf_reach(rows, count, labels);
}

static bool side_has_tree(vcg_tree_search *s, vcg_node node, const uint8_t *labels, size_t column,
                          size_t cut, bool above, size_t depth) {
    vcg_node side = vcg_side(s, node, column, cut, above);
    bool exists = vcg_tree_exists(s, side, labels, depth);
    vcg_node_free(side);
    return exists;
}

size_t vcg_working_cut(vcg_tree_search *s, vcg_node node, const uint8_t *labels, size_t column,
                       size_t depth) {
    if (vcg_halted(s, 20 + node.size / 4)) return 0;
    if (depth <= 2) {
        /* The last cut that works below leaves the least to do above. */
        const int32_t *rows = vcg_sorted(node, column);
        size_t cut = reach(s, rows, node.size - 1, labels, depth - 1);
        while (cut && !vcg_is_cut(s, node, column, cut)) cut--;
        size_t rest = node.size - cut;
        return cut && reach(s, rows + cut, rest, labels, depth - 1) == rest ? cut : 0;
    }
    size_t first = 1, last = node.size - 1, cut;
    while (s->status == VCG_OK && (cut = vcg_middle_cut(s, node, column, first, last))) {
        bool below = side_has_tree(s, node, labels, column, cut, false, depth - 1);
        if (!below && !vcg_middle_cut(s, node, column, first, cut - 1)) return 0;
        bool above = side_has_tree(s, node, labels, column, cut, true, depth - 1);
        /* If both sides fail, every other cut has a side that holds one of them. */
        if (below == above) return below ? cut : 0;
        if (below) first = cut + 1;
        else last = cut - 1;
    }
    return 0;
}

bool vcg_tree_exists(vcg_tree_search *s, vcg_node node, const uint8_t *labels, size_t depth) {
    if (leaf_reach(node.rows, node.size, labels) == node.size) return true;
    for (size_t j = 0; depth && j < s->points.dim && s->status == VCG_OK; j++)
        if (vcg_working_cut(s, node, labels, j, depth)) return true;
    return false;
}

size_t vcg_tree_with(vcg_tree_search *s, vcg_node node, const uint8_t *labels, size_t depth,
                     vcg_branch *tree) {
    if (s->status != VCG_OK) return 0;
    if (leaf_reach(node.rows, node.size, labels) == node.size) {
        *tree = vcg_leaf(labels[node.rows[0]]);
        return 1;
    }
    /* Depths 1 and 2 are quick to try, and read better. */
    for (size_t used = 1; used <= depth; used = used < 2 || used == depth ? used + 1 : depth) {
        for (size_t j = 0; j < s->points.dim; j++) {
            size_t cut = vcg_working_cut(s, node, labels, j, used), length = 1;
            if (!cut) continue;
            *tree = vcg_split(node, j, cut);
            for (int above = 0; above < 2; above++) {
                vcg_node side = vcg_side(s, node, j, cut, above);
                length += vcg_tree_with(s, side, labels, used - 1, tree + length);
                vcg_node_free(side);
            }
            return length;
        }
    }
    return 0;
}
