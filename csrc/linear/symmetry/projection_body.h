/* projection.h, for one back end of lanes.h. */
#include "base/lanes.h"
#include "linear/symmetry/projection.h"

VCG_LANES_BEGIN

/* For a whole number a from 0 to 2^37. (a − (p − 1)/2) / p is at least 2^-16 from a half-integer,
 * and its estimate is off by less than 2^-20, so it rounds to the floor of a/p. */
static inline lanes remainder_of(lanes a, lanes prime, lanes half, lanes reciprocal) {
    return lanes_sub_mul(a, lanes_round_product(lanes_sub(a, half), reciprocal), prime);
}

void VARIANT(vcg_project)(const vcg_projection *projection, const uint64_t *forms) {
    const vcg_projection p = *projection;
    lanes prime = lanes_all(p.prime), half = lanes_all((p.prime - 1) / 2), zero = lanes_all(0);
    lanes reciprocal = lanes_all(1 / p.prime);
    for (size_t k = p.dim; k--;) {
        double factors[VCG_PROJECTION_MOST_RANK], *image = p.images + k * p.stride;
        for (size_t c = 0; c < p.rank; c++) factors[c] = (double)(int64_t)forms[k * p.rank + c];
        for (size_t j = 0; j < p.stride; j += 4 * LANES) {
            lanes sums[4] = {zero, zero, zero, zero};
            for (size_t c = 0; c < p.rank; c++)
                for (size_t i = 0; i < 4; i++) {
                    lanes entry = lanes_load(p.columns + c * p.stride + j + i * LANES);
                    sums[i] = lanes_mul_add(lanes_all(factors[c]), entry, sums[i]);
                }
            /* The keys hold the leading entries for now. */
            for (size_t i = 0, at = j; i < 4; i++, at += LANES) {
                lanes entry = remainder_of(sums[i], prime, half, reciprocal);
                lanes later = k + 1 < p.dim ? lanes_load(p.keys + at) : zero;
                lanes_store(image + at, entry);
                lanes_store(p.keys + at, lanes_select(lanes_equal(entry, zero), later, entry));
            }
        }
    }
    for (size_t j = 0; j < p.stride; j++) p.keys[j] = p.inverses[(int32_t)p.keys[j]];
    for (size_t j = 0; j < p.stride; j += LANES) {
        lanes inverse = lanes_load(p.keys + j), key = zero;
        for (double *image = p.images + j; image < p.images + p.dim * p.stride; image += p.stride) {
            lanes entry = lanes_mul(lanes_load(image), inverse);
            entry = remainder_of(entry, prime, half, reciprocal);
            lanes_store(image, entry);
            key = lanes_mul_add(key, prime, entry);
        }
        lanes_store(p.keys + j, lanes_add(key, lanes_all(0x1p52)));
    }
}

VCG_LANES_END
