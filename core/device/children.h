#pragma once

#include "core/device/program_records.h"
#include "core/launch/shape.h"

#include <functional>

/// Kernels that launch kernels, as a device tells the runtime of them.
namespace gg {

/// CUDA's handles for the streams that a kernel need not create. 0 is the first of them too.
constexpr std::uint64_t legacyStream = 1, perThreadStream = 2, tailStream = 3, fireAndForgetStream = 4;

inline ChildStream childStreamOf(std::uint64_t handle) {
    if (handle == tailStream) return ChildStream::Tail;
    if (handle == fireAndForgetStream) return ChildStream::FireAndForget;
    return handle <= legacyStream ? ChildStream::OfBlock : ChildStream::Named;
}

struct ChildLaunch {
    Parent parent; ///< The device leaves `operation` to the runtime.
    int line = 0;
    std::string entry;
    Shape shape;
};

/// What a simulated kernel has queued. It runs once that kernel has.
struct QueuedChild {
    ChildLaunch launch;
    std::vector<std::string> arguments;
    int queue = 0;            ///< Numbers the streams of one grid
    std::vector<int> awaited; ///< The other queues that it waits for, through events

    /// A copy or a fill has these in place of an entry. Without a source, it fills with the value.
    char *to = nullptr, *from = nullptr;
    std::size_t bytes = 0;
    unsigned char value = 0;
};

/// What the host's runtime answers when a simulated kernel calls the runtime API. Errors are CUDA's codes.
struct RuntimeAnswers {
    std::function<int(const ChildLaunch&)> errorOf;
    std::function<const char*(int)> errorName, errorText;
    std::function<std::optional<int>(int)> attribute;
};

} // namespace gg
