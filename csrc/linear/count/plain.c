#include "linear/count/variant.h"
