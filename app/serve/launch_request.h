#pragma once

#include "app/serve/channel.h"
#include "core/run/kernel_cache.h"

namespace gg::serve {

/// A launch as the Python module describes it. The message's payloads are the contents of its buffers.
struct LaunchRequest {
    /// Eight bytes that point into a buffer.
    struct Pointer {
        std::int64_t at = 0, buffer = 0, offset = 0;
        GG_FIELDS(at, buffer, offset)
    };

    struct Buffer {
        Element element = Element::U8;
        std::vector<std::int64_t> shape;
        std::vector<Pointer> pointers;
        bool isUnset = false;
        GG_FIELDS(element, shape, pointers, isUnset)
    };

    /// An argument has one of the first three.
    struct Argument {
        std::optional<Pointer> pointer;
        std::vector<std::uint8_t> bytes;
        std::string number;                 ///< It is converted to the parameter's type.
        std::optional<TensorMap> tensorMap; ///< It comes with the pointer to its tensor.
        GG_FIELDS(pointer, bytes, number, tensorMap)
    };

    Source source;
    std::string folder, kernel;
    std::vector<std::string> includes, defines;
    std::array<std::int64_t, 3> grid{}, block{}, cluster{1, 1, 1};
    std::int64_t shared = 0;
    std::vector<Argument> arguments;
    std::vector<Buffer> buffers;
    SourceLine place;
    std::vector<std::string> notes;
    bool givesResults = true;  ///< If not, the framework runs the launch too, and this run is only for the trace.
    bool isEstimate = false;   ///< Only its time is wanted.
    bool tellsHazards = false; ///< For a launch that no run records, so that only the reply can tell of them
    GG_FIELDS(source, folder, kernel, includes, defines, grid, block, cluster, shared, arguments, buffers, place, notes,
              givesResults, isEstimate, tellsHazards)
};

/// The launch with its arguments as a snapshot, whose buffers are the last, in the request's order. Throws Refusal if
/// the arguments do not fit the kernel.
LaunchSpec specOf(const LaunchRequest& request, std::vector<std::string> contents, KernelCache& kernels,
                  const DeviceInfo& device);

} // namespace gg::serve
