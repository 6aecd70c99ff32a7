/* The back ends of lanes.h: which of them this build has, and which the processor can run. */
#ifndef VCG_BACKEND_H
#define VCG_BACKEND_H

#include <stdbool.h>

/* From the slowest to the fastest. The last is AVX-512 with a quick VP2INTERSECT. */
typedef enum { VCG_PLAIN, VCG_NEON, VCG_AVX2, VCG_AVX512, VCG_AVX512_INTERSECT } vcg_backend;

#if defined(__x86_64__) && defined(__GNUC__)
#define VCG_HAS_AVX2 1
#else
#define VCG_HAS_AVX2 0
#endif

/* GCC for Windows does not align the stack for 64-byte vectors. */
#if VCG_HAS_AVX2 && !defined(_WIN32)
#define VCG_HAS_AVX512 1
#else
#define VCG_HAS_AVX512 0
#endif

#if defined(__aarch64__) && defined(__AARCH64EL__)
#define VCG_HAS_NEON 1
#else
#define VCG_HAS_NEON 0
#endif

/* Declares name_plain, name_avx2 and so on, and takes the address of one of them. */
#define VCG_DECLARE(type, name) extern type name##_plain, name##_neon, name##_avx2, name##_avx512
#if VCG_HAS_AVX512
#define VCG_SELECT(name, backend)                                                                  \
    ((backend) >= VCG_AVX512 ? &name##_avx512 : (backend) ? &name##_avx2 : &name##_plain)
#elif VCG_HAS_AVX2
#define VCG_SELECT(name, backend) ((backend) ? &name##_avx2 : &name##_plain)
#elif VCG_HAS_NEON
#define VCG_SELECT(name, backend) ((backend) ? &name##_neon : &name##_plain)
#else
#define VCG_SELECT(name, backend) ((void)(backend), &name##_plain)
#endif

#if VCG_HAS_AVX2
#include <cpuid.h>
#endif

static inline bool vcg_can_run(vcg_backend backend) {
#if VCG_HAS_AVX2
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                __builtin_cpu_supports("popcnt");
    bool avx512 = VCG_HAS_AVX512 && avx2 && __builtin_cpu_supports("avx512f") &&
                  __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd");
    if (backend == VCG_AVX2) return avx2;
    if (backend == VCG_AVX512) return avx512;
    if (backend == VCG_AVX512_INTERSECT) {
        /* It was measured to pay on AMD's processors only. */
        unsigned a, b, c, d;
        return avx512 && __builtin_cpu_is("amd") && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
               d >> 8 & 1;
    }
#endif
    return backend == VCG_PLAIN || (backend == VCG_NEON && VCG_HAS_NEON);
}

#endif
