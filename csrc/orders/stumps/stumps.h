/* Which cuts split the points in a way that no earlier column does, by incremental set hashing: one
 * look-up for each of the n·m cuts, and a proof for each match. */
#ifndef VCG_STUMPS_H
#define VCG_STUMPS_H

#include "base/control.h"
#include "orders/orders.h"

/* Sets the entries of `fresh`, a zeroed dim × size table, for the places before which such a cut
 * lies. Only the bits of `hash_mask` suggest matches; the result does not depend on it. */
vcg_status vcg_fresh_cuts(const vcg_orders *orders, uint64_t hash_mask, uint8_t *fresh,
                          vcg_stop *stop);

#endif
