/* What every kernel shares: its status, the stop flag and the choice of instructions. */
#ifndef VCG_CONTROL_H
#define VCG_CONTROL_H

#include <stdatomic.h>
#include <stdbool.h>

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

#if defined(__x86_64__) && defined(__GNUC__)
#define VCG_HAS_AVX2 1
static inline bool vcg_cpu_has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("popcnt");
}
#else
#define VCG_HAS_AVX2 0
static inline bool vcg_cpu_has_avx2(void) { return false; }
#endif

#endif
