#pragma once

#include "core/detail/detail.h"
#include "core/detail/requests.h"
#include "core/sim/registers.h"

#include <vector>

namespace gg::sim {

/// How a request's lanes lie around its first, and all that follows from that. Most requests lie as an earlier one did,
/// and then cost one comparison of their lanes.
struct alignas(64) Pattern {
    /// All else that a request's cost depends on.
    using Kind = std::uint32_t;
    static constexpr Kind kindOf(int bytes, int machineBytes, bool isLoad) {
        return bytes << 12 | machineBytes << 20 | int{isLoad} << 28;
    }
    /// The rest of the kind: the area, and where in its line or among its banks the first lane lies.
    static constexpr Kind phaseOf(Area area, Bits first) {
        return area << 8 | static_cast<Kind>(first % (area == SharedArea ? 16 : lineBytes));
    }

    template <class Address> bool fits(const Lanes<Address>& addresses, Mask active, Kind wanted) const {
        if (lanes != active || kind != wanted) return false;
        const Address first = addresses[firstLane(active)];
        const Lanes<Address>& own = distancesAs<Address>();
        Address differences = 0;
        if (active == allLanes)
            for (int lane = 0; lane < laneCount; ++lane) differences |= own[lane] ^ (addresses[lane] - first);
        else if (active == 0xff)
            for (int lane = 0; lane < run; ++lane) differences |= own[lane] ^ (addresses[lane] - first);
        else
            for (int lane = 0; lane < laneCount; ++lane)
                differences |= (own[lane] ^ (addresses[lane] - first)) & fillOf<Address>(active, lane);
        return differences == 0;
    }

    template <class Address> const Lanes<Address>& distancesAs() const {
        if constexpr (sizeof(Address) == sizeof(Bits))
            return distances;
        else
            return narrowDistances;
    }

    Lanes<Bits> addressesFrom(Bits first) const {
        Lanes<Bits> addresses = distances;
        for (auto& address : addresses) address += first;
        return addresses;
    }

    Mask lanes = 0;
    Kind kind = 0;
    std::int64_t lowest = 0, highest = 0;
    Bits shapeHash = 0; ///< Of the lanes and their distances
    Mask together = 0;  ///< The low bits that any distance has
    int wavefronts = 0; ///< In shared or constant memory. This and the next two are worked out when they are needed.
    RequestCost counted;
    /// In a 2-D block a warp has several rows, so lanes may follow each other only within runs of eight.
    static constexpr int run = 8;
    enum class Layout : std::uint8_t {
        Scattered,
        Row,    ///< All 32 lanes follow each other.
        Runs,   ///< In each run they do, or none is active.
        Repeats ///< In each run they have one address, or none is active.
    } layout = Layout::Scattered;
    Pattern* next = this; ///< The one that came after it last time

    alignas(64) Lanes<std::uint32_t> narrowDistances{};
    Lanes<Bits> distances{}; ///< 0 for an inactive lane
    LineUse lines;           ///< Counted from the first lane's
};

/// The patterns that one host thread has seen lately.
class Patterns {
public:
    explicit Patterns(std::size_t accesses) : seen_(accesses == 0 ? 1 : capacity), latest_(accesses, {seen_.data()}) {}

    /// `access` is the instruction's number among those that use memory. The pattern lasts until the next call.
    template <class Address>
    Pattern& find(std::size_t access, const Lanes<Address>& addresses, Mask lanes, Pattern::Kind kind) {
        kind |= sizeof(Address) == sizeof(Bits) ? 1U << 31 : 0;
        Latest& latest = latest_[access];
        if (!latest.pattern->fits(addresses, lanes, kind)) lookUp(latest, addresses, lanes, kind);
        return *latest.pattern;
    }
    const Pattern& latest(std::size_t access) const { return *latest_[access].pattern; }

private:
    static constexpr int capacityBits = 7;
    static constexpr std::size_t capacity = 1 << capacityBits;
    struct Latest {
        Pattern* pattern = nullptr;
        unsigned novelties = 0; ///< How many requests in a row have had a pattern that was not known
    };
    template <class Address>
    [[gnu::noinline]] void lookUp(Latest& latest, const Lanes<Address>& addresses, Mask lanes, Pattern::Kind kind);

    std::vector<Pattern> seen_;
    std::vector<Latest> latest_; ///< By access
    unsigned learned_ = 0;
};

} // namespace gg::sim
