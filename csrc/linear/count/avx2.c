/* The counting kernels for AVX2. Where it does not exist, these are never called. */
#include <stdlib.h>

#include "base/control.h"

#define VARIANT(name) name##_avx2

#if VCG_HAS_AVX2
#define VCG_LANES_AVX2
#include "base/lanes.h"
VCG_AVX2_BEGIN
#endif

#include "linear/count/modular.h"
#include "linear/count/small.h"

#if VCG_HAS_AVX2
VCG_AVX2_END
#endif
