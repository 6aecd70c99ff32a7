#include "orders/boxes/tree.h"

#include <stdlib.h>

static void lay_out(vcg_box_tree *tree, const vcg_orders *orders, const uint32_t *bit_of) {
    for (size_t d = 0; d < tree->directions; d++) {
        uint64_t *layer = tree->layers + d * tree->size;
        for (size_t i = 0; i < tree->size; i++) {
            uint64_t point = bit_of[vcg_row_at(orders, d, i)];
            bool last = vcg_can_cut(orders, d, i + 1);
            *layer |= tree->words == 1 ? vcg_bit(point) : 2 * point + !last;
            layer += last || tree->words > 1;
            if (last && d == tree->directions - 2) tree->tops[point / 64] |= vcg_bit(point);
        }
    }
}

vcg_box_tree *vcg_box_tree_new(const vcg_orders *orders, bool by_row) {
    vcg_box_tree *tree = malloc(sizeof *tree);
    if (!tree) return NULL;
    size_t size = orders->size, directions = 2 * orders->dim, words = (size + 63) / 64;
    size_t most_free = size < VCG_BOX_MOST_FREE ? size : VCG_BOX_MOST_FREE;
    *tree = (vcg_box_tree){
        .size = size,
        .directions = directions,
        .words = words,
        .layers = calloc(directions * size, sizeof(uint64_t)),
        .tops = calloc(words, sizeof(uint64_t)),
        .faces = malloc((directions + 1) * words * sizeof(uint64_t)),
        .scratch = malloc(2 * words * sizeof(uint64_t)),
        .tables = malloc(2 * (((size_t)1 << most_free) / 64 + 1) * sizeof(uint64_t)),
        .slots = malloc(size),
        .stack = malloc((directions + 2) * (sizeof(vcg_box_node) + 16 * words)),
    };
    uint32_t *bit_of = malloc(size * sizeof *bit_of);
    if (bit_of && tree->layers && tree->tops && tree->faces && tree->scratch && tree->tables &&
        tree->slots && tree->stack) {
        for (uint32_t i = 0; i < size; i++)
            bit_of[by_row ? i : vcg_row_at(orders, directions - 2, i)] = i;
        lay_out(tree, orders, bit_of);
        vcg_box_tree_restart(tree);
    } else {
        vcg_box_tree_free(tree);
        tree = NULL;
    }
    free(bit_of);
    return tree;
}

void vcg_box_tree_restart(vcg_box_tree *tree) {
    vcg_box_node *root = vcg_box_at(tree, 0, tree->words);
    *root = (vcg_box_node){0, 0, 0};
    for (size_t w = 0; w < 2 * tree->words; w++) root->sets[w] = w < tree->words ? UINT64_MAX : 0;
    root->sets[tree->words - 1] >>= 64 * tree->words - tree->size;
    tree->pending = 1;
}

void vcg_box_tree_free(vcg_box_tree *tree) {
    if (!tree) return;
    free(tree->layers);
    free(tree->tops);
    free(tree->faces);
    free(tree->scratch);
    free(tree->tables);
    free(tree->slots);
    free(tree->stack);
    free(tree);
}
