/* Incremental enumeration: count chambers by extending feasible labellings one row at a time, with
 * an LP for each feasible labelling of each prefix.
 *
 * A separator of the labelling so far already gives the next row one label. The LP asks for a ray
 * of the closed chamber that gives it the other. If there is one, that ray plus a tiny multiple of
 * the old separator is a new separator, so only the signs of separators need be kept. */
#ifndef VCG_EXTENSION_H
#define VCG_EXTENSION_H

#include "base/control.h"
#include "exact/wide.h"

/* The chambers in which the first `fixed` rows have the signs ±1 in `prefix`. The first nonzero
 * entry of each vector must be positive, every minor below 2^bits, and an entry bits / 64 + 1 limbs
 * long. It reserves size² bytes. */
vcg_status vcg_count_extensions(const vcg_limb *vectors, size_t size, size_t rank, size_t bits,
                                const int8_t *prefix, size_t fixed, uint64_t *count,
                                vcg_stop *stop);

#endif
