#pragma once

#include "core/device/device_info.h"
#include "core/device/measurements.h"
#include "core/device/recording.h"
#include "core/launch/contents.h"
#include "core/launch/spec.h"

namespace gg {

enum class Origin { Measured, Simulated };

enum class Direction { HostToDevice, DeviceToHost };

struct Copy {
    Direction direction = Direction::HostToDevice;
    std::string buffer;
    std::int64_t bytes = 0;
    std::int64_t durationNs = 0;
    GG_FIELDS(direction, buffer, bytes, durationNs)

    bool operator==(const Copy&) const = default;
};

struct Launch {
    std::string kernel;
    Shape shape;
    KernelResources resources;       ///< Of the kernel without probes
    std::vector<BlockRecord> blocks; ///< In linear order; empty when the kernel faulted
    ProbeReport probes;
    std::vector<Verdict> verdicts;
    std::vector<Finding> findings;
    std::int64_t sampledBlocks = 0;         ///< If not 0, only so many blocks ran, and the records are an estimate
    std::int64_t simulatedInstructions = 0; ///< Of PTX, over all warps
    std::optional<Detail> detail;
    std::string whyNoDetail;     ///< If it was asked for
    bool hazardsChecked = false; ///< On the simulator; `findings` then holds any
    // A file keeps the blocks and the detail in sections of their own.
    GG_FIELDS(kernel, shape, resources, probes, verdicts, findings, sampledBlocks, simulatedInstructions, whyNoDetail,
              hazardsChecked)

    /// From the first block's start to the last block's end.
    std::int64_t durationNs() const;
    /// The finding that stopped the kernel, if one did.
    const Finding* fault() const;
    bool operator==(const Launch&) const = default;
};

struct Operation {
    int stream = 0;
    std::variant<Copy, Launch> work;

    bool operator==(const Operation&) const = default;
};

/// A run, with all that is needed to draw it and to run it again.
struct Trace {
    DeviceInfo device;
    Origin origin = Origin::Measured;
    LaunchSpec spec;
    std::string output; ///< What the kernels printed
    std::vector<Operation> operations;
    std::optional<Measurements> measurements;
    GG_FIELDS(device, origin, spec, output, operations, measurements)

    template <class Work> std::vector<const Work*> all() const {
        std::vector<const Work*> found;
        for (const auto& operation : operations)
            if (const auto* work = std::get_if<Work>(&operation.work)) found.push_back(work);
        return found;
    }
    /// Throws Refusal when there is no such launch.
    const Launch& launch(std::size_t index = 0) const;
};

} // namespace gg
