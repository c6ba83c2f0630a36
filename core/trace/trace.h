#pragma once

#include "core/device/device_info.h"
#include "core/device/measurements.h"
#include "core/device/recording.h"
#include "core/device/streams.h"
#include "core/launch/contents.h"
#include "core/launch/spec.h"
#include "core/machine/machine_code.h"
#include "core/steps/steps.h"

#include <utility>

namespace gg {

enum class Origin { Measured, Simulated };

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
    std::string whyNoDetail;      ///< Set if detail was asked for and could not be had
    bool hazardsChecked = false;  ///< Only the simulator checks; any hazards are in `findings`.
    std::string sourceNote;       ///< Notes on the source and the arguments, one on each line
    std::optional<Source> header; ///< The header that the kernel is in, if any. A library's has no text.

    std::shared_ptr<const MachineCode> machineCode;
    std::string whyNoMachineCode; ///< Set if it was asked for and could not be had
    bool awaitsHints = false;     ///< Whether its modelled times will change once the machine code has been read

    steps::Steps steps; ///< From the simulator, whichever device the rest is from

    // These are set only for a launch of a whole program.
    int source = 0;
    std::string signature;                    ///< Names the kernel within that source
    std::int64_t uncheckedBlocks = 0;         ///< Those in which a race may have been missed, to save time
    std::int64_t spanNs = 0;                  ///< The duration, if the blocks were too many to keep
    std::int64_t pagingNs = 0;                ///< From its start until the last page that it has asked for has come
    std::shared_ptr<const Snapshot> snapshot; ///< If its memory was kept
    // A file keeps the blocks, the detail, the snapshot, the steps and the machine code in sections of their own.
    GG_FIELDS(kernel, shape, resources, probes, verdicts, findings, sampledBlocks, simulatedInstructions, whyNoDetail,
              hazardsChecked, sourceNote, header, source, signature, uncheckedBlocks, spanNs, pagingNs,
              whyNoMachineCode)

    /// From the first block's start to the last block's end.
    std::int64_t durationNs() const;
    /// The lines of `sourceNote`: what the compiler had to leave out, and arguments that do not fit.
    std::vector<std::string> inputNotes() const;
    /// The finding that stopped the kernel, if one did.
    const Finding* fault() const;
    bool operator==(const Launch&) const = default;
};

struct Operation {
    int stream = 0;
    std::variant<Copy, Launch, LibraryCall> work;
    std::int64_t startNs = 0;       ///< Set only in a program's trace
    bool isTimed = false;           ///< If the program died first, `startNs` is when it was queued.
    SourceLine place;               ///< Of the call that queued it
    std::optional<Parent> parent;   ///< Set if a kernel has launched it. Its stream is then its ancestor's.
    std::optional<GraphPlace> node; ///< Set if a graph has

    std::int64_t durationNs() const;
    std::int64_t endNs() const { return startNs + durationNs(); }

    bool operator==(const Operation&) const = default;
};

/// A kernel that a Python script has run, and that Gridglass could not record.
struct LeftOut {
    std::string name, why;
    std::int64_t count = 1;
    GG_FIELDS(name, why, count)
};

struct ProgramRecord {
    std::vector<Source> sources;
    std::vector<std::string> arguments;
    int exitCode = 0; ///< 128 plus the number of a signal that ended it
    std::vector<HostCall> calls;
    std::vector<Finding> findings; ///< About the host's code. Those about a kernel are with its launch.
    std::vector<Source> headers;   ///< Those that findings point into
    bool isScript = false;         ///< If so, only its launches are known, and they are laid end to end.
    std::vector<LeftOut> leftOut;
    std::vector<std::string> notes;
    std::vector<NamedRange> ranges;
    std::vector<GraphRecord> graphs;
    std::vector<ManagedBuffer> managed;
    std::vector<PageMove> pageMoves;
    GG_FIELDS(sources, arguments, exitCode, calls, findings, headers, isScript, leftOut, notes, ranges, graphs, managed,
              pageMoves)
};

/// A run, with all that is needed to draw it and to run it again.
struct Trace {
    DeviceInfo device;
    Origin origin = Origin::Measured;
    LaunchSpec spec;
    std::string output; ///< What the kernels printed
    std::vector<Operation> operations;
    std::optional<Measurements> measurements;
    std::optional<ProgramRecord> program; ///< Set if the trace is of a whole program
    GG_FIELDS(device, origin, spec, output, operations, measurements, program)

    template <class Work> std::vector<const Work*> all() const {
        std::vector<const Work*> found;
        for (const auto& operation : operations)
            if (const auto* work = std::get_if<Work>(&operation.work)) found.push_back(work);
        return found;
    }
    /// Throws Refusal when there is no such launch.
    const Launch& launch(std::size_t index = 0) const;
    Launch& launch(std::size_t index = 0) { return const_cast<Launch&>(std::as_const(*this).launch(index)); }
};

} // namespace gg
