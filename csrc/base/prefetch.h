/* A hint that memory will soon be read. */
#ifndef VCG_PREFETCH_H
#define VCG_PREFETCH_H

#ifdef __GNUC__
#define VCG_PREFETCH(address) __builtin_prefetch(address)
#else
#define VCG_PREFETCH(address) ((void)(address))
#endif

#endif
