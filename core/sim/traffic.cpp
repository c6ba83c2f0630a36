#include "core/sim/traffic.h"

#include "core/sim/vector_units.h"

namespace gg::sim {
namespace {

[[gnu::noinline]] void learnLines(Pattern& pattern, Bits first, int bytes) {
    constexpr std::int64_t nearLines = 64;
    const auto phase = static_cast<std::int64_t>(first % lineBytes);
    const std::int64_t lowestLine = (phase + pattern.lowest) >> 7;
    const std::int64_t span = ((phase + pattern.highest) >> 7) - lowestLine + 1;
    LineUse& use = pattern.lines;
    if (span > nearLines) {
        use = linesOf(pattern.addressesFrom(first), pattern.lanes, bytes);
        for (auto& line : use.lines) line -= first / lineBytes;
        return;
    }
    // Lines that lie near each other need no search, which matters where each request is new, as in a histogram.
    quickly([&] {
        const auto laneWords = static_cast<std::uint32_t>(lowBits(allLanes, std::max(1, bytes / 4)));
        const auto start = static_cast<std::uint32_t>(phase - lowestLine * lineBytes);
        Lanes<std::uint32_t> places;                // NOLINT(*-member-init): filled below, as are the next two
        Lanes<std::uint32_t> bits;                  // NOLINT(*-member-init)
        std::array<std::uint32_t, nearLines> words; // NOLINT(*-member-init)
        for (int lane = 0; lane < laneCount; ++lane) {
            const std::uint32_t byte = start + pattern.narrowDistances[lane];
            places[lane] = byte / lineBytes;
            bits[lane] = laneWords << byte % lineBytes / 4;
        }
        constexpr std::int64_t fewLines = 16;
        std::fill_n(words.begin(), fewLines, 0);
        if (span > fewLines) std::fill(words.begin() + fewLines, words.end(), 0);
#pragma GCC unroll 32
        for (int lane = 0; lane < laneCount; ++lane) words[places[lane]] |= bits[lane];
        int count = 0;
        for (std::int64_t line = 0; line < span && count < laneCount; ++line) {
            use.lines[count] = lowestLine + line;
            use.words[count] = words[line];
            count += words[line] != 0 ? 1 : 0;
        }
        use.count = count;
    });
}

/// A sum of reals keeps its sector for two and a half turns. So atomics are counted in halves.
constexpr int halfTurnsOfReals = 5;

/// L2 takes a line's sectors one at a time, and lanes that share a word one after another.
int turnsForEachSector(const Requests& from, const Pattern& pattern) {
    if (from.isCombined) return 1;
    int words = 0;
    for (int at = 0; at < pattern.lines.count; ++at) words += std::popcount(pattern.lines.words[at]);
    return std::max(1, std::popcount(pattern.lanes) * std::max(1, from.bytes / 4) / words);
}

} // namespace

void Traffic::global(Tally& tally, const Requests& from, const Region& region, Pattern& pattern, Bits first) {
    if (pattern.lines.count == 0) learnLines(pattern, first, from.bytes);
    if (from.bytes < 4 && from.use != Use::Atomic) markBytes(from, pattern, first);
    if (from.use == Use::Load)
        return quickly([&, first] { visitLines<Use::Load>(tally, from, region, pattern, first); });
    if (from.use == Use::Store)
        return quickly([&, first] { visitLines<Use::Store>(tally, from, region, pattern, first); });
    quickly([&, first] { visitLines<Use::Atomic>(tally, from, region, pattern, first); });
}

template <Use How>
void Traffic::visitLines(Tally& tally, const Requests& from, const Region& region, const Pattern& pattern, Bits first) {
    const LineUse& lines = pattern.lines;
    const int count = lines.count;
    const int repeats = How == Use::Atomic ? turnsForEachSector(from, pattern) : 0;
    const auto block = tally.block;
    const Bits onHost = std::bit_cast<Bits>(region.bytes) - region.address;
    Ledger::Page* page = nullptr;
    int passed = 0; // The sectors that go on to L2, which all those of stores and atomics do
    int passedLines = 0;
    int turns = 0;
    for (int at = 0; at < count; ++at) {
        const Bits line = first / lineBytes + lines.lines[at];
        unsigned sectors = lines.sectorsOf(at);
        // The next block of a 2-D grid goes on along these rows, which the processor does not foresee.
        if (count <= 4)
            for (const int ahead : {lineBytes, lineBytes + lineBytes / 2})
                __builtin_prefetch(std::bit_cast<char*>(onHost + line * lineBytes + ahead), 0, 2);
        if (!page || page->number != line / Ledger::pageLines) page = &ledger.open(region, line, How, block);
        ledger.mark(*page, line, lines.words[at], How, from.bytes >= 4);
        if constexpr (How == Use::Load) {
            CachedLine& cached = l1_[(line * 0x9e3779b97f4a7c15) >> 55];
            const unsigned held = cached.line == line && cached.block == block ? cached.sectors : 0;
            cached = {line, static_cast<std::int32_t>(block), held | sectors};
            sectors &= ~held;
        }
        if constexpr (How == Use::Atomic) {
            const int own = repeats * std::max(2 * std::popcount(sectors), from.isOfReals ? halfTurnsOfReals : 0);
            page->atomics->turns[line % Ledger::pageLines / 2] += own;
            turns += own;
        }
        passed += std::popcount(sectors);
        passedLines += sectors != 0 ? 1 : 0;
    }
    tally.wavefronts += count;
    tally.l2Sectors += passed;
    if (region.isOnHost) tally.hostSectors += passed;
    if constexpr (How == Use::Load) {
        tally.l2LoadSectors += passed;
        tally.l2Reads += passedLines;
        tally.missedLoads += passed > 0 ? 1 : 0;
    } else {
        tally.l2Writes += count;
        tally.atomics += turns;
    }
}

void Traffic::markBytes(const Requests& from, const Pattern& pattern, Bits first) {
    if (pattern.layout == Pattern::Layout::Row) return ledger.markBytes(first, laneCount * from.bytes, from.use);
    const bool hasRuns = pattern.layout == Pattern::Layout::Runs;
    forEachLane(hasRuns ? pattern.lanes & 0x01010101 : pattern.lanes, [&](int lane) {
        ledger.markBytes(first + pattern.distances[lane], (hasRuns ? Pattern::run : 1) * from.bytes, from.use);
    });
}

void Traffic::learnBanks(const Requests& from, Pattern& pattern, Bits first) {
    const auto addresses = pattern.addressesFrom(first - first % std::max(from.machineBytes, 1));
    pattern.wavefronts = wavefrontsOf(addresses, pattern.lanes, from.machineBytes, from.use == Use::Load);
}

void Traffic::queueConstants(Tally& tally, const Requests& from, Pattern& pattern) {
    if (pattern.wavefronts == 0)
        pattern.wavefronts =
            costOf(pattern.addressesFrom(placeOf(ConstantArea, 1 << 20)), pattern.lanes, from.bytes, true).cost;
    tally.constants += pattern.wavefronts;
}

/// Local memory interleaves the threads' words, so lanes at one offset share a line.
void Traffic::local(Tally& tally, const Requests& from, Pattern& pattern) {
    if (pattern.wavefronts == 0)
        forEachGroup(
            pattern.lanes, [&](int lane) { return pattern.distances[lane] / 4; },
            [&](Bits, Mask) { pattern.wavefronts += std::max(1, from.bytes / 4); });
    (from.use == Use::Load ? tally.localLoads : tally.localStores) += pattern.wavefronts;
}

} // namespace gg::sim
