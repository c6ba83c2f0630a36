#pragma once

#include "core/run/runner.h"

namespace gg::cli {

/// The options that say what to run and where, as typed.
struct LaunchOptions {
    std::string source, device, kernel, grid, block, cluster, shared, detail;
    std::vector<std::string> arguments, variables, includes, defines, expected;
    std::optional<double> tolerance;
    std::optional<double> timeoutSeconds;
    std::int64_t sampleBlocks = 0;
    bool copiesWorker = false, guesses = false;

    /// The source with the options laid over what it says itself. What is to be guessed is only marked.
    LaunchSpec spec() const;
    /// The same with the guesses made, for which the source is compiled.
    LaunchSpec spec(KernelCache& kernels) const;
    LaunchSpec laidOver(LaunchSpec result) const;
    RunOptions runOptions() const;
};

} // namespace gg::cli
