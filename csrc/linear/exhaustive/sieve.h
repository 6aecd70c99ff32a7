/* Decides every labelling of a few vectors by Gordan's theorem: it is feasible unless it agrees
 * with a signed circuit or with the opposite of one.
 *
 * The labellings of the first six rows are the bits of a word. A circuit gives each further row
 * label 0, label 1 or no part, so it marks one word in a table indexed in base 3. The marks of "no
 * part" then pass to both labels. That is one step a circuit, and a few for each word. */
#ifndef VCG_SIEVE_H
#define VCG_SIEVE_H

#include "linear/exhaustive/circuits.h"

/* The table then has 3^12 words, or 4 MB. */
#define VCG_MOST_OPEN 18

/* Counts the feasible ones among the 2^open labellings whose higher bits are `prefix`. */
vcg_status vcg_sieve(const vcg_circuit *circuits, size_t count, uint32_t prefix, size_t open,
                     uint64_t *feasible, vcg_stop *stop);

#endif
