#pragma once

#include "core/detail/detail.h"
#include "core/detail/machine_hints.h"
#include "core/device/device_info.h"
#include "core/ptx/module.h"
#include "core/sim/effect.h"
#include "core/sim/memory.h"
#include "core/sim/registers.h"
#include "core/sim/shortcuts.h"
#include "core/sim/work.h"

#include <functional>

namespace gg::sim {

struct DeviceRuntime;

/// What running a stretch of code costs one warp.
struct PathCost {
    float issue = 0;   ///< Cycles of its scheduler
    float latency = 0; ///< Cycles along the chain of dependent instructions, without global memory
    float loads = 0;   ///< Round trips to global memory along that chain
};

/// How an access is meant to be seen by other threads.
enum class Sharing : std::uint8_t {
    None,
    Volatile,
    Sum,     ///< An atomic that builds on the old value
    Attempt, ///< An atomic that may replace it
    Signal   ///< An mbarrier's
};

struct Op {
    /// What it may depend on and change.
    enum class Reach : std::uint8_t {
        Registers, ///< Only those that its Effect lists, and what is fixed for the whole launch
        State,     ///< Anything but where the warp's lanes are
        Control
    };

    Action act;
    Slot guard;
    PathCost cost;            ///< The last instruction of a basic block holds the cost of the whole block.
    int line = 0;             ///< In the user's file
    int step = -1, site = -1; ///< The step and the site to tell the observer of. An access tells the observer itself.
    Reach reach = Reach::Control;
    Work work; ///< Of the whole basic block, like the cost
};

/// A parameter's place in a thread's frame of local memory.
struct FrameField {
    std::uint32_t offset = 0, size = 0;
};

struct Routine {
    std::uint32_t start = 0;
    std::uint32_t frameBytes = 0, frameAlignment = 16;
    std::vector<FrameField> parameters, results;
    std::vector<Slot> registers; ///< Saved when a call is recursive
};

/// A kernel, decoded for all launches of one shape.
struct Program {
    Shape shape;
    DeviceInfo device;
    std::vector<Op> ops;
    std::vector<Effect> effects; ///< One for each op
    /// If no warp ever waits for another, each runs to its end, and they all use one set of registers. That set then
    /// stays in the processor's nearest cache.
    bool warpsWait = false;
    std::vector<std::uint32_t> settledOps;
    std::vector<bool> isSettled;        ///< By word: whether a warp finds the same there in every block
    std::array<Shortcuts, 2> shortcuts; ///< Without and with an observer
    std::vector<Site> sites;
    std::vector<Routine> routines;    ///< The entry first
    std::vector<std::uint32_t> words; ///< A warp's registers at its start, constants included
    std::array<Slot, 3> threadIndex, blockIndex;
    Slot framePointer;
    std::vector<Slot> maybeUnset; ///< Spoilt for each block, so that none sees what the one before left
    std::vector<bool> wordsRead;  ///< Whether any instruction reads the register that starts there
    /// The shared variables, in the order of their windows. Their `bytes` are not set, since each block has its own.
    std::vector<Region> shared;
    std::vector<std::string> sharedSymbols; ///< Their names in the PTX; empty for dynamic shared memory
    std::vector<std::string> sharedNames;   ///< Those in the source
    std::uint64_t sharedBytes = 0;
    std::size_t stackBytes = 0; ///< For each thread, if the program asked for a size
    std::size_t memoryInstructions = 0;
    /// Whether blocks may affect each other, through the heap, volatile accesses or the results of atomics.
    bool blocksInteract = false;
    bool hasGlobalAtomics = false;
    bool usesHeapOrRuntime = false;
    bool readsForeignConstants = false; ///< Those that it gets a pointer to
    bool prints = false;
    DeviceRuntime* deviceRuntime = nullptr; ///< Set in a whole program, if the kernel calls the runtime API
    bool isInClusters = false;              ///< Also if the kernel asks for clusters of one block
    bool hasClusterBarrier = false;
    bool reachesOtherBlocks = false;       ///< Whether it makes addresses in their shared memory
    std::int64_t allocatedSharedBytes = 0; ///< Static and dynamic, in the units that an SM hands out
    std::set<Bits> constants;              ///< The addresses of the __constant__ variables that it names

    std::vector<std::shared_ptr<Region>> arguments;
    std::map<Bits, std::uint32_t>
        routineAt; ///< By a function's address, which is the same in all of a module's kernels

    /// Each must be as long as the one that it was decoded with.
    void setArguments(const std::vector<std::string>& bytes) const;
    bool isRead(Slot slot) const { return slot.bits != 0 && slot.word < wordsRead.size() && wordsRead[slot.word]; }

    /// These take a warp's `pc`, which has moved past the op that is running.
    int lineBefore(std::uint32_t pc) const { return ops[std::max(pc, 1U) - 1].line; }
    const Effect& effectBefore(std::uint32_t pc) const { return effects[pc - 1]; }
    /// Whether any op of that kind has the same address as the one that is running.
    bool usesAddressOf(std::uint32_t pc, Effect::Kind kind) const;
    /// Triton keeps the address of a parameter in 32 bits. `widened` leaves any other address as it is.
    Bits narrowed(Bits parameter) const;
    Bits widened(Bits address) const;
    const Region* sharedAt(Bits address) const {
        const Bits window = (address >> sharedWindowBits) - 1;
        return window < shared.size() ? &shared[window] : nullptr;
    }
};

/// A module's global and constant variables, by their names in the PTX. Each gets its place when it is first used.
using Variables = std::map<std::string, std::shared_ptr<Region>>;

/// Null if the module has no such variable.
const Region* placeVariable(const ptx::Module& module, const std::string& name, GlobalMemory& memory,
                            Variables& variables);

class Form;
/// Is told of each instruction once it has become the program's last op, or its last two.
using DecodeListener = std::function<void(Form&)>;

/// Throws a Refusal that names any instruction which the simulator lacks, and its line. Without `hints` it guesses what
/// ptxas has made of the code.
Program decode(const ptx::Module& module, const std::string& entry, const Shape& shape, const DeviceInfo& device,
               const std::vector<std::string>& arguments, GlobalMemory& memory, Variables& variables,
               const std::optional<std::vector<MachineHint>>& hints = {}, const DecodeListener& listener = {});

} // namespace gg::sim
