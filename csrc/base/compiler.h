/* What the kernels take from a compiler beyond the C11 that Microsoft's has too. Defining
 * VCG_LIKE_MSVC gives Clang with -fms-extensions the same code as MSVC, for tests. */
#ifndef VCG_COMPILER_H
#define VCG_COMPILER_H

#include <stdbool.h>
#include <stdint.h>

#if defined(_MSC_VER) || defined(VCG_LIKE_MSVC)
#define VCG_GNU_C 0
#else
#define VCG_GNU_C 1
#endif

#define VCG_PRAGMA(text) _Pragma(#text)

/* By halving sums, since not every processor that we build for has the instruction. */
static inline uint64_t vcg_bit_count(uint64_t word) {
    word -= word >> 1 & UINT64_C(0x5555555555555555);
    word = (word & UINT64_C(0x3333333333333333)) + (word >> 2 & UINT64_C(0x3333333333333333));
    word = (word + (word >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return word * UINT64_C(0x0101010101010101) >> 56;
}

#if VCG_GNU_C

#include <stdatomic.h>

/* Marks a function that is compiled into each caller, so that constant arguments simplify it. */
#define VCG_SPECIALISED static inline __attribute__((always_inline))
/* A hint that memory will soon be read. */
#define VCG_PREFETCH(address) __builtin_prefetch(address)
#define VCG_UNROLL(times) VCG_PRAGMA(GCC unroll times)

/* Positions in a nonzero word. */
VCG_SPECIALISED int vcg_lowest_bit(uint64_t word) { return __builtin_ctzll(word); }
VCG_SPECIALISED int vcg_highest_bit(uint64_t word) { return 63 - __builtin_clzll(word); }
/* vcg_bit_count for code that is also compiled for processors with the instruction. */
VCG_SPECIALISED int vcg_popcount(uint64_t word) { return __builtin_popcountll(word); }

/* A word that threads share. It orders no other memory. */
typedef _Atomic uint64_t vcg_atomic;

static inline uint64_t vcg_atomic_load(vcg_atomic *word) {
    return atomic_load_explicit(word, memory_order_relaxed);
}
static inline void vcg_atomic_store(vcg_atomic *word, uint64_t value) {
    atomic_store_explicit(word, value, memory_order_relaxed);
}
/* Stores `value` if the word is still `expected`, and says whether it was. */
static inline bool vcg_atomic_replace(vcg_atomic *word, uint64_t expected, uint64_t value) {
    return atomic_compare_exchange_strong(word, &expected, value);
}
/* Returns the word as it was before. */
static inline uint64_t vcg_atomic_add(vcg_atomic *word, uint64_t amount) {
    return atomic_fetch_add(word, amount);
}

#else

#ifdef _MSC_VER
#include <intrin.h>
#endif

#define VCG_SPECIALISED static __forceinline
#define VCG_PREFETCH(address) ((void)(address))
#define VCG_UNROLL(times)

static inline int vcg_popcount(uint64_t word) { return (int)vcg_bit_count(word); }
static inline int vcg_lowest_bit(uint64_t word) { return vcg_popcount(~word & (word - 1)); }
static inline int vcg_highest_bit(uint64_t word) {
    for (int shift = 1; shift < 64; shift *= 2) word |= word >> shift;
    return vcg_popcount(word) - 1;
}

typedef volatile long long vcg_atomic;

static inline uint64_t vcg_atomic_load(vcg_atomic *word) {
    return (uint64_t)__iso_volatile_load64(word);
}
static inline void vcg_atomic_store(vcg_atomic *word, uint64_t value) {
    __iso_volatile_store64(word, (long long)value);
}
static inline bool vcg_atomic_replace(vcg_atomic *word, uint64_t expected, uint64_t value) {
    long long before = (long long)expected;
    return _InterlockedCompareExchange64(word, (long long)value, before) == before;
}
static inline uint64_t vcg_atomic_add(vcg_atomic *word, uint64_t amount) {
    uint64_t before;
    do before = vcg_atomic_load(word);
    while (!vcg_atomic_replace(word, before, before + amount));
    return before;
}

#endif

/* A prefetch of some bytes further on, which may lie outside any object. */
#define VCG_PREFETCH_AHEAD(address, bytes) \
    VCG_PREFETCH((const void *)((uintptr_t)(address) + (bytes)))

/* Returns the low word of a·b and stores the high word. */
static inline uint64_t vcg_multiply(uint64_t a, uint64_t b, uint64_t *high) {
#if VCG_GNU_C && defined(__SIZEOF_INT128__)
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    *high = (uint64_t)(product >> 64);
#else
    uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    uint64_t middle = a1 * b0 + (a0 * b0 >> 32);
    *high = a1 * b1 + (middle >> 32) + ((a0 * b1 + (uint32_t)middle) >> 32);
#endif
    return a * b;
}

/* Converts between this processor's order of bytes and the little-endian one. */
static inline uint64_t vcg_little_endian(uint64_t word) {
#if VCG_GNU_C && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return __builtin_bswap64(word);
#else
    return word;
#endif
}

#endif
