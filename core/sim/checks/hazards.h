#pragma once

#include "core/sim/checks/block_order.h"
#include "core/sim/checks/race_evidence.h"
#include "core/sim/checks/undefined_values.h"

namespace gg::sim {

struct Access;
struct Pattern;

/// Follows each lane of some blocks, to find races, reads of unset shared memory, and barriers that a block does not
/// reach as one. It errs toward silence: docs/findings.md says where. Those blocks must run on one host thread.
class Hazards {
public:
    /// It gives up on a block once it has followed `mostFollowed` lanes' accesses.
    Hazards(const Program& program, std::int64_t mostFollowed);

    /// Forgets what earlier blocks did to global memory, and allows so many more lanes' accesses.
    void startAnew(std::int64_t mostFollowed) {
        global_.clear();
        mostFollowed_ = followed_ + mostFollowed;
    }
    void start(BlockOrder& order, std::int64_t block) const;
    /// Returns false if it follows the block no further. `owner` is null unless the region is that block's shared
    /// memory.
    bool check(BlockOrder& order, UndefinedValues& undefined, const Warp& warp, const Access& access,
               const Region& region, const Pattern& pattern, std::int64_t offset, BlockOrder* owner);
    void meet(BlockOrder& order, const Warp& warp, Mask lanes) const;
    void branch(BlockOrder& order, const Warp& warp, Mask lanes, std::uint32_t target) const;
    /// At a barrier that all threads of the block must reach through one instruction.
    void arrive(BlockOrder& order, const Warp& warp, Mask lanes);
    void open(BlockOrder& order);
    void arriveInCluster(BlockOrder& order, const Warp& warp) const { order.release(warp, now_); }
    void exit(BlockOrder& order, const Warp& warp, Mask lanes);
    void forget(const Region& released) { global_.erase(&released); }

    std::int64_t followed() const { return followed_; }
    /// `seen` are the findings of the other checks, which it tells unless a race explains them.
    std::vector<Finding> findingsWith(std::vector<Finding> seen) const;

private:
    struct Visit;

    void noteThreads(Visit& visit, const Warp& warp);
    void checkPresence(const Visit& visit);
    void reportAbsence(const Guest& guest, const BlockOrder& owner, Absence absence);
    void checkRead(const Visit& visit, Shadow::Piece& piece);
    void checkWrite(const Visit& visit, Shadow::Piece& piece);
    void checkLookAtAtomic(const Visit& visit, const Stamp& atomic);
    void noteRace(std::map<RaceKey, RaceEvidence>& races, const Visit& visit, const Stamp& earlier,
                  bool earlierWrites) const;
    Finding unsetFinding(const Visit& visit) const;
    void reportSkip(const BlockOrder& order, const BlockOrder::Skip& skip, const std::string& deed, int otherLine);
    bool isNew(FindingKind kind, int line) { return reported_.emplace(kind, line).second; }
    int lineAt(std::uint32_t pc) const { return program_.lineBefore(pc); }

    const Program& program_;
    std::int64_t mostFollowed_, followed_ = 0;
    std::vector<bool> mayWait_;       ///< For each op, whether a volatile load there may be waiting for another thread
    std::vector<bool> looksAhead_;    ///< For each op, whether it loads what the thread then updates with an atomic
    std::vector<int> barriersBefore_; ///< For each op and for the end
    std::uint32_t now_ = 1;
    std::array<int, 256> barrierLines_{}; ///< By how many barriers a block had passed before
    std::map<const Region*, Shadow> global_;

    std::map<RaceKey, RaceEvidence> races_;
    std::set<std::uint32_t> contestedStores_; ///< Those that overwrote another thread's, with nothing to order them
    std::set<int> steppedLines_;
    /// Plain reads of what another block's atomic replaces are races only if a block orders its own by a barrier.
    std::map<RaceKey, RaceEvidence> looks_;
    std::set<RaceKey> looksAfterBarrier_, carelessLooks_;

    std::set<std::pair<FindingKind, int>> reported_;
    std::set<std::pair<Absence, int>> reportedAbsences_;
    std::vector<Finding> findings_;
};

} // namespace gg::sim
