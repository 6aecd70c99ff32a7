/* The counting kernels for any processor. */
#include "base/lanes.h"

#define VARIANT(name) name##_portable
#include "linear/count/modular.h"
#include "linear/count/small.h"
