#include "margin/search.h"
