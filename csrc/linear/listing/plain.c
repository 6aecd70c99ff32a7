#include "linear/listing/loops_body.h"
