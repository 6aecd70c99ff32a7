#include "finite/refine.h"

#include <stdlib.h>

typedef struct {
    int32_t size;
    /* How many of its places the current line holds, and the class that those go to. */
    int32_t held, heir;
} place_class;

/* Splits every class by one line, and returns the new number of classes. */
static size_t split(const int32_t *line, size_t ones, int32_t *class_of, place_class *classes,
                    size_t count) {
    for (size_t i = 0; i < ones; i++) classes[class_of[line[i]]].held++;
    for (size_t i = 0; i < ones; i++) {
        place_class *old = &classes[class_of[line[i]]];
        if (old->held) {
            old->heir = class_of[line[i]];
            if (old->held < old->size) {
                old->heir = (int32_t)count;
                old->size -= old->held;
                classes[count++] = (place_class){.size = old->held};
            }
            old->held = 0;
        }
        class_of[line[i]] = old->heir;
    }
    return count;
}

vcg_status vcg_refine(const vcg_incidence *matrix, const int64_t *chosen, size_t sets, size_t size,
                      int64_t *counts, int32_t *class_of, vcg_stop *stop) {
    place_class *classes = malloc(matrix->places * sizeof *classes);
    if (!classes) return VCG_NO_MEMORY;
    for (size_t set = 0; set < sets && !vcg_stopped(stop); set++) {
        const int64_t *lines = chosen + set * size;
        size_t count = 1, used = 0;
        classes[0] = (place_class){.size = (int32_t)matrix->places};
        for (; used < size && count < matrix->places && !vcg_stopped(stop); used++) {
            size_t line = (size_t)lines[used];
            size_t ones = vcg_degree(matrix, line);
            count = split(vcg_line(matrix, line), ones, class_of, classes, count);
        }
        counts[set] = (int64_t)count;
        while (set + 1 < sets && used--) {
            const int32_t *line = vcg_line(matrix, (size_t)lines[used]);
            for (size_t i = vcg_degree(matrix, (size_t)lines[used]); i--;) class_of[line[i]] = 0;
        }
    }
    free(classes);
    return vcg_stopped(stop) ? VCG_STOPPED : VCG_OK;
}
