/* Partition refinement: the classes of places that some lines do not tell apart. It costs a few
 * steps for each 1 in those lines, and compares no hashes. */
#ifndef VCG_REFINE_H
#define VCG_REFINE_H

#include "base/control.h"
#include "finite/incidence.h"

/* Each of the `sets` rows of `chosen` names `size` lines, and `counts` gets its number of classes.
 * `class_of`, all zero on entry, ends as each place's class under the last row. There is at least
 * one place. */
vcg_status vcg_refine(const vcg_incidence *matrix, const int64_t *chosen, size_t sets, size_t size,
                      int64_t *counts, int32_t *class_of, vcg_stop *stop);

#endif
