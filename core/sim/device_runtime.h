#pragma once

#include "core/device/children.h"
#include "core/sim/library.h"

namespace gg::sim {

/// The runtime API as the threads of one grid call it. It only notes what they queue.
struct DeviceRuntime {
    /// Whose stream a queue is: a block's, a thread's, or the one with a handle. Other queues are used only once.
    enum class Owner { Block, Thread, Handle };
    struct Prepared {
        const ptx::Function* entry = nullptr;
        Shape shape;
        Memory buffer;
    };

    const ptx::Module& module;
    const RuntimeAnswers& answers;
    std::vector<QueuedChild> queued;

    std::map<Bits, Prepared> prepared; ///< By the address of the buffer for its arguments
    std::map<std::pair<Owner, Bits>, int> queues;
    int queueCount = 0;
    std::map<int, std::vector<int>> awaited;   ///< What each queue's next work must wait for
    std::map<Bits, std::optional<int>> events; ///< The queue that each was recorded in
    std::set<Bits> streams;
    Bits lastHandle = 0x1000;
    std::map<Bits, int> lastErrors; ///< By thread
    std::map<const char*, Memory> texts;
};

/// Null if the simulator lacks it.
LibraryFunction deviceRuntimeFunction(std::string_view name);

} // namespace gg::sim
