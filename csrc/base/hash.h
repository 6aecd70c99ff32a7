/* A hash. It steers choices and probes; no answer depends on its values being distinct. */
#ifndef VCG_SYMMETRY_MIX_H
#define VCG_SYMMETRY_MIX_H

#include <stdint.h>

#include "base/multiply.h"

static inline uint64_t vcg_mix(uint64_t value) {
    uint64_t high, low = vcg_multiply(value ^ 0x2d358dccaa6c78a5u, 0x9e3779b97f4a7c15u, &high);
    return high ^ low;
}

#endif
