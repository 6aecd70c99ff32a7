/* The Tutte polynomial at (0, y), which is the flow polynomial at 1 − y up to sign. It walks the
 * tree of dual.h, with O(size) more steps at each node.
 *
 * Let G = (−1)^rank·T(0, y) and [s] = 1 + y + … + y^(s − 1). If the parallel classes have sizes
 * s_i, then G = 1 − Σ [s_i]·G(the classes before the i-th, projected along it). In rank 2,
 * G = 1 − Σ [s_i] + ([Σ s_i] − Σ [s_i]) / (y − 1). */
#ifndef VCG_COUNT_FLOW_POLYNOMIAL_H
#define VCG_COUNT_FLOW_POLYNOMIAL_H

#include "linear/count/problem.h"

/* The subtree's share of G: size + 1 coefficients, from the constant on, modulo a number between
 * 2^61 and 2^62. The vectors and the task are as in dual.h. */
vcg_status vcg_flow_polynomial(const vcg_residues *vectors, const vcg_subtree *task,
                               uint64_t modulus, uint64_t *share, vcg_stop *stop);

#endif
