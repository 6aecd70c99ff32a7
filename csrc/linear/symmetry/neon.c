#include "base/backend.h"

#if VCG_HAS_NEON
#define VCG_LANES_NEON
#include "linear/symmetry/projection_body.h"
#endif
