#include "base/backend.h"

#if VCG_HAS_AVX512
#define VCG_LANES_AVX512
#include "linear/listing/loops_body.h"
#endif
