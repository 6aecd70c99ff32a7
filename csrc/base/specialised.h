/* Marks a function that is compiled into each caller, so that constant arguments simplify it. */
#ifndef VCG_SPECIALISED_H
#define VCG_SPECIALISED_H

#ifdef __GNUC__
#define VCG_SPECIALISED static inline __attribute__((always_inline))
#else
#define VCG_SPECIALISED static inline
#endif

#endif
