#pragma once

#include "core/base/numbers.h"
#include "core/device/occupancy.h"
#include "core/trace/trace.h"

#include <cmath>
#include <span>

namespace gg {

using BlockId = std::uint32_t; ///< A block's linear index

enum class BlockState { Waiting, Running, Done };

/// Rounds up to two decimals, so that one block more than a whole wave does not read as 1.00.
inline double roundedWaves(double waves) { return std::ceil(100 * waves - 1e-6) / 100; }

/// What follows from a launch's records: slots, waves, and who is resident when. Every query is a binary search.
/// It refers to the launch, which must outlive it and must not have faulted.
class Schedule {
public:
    Schedule(const Launch& launch, const DeviceInfo& device);

    const Occupancy& occupancy() const { return occupancy_; }
    std::int64_t blockCount() const { return std::ssize(blocks_); }
    /// The blocks that the whole GPU has room for at once.
    std::int64_t capacity() const { return occupancy_.blocksPerGpu; }
    int waveCount() const { return static_cast<int>((blockCount() - 1) / capacity()) + 1; }
    double waves() const { return ratioOf(blockCount(), capacity()); }
    /// If not, blocks end about as fast as the GPU can start them.
    bool fillsGpu() const { return ratioOf(peakResident_, capacity()) >= 0.7; }
    std::int64_t durationNs() const { return ends_.back(); }
    std::int64_t peakResident() const { return peakResident_; }
    std::int64_t shortestNs() const { return shortestNs_; }
    std::int64_t longestNs() const { return longestNs_; }
    std::int64_t lastStartNs() const { return starts_.back(); }

    /// The SMs' numbers in order. %smid may have gaps, so these need not be 0 to smCount - 1.
    const std::vector<int>& sms() const { return sms_; }
    int smsUsed() const { return smsUsed_; }
    /// At least the occupancy's blocks per SM, and more only if more were seen at once.
    int slotsPerSm() const { return std::max(slotsUsed_, occupancy_.blocksPerSm); }
    /// The most that any SM filled.
    int slotsUsed() const { return slotsUsed_; }

    /// A block's rank by start time, divided by the capacity.
    int wave(BlockId block) const { return static_cast<int>(waves_[block]); }
    /// Inferred: the lowest slot of its SM that was free when the block started.
    int slot(BlockId block) const { return slots_[block]; }
    BlockState state(BlockId block, double timeNs) const {
        if (timeNs < static_cast<double>(blocks_[block].startNs)) return BlockState::Waiting;
        return timeNs < static_cast<double>(blocks_[block].endNs) ? BlockState::Running : BlockState::Done;
    }

    /// The blocks that held one slot, in order.
    std::span<const BlockId> lane(int sm, int slot) const;
    /// The part of a lane that is left once the blocks that have ended by `timeNs` are skipped.
    std::span<const BlockId> notEnded(std::span<const BlockId> lane, double timeNs) const;
    /// The blocks of a lane lie far apart in memory, so whoever walks along one asks for them ahead.
    void prefetch(BlockId block) const {
        __builtin_prefetch(&blocks_[block].startNs);
        __builtin_prefetch(&blocks_[block].endNs);
        __builtin_prefetch(&waves_[block]);
    }
    std::optional<BlockId> blockAt(int sm, int slot, double timeNs) const;
    int residentOn(int sm, double timeNs) const;
    std::int64_t blocksRunOn(int sm) const;

    struct Counts {
        std::int64_t waiting, running, done;
    };
    Counts countsAt(double timeNs) const;
    /// The blocks that have not started by `timeNs`, in the order in which they will.
    std::span<const BlockId> waitingAt(double timeNs) const {
        return std::span(byStart_).last(countsAt(timeNs).waiting);
    }

    /// The nearest time at which a block starts or ends.
    double nextEvent(double timeNs) const;
    double previousEvent(double timeNs) const;

private:
    /// Returns how many numbers the SMs that got a block span.
    int assignSlots();

    std::span<const BlockRecord> blocks_;
    Occupancy occupancy_;
    std::vector<BlockId> byStart_, waves_;
    std::vector<std::int64_t> starts_, ends_; ///< Each sorted
    std::vector<std::uint16_t> slots_;
    std::vector<BlockId> byLane_;     ///< By SM number, then slot, then start
    std::vector<BlockId> laneStarts_; ///< Where each lane begins in that
    std::vector<BlockId> firstLanes_; ///< By SM number
    std::vector<int> sms_;
    int smsUsed_ = 0, slotsUsed_ = 0;
    std::int64_t peakResident_ = 0, shortestNs_ = 0, longestNs_ = 0;
};

} // namespace gg
