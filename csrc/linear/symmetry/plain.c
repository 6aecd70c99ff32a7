#include "linear/symmetry/projection_body.h"
