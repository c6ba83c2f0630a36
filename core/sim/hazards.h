#pragma once

#include "core/device/recording.h"
#include "core/sim/warp.h"

#include <map>
#include <set>

namespace gg::sim {

struct Access;
struct Pattern;

/// Who last wrote and read each piece of some memory. The pieces are as small as the narrowest access so far.
struct Shadow {
    struct Stamp {
        std::uint32_t time = 0; ///< 0 for never
        std::uint32_t block = 0, pc = 0;
        std::uint16_t thread = 0;
        Sharing sharing = Sharing::None;
    };
    struct Piece {
        Stamp write;
        /// The latest read, and the earlier read that is most likely to race with a write.
        std::array<Stamp, 2> reads;
        std::uint32_t value = 0; ///< A hash of what was written
    };

    void refine(int bytes);

    int shift = 4;
    std::vector<Piece> pieces;
};

/// The synchronization that orders one block's accesses. A time is the number of requests that the launch has made.
struct BlockOrder {
    std::uint32_t startedAt = 0, barrierAt = 0, acquiredAt = 0;
    std::vector<std::uint32_t> metAt; ///< For each thread, the time of its latest __syncwarp(), shuffle or vote
    Shadow shared;

    struct Place {
        std::uint32_t pc = 0; ///< 0 for none
        int thread = 0;
    };
    std::vector<std::uint32_t> latestAccess; ///< For each thread, its latest access since its latest barrier
    Place waiting;                           ///< The first thread at the barrier that has yet to open
    std::vector<Place> leavers;              ///< The latest accesses of threads that exited
    struct Skip {
        Place leaver, barrier;
    };
    /// Barriers that opened without a thread which then left, by the access that this thread made last.
    std::map<std::uint32_t, Skip> skips;
};

/// Finds races, reads of unset shared memory, and barriers that a block does not reach as one. It errs toward silence:
/// docs/findings.md says where. The blocks must run on one host thread.
class Hazards {
public:
    explicit Hazards(const Program& program) : program_(program) {}

    void start(Block& block);
    /// `first` is the address of the pattern's first lane, and all its lanes are in one region.
    void check(const Warp& warp, const Access& access, const Pattern& pattern, Bits first);
    void meet(const Warp& warp, Mask lanes);
    /// At a barrier that all threads of the block must reach through one instruction.
    void arrive(const Warp& warp, Mask lanes);
    void open(Block& block);
    void exit(const Warp& warp, Mask lanes);

    void forget(const Region& released) { global_.erase(&released); }
    std::vector<Finding> findings() const;

private:
    struct Visit;
    void checkPiece(const Visit& visit, Shadow::Piece& piece);
    bool isOrdered(const Visit& visit, const Shadow::Stamp& earlier) const;
    void reportRace(const Visit& visit, const Shadow::Stamp& earlier, bool earlierWrote);
    void reportBarrier(const Block& block, BlockOrder::Place barrier, int thread, const std::string& deed);
    bool isNew(FindingKind kind, int line, int otherLine);
    int lineAt(std::uint32_t pc) const { return program_.ops[pc - 1].line; }
    std::string threadText(int thread) const;

    const Program& program_;
    std::uint32_t now_ = 1;
    std::map<const Region*, Shadow> global_;
    std::set<std::tuple<FindingKind, int, int>> reported_;
    std::set<int> racyReadLines_;
    std::vector<Finding> findings_;
};

} // namespace gg::sim
