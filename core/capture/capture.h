#pragma once

#include "core/run/runner.h"

namespace gg {

struct ProgramRequest {
    std::vector<Source> sources;
    std::vector<std::string> includes, defines, arguments;
    std::optional<std::string> input; ///< Without it, the program reads this process's own
    Path workingFolder = ".";
    std::function<void(std::string_view)> onOutput; ///< Called on the running thread
    bool checksEveryBlock = false;                  ///< For races, however long that takes
    bool keepsStoppedRun = false;                   ///< Whether a stop gives the trace so far, in place of a Refusal
};

/// Builds a whole program and runs it once, on a local device. With full detail, the launches that have a snapshot are
/// then run again for their counts. A failure of the program ends up in the trace; what keeps it from running is
/// thrown as a Refusal.
Trace captureProgram(Runner& runner, ProgramRequest request, const RunOptions& options,
                     const std::stop_token& stop = {});

/// One launch of a program, as a trace of its own whose spec runs it again.
Trace launchOf(const Trace& program, std::size_t index);

/// Gives the spec a program's shape, in such a way that the grid keeps its number of threads as the block's size moves.
void takeShape(LaunchSpec& spec, const Shape& shape);

const char* whyMemoryIsNotKept();

} // namespace gg
