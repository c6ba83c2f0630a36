#pragma once

#include "core/protocol/capture_log.h"
#include "core/runtime/checks/loose_ends.h"
#include "core/runtime/checks/page_guard.h"
#include "core/runtime/checks/pitches.h"
#include "core/runtime/checks/pointers.h"
#include "core/runtime/checks/race_budget.h"
#include "core/runtime/checks/unset_memory.h"
#include "core/runtime/library_work.h"

namespace gg::runtime {

/// Hears of all that a program does with CUDA, and passes it on to the checks. On a GPU it does not know which bytes a
/// kernel uses, so it checks less there.
class Checker {
public:
    Checker(const capture::Setup& setup, const Allocations& allocations, Streams& streams);

    void allocated(const Allocation& allocation);
    void releasing(const Allocation& allocation);
    void releasingOn(int stream, const Allocation& allocation, const SourceLine& place) {
        uses_.checkRelease(allocation, stream, place);
    }
    void transferred(const Work& work, const Transfer& transfer);
    /// Makes the launch through `run`, with what the simulator is to check.
    void launch(const PassedArguments& launch, KernelCall& call,
                const std::function<std::optional<LaunchOutcome>()>& run);
    void calledLibrary(const Work& work, const std::vector<Operand>& operands);
    /// As far as they lie in allocations.
    std::vector<std::span<const char>> memoryOf(const std::vector<Operand>& operands) const;
    /// A fault has come to light on a GPU.
    void faulted(Finding fault);
    /// A copy, a fill or a launch has failed, so it has not set what it was to set.
    void workFailed() { unset_.forgetAll(); }
    /// The host has asked whether some work has ended, so it knows that it may not have.
    void polled() { polledAt_ = queued_; }
    /// The simulator may use pinned and managed memory between these two.
    void openMemory() { guard_.lower(); }
    void guardMemory(const std::function<bool()>& canCatchFaults);
    /// The program has come to its end. `printCalls` counts those of its kernels on a GPU.
    void ended(std::int64_t printCalls);
    void reportLeaks(const AllocationFilter& isProgramsToFree);

    /// The host's own code does these.
    void readClock(const void* returnAddress, const void* earlierReturnAddress);
    void lendToSystem(std::span<const char> memory, bool isWritten);
    void takeBack(std::span<const char> memory) { guard_.takeBack(memory.data()); }
    enum class Outcome { NotOurs, GoesOn, GoesOnForOneInstruction };
    Outcome metGuard(const char* address, bool writes, const void* instruction);
    void madeOneInstruction() { guard_.closeAgain(); }
    /// `addresses` are those that it may have used.
    void crashed(std::span<const char* const> addresses, bool writes, const void* instruction);

    CallSites sites;
    StreamOrder order;
    HostFindings findings;

private:
    bool checksKernels() const { return checksOrder_ && isSimulated_; }
    void queue(const Work& work);
    LaunchChecks checksFor(const PassedArguments& launch, const KernelCall& call);
    void take(const LaunchOutcome& outcome, const PassedArguments& launch, const KernelCall& call);

    const Allocations& allocations_;
    Streams& streams_;
    const bool checksOrder_, isSimulated_, checksEveryBlock_;
    QueuedUses uses_{order, sites, findings};
    PageGuard guard_{uses_, allocations_};
    UnsetMemory unset_{sites, findings};
    Pitches pitches_{sites, findings};
    Pointers pointers_;
    RaceBudget budget_;
    std::map<const Function*, RaceHistory> races_;

    std::int64_t queued_ = 0, polledAt_ = 0;
    std::map<std::thread::id, ClockReading> clockReadings_;
    /// Each stream's latest launch that has printed, or on a GPU may have, if it is not known to have ended
    std::map<int, Work> printing_;
    bool hasEndedPrinting_ = false;
    std::deque<PassedArguments> latestOnGpu_;
    std::optional<Work> latestLibraryCall_;
};

} // namespace gg::runtime
