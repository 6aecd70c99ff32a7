/* The back ends of lanes.h: which of them this build has, and which the processor can run. */
#ifndef VCG_BACKEND_H
#define VCG_BACKEND_H

#include <stdbool.h>

#include "base/compiler.h"

/* From the slowest to the fastest. The last is AVX-512 with a quick VP2INTERSECT. */
typedef enum { VCG_PLAIN, VCG_NEON, VCG_AVX2, VCG_AVX512, VCG_AVX512_INTERSECT } vcg_backend;

/* GCC for Windows does not align the stack for vectors of more than 16 bytes (its bug 54412). */
#if VCG_GNU_C && defined(__x86_64__) && (defined(__clang__) || !defined(_WIN32))
#define VCG_HAS_AVX2 1
#else
#define VCG_HAS_AVX2 0
#endif
#define VCG_HAS_AVX512 VCG_HAS_AVX2

#if VCG_GNU_C && defined(__aarch64__) && defined(__AARCH64EL__)
#define VCG_HAS_NEON 1
#else
#define VCG_HAS_NEON 0
#endif

/* Declares name_plain, name_avx2 and so on, and takes the address of one of them. */
#define VCG_DECLARE(type, name) extern type name##_plain, name##_neon, name##_avx2, name##_avx512
#if VCG_HAS_AVX512
#define VCG_SELECT(name, backend)                                                                  \
    ((backend) >= VCG_AVX512 ? &name##_avx512 : (backend) ? &name##_avx2 : &name##_plain)
#elif VCG_HAS_NEON
#define VCG_SELECT(name, backend) ((backend) ? &name##_neon : &name##_plain)
#else
#define VCG_SELECT(name, backend) ((void)(backend), &name##_plain)
#endif

#if VCG_HAS_AVX2
#include <cpuid.h>

static inline bool vcg_has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

/* It asks the processor, since __builtin_cpu_supports needs a library that not every linker has. */
static inline vcg_backend vcg_fastest_backend(void) {
    unsigned leaves, vendor, basic, extended, latest, saved, a, b, c, d;
    __cpuid(0, leaves, vendor, c, d);
    __cpuid(1, a, b, basic, d);
    if (leaves < 7 || !vcg_has_all(basic, bit_OSXSAVE | bit_AVX | bit_FMA | bit_POPCNT))
        return VCG_PLAIN;
    __cpuid_count(7, 0, a, extended, c, latest);
    /* The registers that the system saves: 0x06 for those of AVX, and 0xe0 for AVX-512's. */
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!vcg_has_all(saved, 0x06) || !vcg_has_all(extended, bit_AVX2 | bit_BMI | bit_BMI2))
        return VCG_PLAIN;
    unsigned avx512 = bit_AVX512F | bit_AVX512VL | bit_AVX512DQ | bit_AVX512BW | bit_AVX512CD;
    if (!vcg_has_all(saved, 0xe0) || !vcg_has_all(extended, avx512)) return VCG_AVX2;
    /* VP2INTERSECT was measured to pay on AMD's processors only. */
    return vendor == signature_AMD_ebx && latest >> 8 & 1 ? VCG_AVX512_INTERSECT : VCG_AVX512;
}
#else
static inline vcg_backend vcg_fastest_backend(void) { return VCG_HAS_NEON ? VCG_NEON : VCG_PLAIN; }
#endif

static inline bool vcg_can_run(vcg_backend backend) {
    return backend == VCG_NEON ? VCG_HAS_NEON : backend <= vcg_fastest_backend();
}

#endif
