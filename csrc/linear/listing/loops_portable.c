#include "base/lanes.h"
#include "linear/listing/loops.h"

#define VCG_LOOPS vcg_loops_portable
#include "linear/listing/loops_body.h"
