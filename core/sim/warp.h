#pragma once

#include "core/sim/known_request.h"
#include "core/sim/program.h"

namespace gg::sim {

class Block;

/// What lanes do once all the lanes that they named have come. `present` includes those at other instructions.
using Meeting = std::function<void(Warp&, Mask lanes, Mask present)>;

/// Up to 32 threads. Lanes that a branch has parted wait in groups, and the group that is furthest behind runs next,
/// which makes them meet again where their paths do.
class Warp : public Registers {
public:
    enum class Wait {
        None,
        Turn,     ///< In a loop that may be waiting for another thread, so all others get a turn first
        Partners, ///< At a shuffle, a vote or a __syncwarp(), for the other lanes of its mask
        Barrier
    };
    struct Group {
        std::uint32_t pc = 0;
        Mask lanes = 0;
        Wait wait{};
        int barrier = 0;
        const Meeting* then = nullptr;
    };
    struct Call {
        std::uint32_t returnPc, routine;
        Bits callerFrame;
        std::vector<FrameField> results; ///< In the caller's frame
        std::vector<Bits> saved;
    };

    Warp(Block& owner, int number, std::uint32_t* words);

    void start();
    /// Runs until no lane can go on. Returns whether any ran.
    bool run();

    void jump(Mask lanes, std::uint32_t target, Wait wait = Wait::None, int barrier = 0);
    void exit(Mask lanes);
    /// Each lane waits for those of its mask in `members`, or for the whole warp if that is no operand.
    void meet(Mask lanes, Slot members, const Meeting& then);
    /// Whether all 32 lanes are here and name each other, so that there is nothing to wait for.
    bool isWhole(Mask lanes, Slot members) const {
        Mask named = lanes;
        if (members.bits != 0)
            for (const Mask mask : read<Mask>(members)) named &= mask;
        return named == allLanes;
    }
    void release(Wait wait, int barrier = 0);

    /// Throws a KernelFault that names the block, the thread and the line.
    [[noreturn]] void fault(FindingKind kind, int lane, const std::string& what, const std::string& fix = {}) const;
    KernelFault faultOf(FindingKind kind, int lane, const std::string& what, const std::string& fix) const;
    char* localMemory(int lane) { return locals[lane].data(); }

    Block& block;
    const int index;
    std::uint32_t pc = 0; ///< Of the next instruction
    Mask active = 0;
    Mask busy = 0; ///< The lanes that the observer has seen use memory
    Mask carry = 0;
    Mask atClusterBarrier = 0; ///< The lanes that have arrived since it last opened
    int laps = 0;              ///< In this turn, of loops that may be waits
    PathCost cost;
    Work work;
    std::int64_t missedLoads = 0;    ///< In L1
    std::vector<KnownRequest> known; ///< By access
    std::vector<Group> groups;
    Lanes<Mask> partners{}; ///< Of each lane's latest meeting
    Lanes<Bits> offered{};  ///< What each lane brought to it
    Lanes<std::vector<char>> locals;
    Lanes<std::vector<Call>> calls;

private:
    void setRegisters();
    void charge(const Op& op);
    void park(Group group);
    bool resume();
    void endMeetings();

    bool hasRun_ = false;
    std::array<Lanes<std::uint32_t>, 3> threadIndex_{};
    std::uint32_t rejoinPc_ = 0; ///< Where the next group that could run stands
};

} // namespace gg::sim
