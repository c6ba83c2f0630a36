#pragma once

#include "core/sim/checks/sightings.h"
#include "core/sim/warp.h"

#include <unordered_map>

namespace gg::sim {

/// Follows the values that CUDA leaves undefined through one block's registers and shared memory: what is loaded from
/// unset memory, and what a shuffle reads from a lane that takes no part. Correct code often gets such values and drops
/// them, so one is reported only once it is stored in global memory, printed, or used as an address or a condition.
class UndefinedValues {
public:
    /// Where a value came from.
    struct Origin {
        std::variant<UnsetUse, Finding> sighting;
        bool mayBePadding = false; ///< If so, it may be copied, as part of its struct.
    };

    UndefinedValues(const Program& program, Sightings& sightings) : program_(program), sightings_(sightings) {}

    void clear();
    bool hasReported(FindingKind kind, int line) const { return sightings_.has(kind, line); }
    /// Whether the block holds any such value. Only then must `pass` be called.
    const bool& areAbout() const { return areAbout_; }
    /// The op that is running leaves undefined values in these lanes.
    void add(const Warp& warp, Mask lanes, Origin origin);
    /// Before an op runs in these lanes.
    void pass(const Warp& warp, Mask lanes);
    /// After a shuffle, in which each lane took the value of the lane in `sources`.
    void exchange(const Warp& warp, Mask lanes, const Lanes<Bits>& sources);

private:
    struct Value {
        Mask lanes = 0;
        std::shared_ptr<const Origin> origin;
        bool isComputed = false; ///< If not, it has only been moved.

        Value in(Mask some) const { return {lanes & some, origin, isComputed}; }
        void join(const Value& other);
    };
    /// The value that each lane has offered to its latest shuffle is kept like a register's.
    static constexpr std::uint32_t offeredWord = UINT32_MAX;

    static Bits keyOf(const Warp& warp, std::uint32_t word) { return Bits(warp.index) << 32 | word; }
    Value valueOf(const Warp& warp, Slot slot) const;
    void assign(const Warp& warp, std::uint32_t word, Mask lanes, const Value& value);
    Value resultOf(const Warp& warp, const Effect& effect, Mask lanes) const;
    void loadShared(const Warp& warp, const Effect& effect, Mask lanes);
    void store(const Warp& warp, const Effect& effect, Mask lanes, const Value& value);
    void use(const Value& value);

    const Program& program_;
    Sightings& sightings_;
    std::unordered_map<Bits, Value> registers_;
    std::unordered_map<Bits, Value> shared_; ///< By the address of a word
    bool areAbout_ = false;
};

} // namespace gg::sim
