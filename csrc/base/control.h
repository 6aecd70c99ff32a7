/* What every kernel shares: its status and the stop flag. */
#ifndef VCG_CONTROL_H
#define VCG_CONTROL_H

#include <stdatomic.h>
#include <stdbool.h>

#include "base/ieee754.h"

typedef enum {
    VCG_OK,
    VCG_STOPPED,
    VCG_NO_MEMORY,
    /* This path cannot prove its answer on this input; the caller tries another. */
    VCG_UNDECIDED,
} vcg_status;

typedef atomic_bool vcg_stop;

static inline void vcg_stop_set(vcg_stop *stop, bool value) { atomic_store(stop, value); }

static inline bool vcg_stopped(vcg_stop *stop) {
    return atomic_load_explicit(stop, memory_order_relaxed);
}

#endif
