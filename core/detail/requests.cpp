#include "core/detail/requests.h"

#include "core/detail/detail.h"

#include <algorithm>
#include <utility>

namespace gg {

int LineUse::sectors() const {
    int total = 0;
    for (int line = 0; line < count; ++line) total += std::popcount(sectorsOf(line));
    return total;
}

LineUse linesOf(const Lanes<Bits>& addresses, Mask lanes, int bytes) {
    const auto laneWords = static_cast<std::uint32_t>(lowBits(allLanes, std::max(1, bytes / 4)));
    LineUse use;
    Bits highest = 0; // Addresses mostly rise, and a line above all others needs no search.
    forEachLane(lanes, [&](int lane) {
        const Bits line = addresses[lane] / lineBytes;
        int at = line > highest ? -1 : use.count - 1;
        while (at >= 0 && use.lines[at] != line) --at;
        if (at < 0) use.lines[at = use.count++] = line;
        highest = std::max(highest, line);
        use.words[at] |= laneWords << (addresses[lane] % lineBytes / 4);
    });
    return use;
}

BankUse banksOf(const Lanes<Bits>& addresses, Mask lanes, int bytes, bool isLoad) {
    const auto pairsAgree = [&](int distance) {
        return lanesWhere(lanes, [&](int lane) {
                   return hasLane(lanes, lane ^ distance) && addresses[lane] != addresses[lane ^ distance];
               }) == 0;
    };
    // A request is served in phases of 128 bytes, and only lanes of the same phase can conflict. If neighbouring lanes
    // load in pairs, half as many phases are needed.
    int lanesPerPhase = lineBytes / std::clamp(bytes, 4, 16);
    if (isLoad && bytes > 4 && (pairsAgree(1) || pairsAgree(2))) lanesPerPhase *= 2;

    BankUse use;
    for (int first = 0; first < laneCount; first += lanesPerPhase) {
        Lanes<Lanes<Bits>> seen; // NOLINT(*-member-init): `counts` says how much is filled
        Lanes<int> counts{};
        forEachLane(lanes & static_cast<Mask>(lowBits(allLanes, lanesPerPhase) << first), [&](int lane) {
            const Bits word = addresses[lane] / 4;
            auto& inBank = seen[word % bankCount];
            int& count = counts[word % bankCount];
            const auto turn = std::find(inBank.begin(), inBank.begin() + count, word) - inBank.begin();
            if (turn == count) inBank[count++] = word;
            use.wavefrontOf[lane] = static_cast<std::uint8_t>(use.wavefronts + turn);
        });
        const int passes = std::ranges::max(counts);
        use.wavefronts += passes;
        use.least += std::min(passes, 1);
    }
    return use;
}

int wavefrontsOf(const Lanes<Bits>& addresses, Mask lanes, int bytes, bool isLoad) {
    constexpr Bits rows = 64;
    if (bytes > 4) return banksOf(addresses, lanes, bytes, isLoad).wavefronts;
    // Each bank gets one bit for each of the rows around the first lane's.
    const Bits firstRow = addresses[firstLane(lanes)] / lineBytes - rows / 2;
    std::array<Bits, bankCount> used{};
    Bits reach = 0;
    forEachLane(lanes, [&](int lane) {
        const Bits row = addresses[lane] / lineBytes - firstRow;
        reach |= row;
        used[addresses[lane] / 4 % bankCount] |= Bits{1} << row % rows;
    });
    if (reach >= rows) return banksOf(addresses, lanes, bytes, isLoad).wavefronts;
    int most = 0;
    for (const Bits inBank : used) most = std::max(most, std::popcount(inBank));
    return most;
}

RequestCost costOf(const Lanes<Bits>& places, Mask lanes, int bytes, bool isLoad) {
    const auto distinct = [&](const auto& keyOf) {
        Lanes<Bits> keys{};
        auto* end = keys.data();
        forEachLane(lanes, [&](int lane) { *end++ = keyOf(lane); });
        if (std::is_sorted(keys.data(), end)) return static_cast<int>(std::unique(keys.data(), end) - keys.data());
        // Sorting would spend its time on branches that cannot be foreseen.
        int count = 0;
        for (const auto* key = keys.data(); key != end; ++key)
            count += std::count(std::as_const(keys).data(), key, *key) == 0 ? 1 : 0;
        return count;
    };
    const int area = areaOf(places[firstLane(lanes)]);
    if (area == SharedArea && bytes <= 4) return {wavefrontsOf(places, lanes, bytes, isLoad), 1};
    if (area == SharedArea) {
        const BankUse banks = banksOf(places, lanes, bytes, isLoad);
        return {banks.wavefronts, banks.least};
    }
    // Local memory interleaves the threads' words, so eight lanes at one offset fill a sector.
    if (area == LocalArea)
        return {distinct([&](int lane) { return places[lane] / 4 * 4 + lane / 8; }) * std::max(1, bytes / 4),
                std::popcount(lanes) * bytes};
    const int addresses = distinct([&](int lane) { return places[lane]; });
    return {area == ConstantArea ? addresses : distinct([&](int lane) { return places[lane] / sectorBytes; }),
            addresses * bytes,
            lanesWhere(lanes & lanes << 1, [&](int lane) { return places[lane] == places[lane - 1] + bytes; })};
}

} // namespace gg
