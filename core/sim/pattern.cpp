#include "core/sim/pattern.h"

#include "core/sim/vector_units.h"

#include <utility>

namespace gg::sim {
namespace {

constexpr auto laneFactors = [] {
    Lanes<std::uint32_t> factors{};
    Bits state = 1;
    for (auto& factor : factors) factor = (state = state * 6364136223846793005 + 1442695040888963407) >> 32 | 1;
    return factors;
}();

Bits hashOf(const Lanes<Bits>& distances, Mask lanes) {
    Bits sum = Bits{lanes} << 20;
    for (int lane = 0; lane < laneCount; ++lane)
        sum += Bits{static_cast<std::uint32_t>(distances[lane] + 3 * (distances[lane] >> 32))} * laneFactors[lane];
    return (sum ^ sum >> 29) * 0xff51afd7ed558ccd;
}

Pattern::Layout layoutOf(const Pattern& pattern) {
    using enum Pattern::Layout;
    constexpr Mask firstOfRuns = 0x01010101;
    const Bits bytes = pattern.kind >> 12 & 0xff;
    const auto& distances = pattern.distances;
    const int first = firstLane(pattern.lanes);
    if ((pattern.lanes & firstOfRuns) * 0xff != pattern.lanes) return Scattered;
    const Bits step = distances[first + 1];
    if (step != bytes && step != 0) return Scattered;
    bool isRow = pattern.lanes == allLanes && step == bytes;
    for (int start = first; start < laneCount; start += Pattern::run) {
        if (!hasLane(pattern.lanes, start)) continue;
        for (int k = 1; k < Pattern::run; ++k)
            if (distances[start + k] != distances[start] + k * step) return Scattered;
        isRow = isRow && distances[start] == start * step;
    }
    if (isRow) return Row;
    return step == 0 ? Repeats : Runs;
}

void learn(Pattern& pattern, const Lanes<Bits>& distances, Mask lanes, Pattern::Kind kind, Bits hash) {
    std::int64_t lowest = 0;
    std::int64_t highest = 0;
    Mask together = 0;
    for (int lane = 0; lane < laneCount; ++lane) {
        lowest = std::min(lowest, static_cast<std::int64_t>(distances[lane]));
        highest = std::max(highest, static_cast<std::int64_t>(distances[lane]));
        together |= pattern.narrowDistances[lane] = static_cast<std::uint32_t>(distances[lane]);
    }
    copyLanes<laneCount>(pattern.distances.data(), distances.data());
    pattern.lanes = lanes;
    pattern.kind = kind;
    pattern.lowest = lowest;
    pattern.highest = highest;
    pattern.shapeHash = hash;
    pattern.together = together;
    pattern.wavefronts = pattern.counted.cost = pattern.lines.count = 0;
    pattern.layout = layoutOf(pattern);
}

} // namespace

template <class Address>
void Patterns::lookUp(Latest& latest, const Lanes<Address>& addresses, Mask lanes, Pattern::Kind kind) {
    Pattern& before = *latest.pattern;
    latest.pattern = before.next = quickly([&, lanes, kind] {
        // Addresses that come from the data never repeat. They stay in one place, but are given a chance now and then.
        const unsigned novelties = std::exchange(latest.novelties, 0);
        const bool isErratic = novelties > 64 && novelties % 512 > 32;
        if (!isErratic && before.next->fits(addresses, lanes, kind)) return before.next;
        const Address first = addresses[firstLane(lanes)];
        Lanes<Bits> distances; // NOLINT(*-member-init): filled below
        for (int lane = 0; lane < laneCount; ++lane)
            distances[lane] =
                static_cast<std::make_signed_t<Address>>((addresses[lane] - first) & fillOf<Address>(lanes, lane));
        const Bits hash = hashOf(distances, lanes);
        Pattern* chosen = &before;
        if (!isErratic) {
            // A pattern has two places, so that two which take turns rarely push each other out.
            const Bits key = (hash + kind) * 0x9e3779b97f4a7c15;
            Pattern* const own = &seen_[key >> (64 - capacityBits)];
            Pattern* const other = &seen_[key >> 40 & (capacity - 1)];
            for (Pattern* known : {own, other})
                if (known->shapeHash == hash && known->fits(addresses, lanes, kind)) return known;
            chosen = own->lanes == 0 || (other->lanes != 0 && ++learned_ % 2 == 0) ? own : other;
        }
        latest.novelties = novelties + 1;
        learn(*chosen, distances, lanes, kind, hash);
        return chosen;
    });
}

template void Patterns::lookUp(Latest&, const Lanes<Bits>&, Mask, Pattern::Kind);
template void Patterns::lookUp(Latest&, const Lanes<std::uint32_t>&, Mask, Pattern::Kind);

} // namespace gg::sim
