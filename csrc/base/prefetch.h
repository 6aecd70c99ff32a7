/* A hint that memory will soon be read. */
#ifndef VCG_PREFETCH_H
#define VCG_PREFETCH_H

#include <stdint.h>

#ifdef __GNUC__
#define VCG_PREFETCH(address) __builtin_prefetch(address)
#else
#define VCG_PREFETCH(address) ((void)(address))
#endif

/* The same for some bytes further on, which may lie outside any object. */
#define VCG_PREFETCH_AHEAD(address, bytes) \
    VCG_PREFETCH((const void *)((uintptr_t)(address) + (bytes)))

#endif
