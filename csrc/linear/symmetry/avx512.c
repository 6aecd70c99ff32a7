#include "base/backend.h"

#if VCG_HAS_AVX512
#define VCG_LANES_AVX512
#include "linear/symmetry/projection_body.h"
#endif
