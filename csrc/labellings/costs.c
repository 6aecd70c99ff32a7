#include "labellings/costs.h"

#include "base/compiler.h"

static inline uint64_t cost_of(const vcg_target *target, size_t word, uint64_t points) {
    uint64_t cost = 0;
    for (size_t digit = 0; digit < target->digit_count; digit++)
        cost += vcg_bit_count(points & target->digits[digit * target->words + word]) << digit;
    return cost;
}

void vcg_forced_costs(const vcg_target *target, const uint64_t *base, const uint64_t *mask,
                      size_t states, uint64_t *costs) {
    for (size_t s = 0; s < states; s++, base += target->words, mask += target->words) {
        costs[s] = 0;
        for (size_t w = 0; w < target->words; w++)
            costs[s] += cost_of(target, w, (base[w] ^ target->wanted[w]) & (base[w] | ~mask[w]));
    }
}

vcg_status vcg_cheapest(const vcg_target *target, const uint64_t *base, const uint64_t *mask,
                        size_t states, const uint64_t *options, size_t option_count,
                        vcg_choice *best, vcg_stop *stop) {
    size_t words = target->words;
    for (size_t s = 0; s < states; s++, base += words, mask += words) {
        if (vcg_stopped(stop)) return VCG_STOPPED;
        uint64_t forced, looked_at = words;
        vcg_forced_costs(target, base, mask, 1, &forced);
        for (size_t o = 0; o < option_count && forced < best->cost; o++) {
            const uint64_t *option = options + o * words;
            uint64_t cost = forced;
            for (size_t w = 0; w < words && cost < best->cost; w++, looked_at++)
                cost += cost_of(target, w, (option[w] ^ target->wanted[w]) & mask[w] & ~base[w]);
            if (cost < best->cost) *best = (vcg_choice){cost, (int64_t)s, (int64_t)o};
        }
        vcg_spend(stop, looked_at * (1 + 2 * target->digit_count));
    }
    return VCG_OK;
}
