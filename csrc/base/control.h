/* What every kernel shares: its status, the stop flag and the meter. */
#ifndef VCG_CONTROL_H
#define VCG_CONTROL_H

#include <stdbool.h>
#include <stdint.h>

#include "base/compiler.h"
#include "base/ieee754.h"

typedef enum {
    VCG_OK,
    VCG_STOPPED,
    VCG_NO_MEMORY,
    /* This path cannot prove its answer on this input; the caller tries another. */
    VCG_UNDECIDED,
} vcg_status;

/* The flag that a job's threads share, and the meter of one task. A metered one belongs to a single
 * thread, so that counting steps needs no atomics and does not depend on timing. */
typedef struct {
    vcg_atomic own, *flag;
    bool metered;
    uint64_t spent, allowed;
} vcg_stop;

static inline void vcg_stop_init(vcg_stop *stop) {
    vcg_atomic_store(&stop->own, false);
    stop->flag = &stop->own;
    stop->metered = false;
    stop->spent = stop->allowed = 0;
}

/* Makes `stop` obey the flag of `parent`, which must outlive it, and an allowance of steps. */
static inline void vcg_stop_meter(vcg_stop *stop, vcg_stop *parent, uint64_t allowed) {
    stop->flag = parent->flag;
    stop->metered = true;
    stop->allowed = allowed;
}

static inline void vcg_stop_set(vcg_stop *stop) { vcg_atomic_store(stop->flag, true); }

/* Counts steps that were really done, of about a nanosecond each. The callers' constants are rough;
 * benchmarks/prices.py measures the time that a step takes in whole calls. */
static inline void vcg_spend(vcg_stop *stop, uint64_t steps) {
    if (stop->metered) stop->spent += steps;
}

static inline bool vcg_stopped(vcg_stop *stop) {
    return vcg_atomic_load(stop->flag) || stop->spent > stop->allowed;
}

#endif
