#include "base/control.h"
#include "linear/listing/loops.h"

#if VCG_HAS_AVX2
#define VCG_LANES_AVX2
#include "base/lanes.h"

#define VCG_LOOPS vcg_loops_avx2
VCG_AVX2_BEGIN
#include "linear/listing/loops_body.h"
VCG_AVX2_END
#endif
