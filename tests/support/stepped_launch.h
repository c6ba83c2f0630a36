#pragma once

#include "core/base/json.h"
#include "core/replay/replay.h"
#include "core/run/element_origin.h"

namespace gg::test {

/// A launch of the only kernel of some source text, written as on the command line.
LaunchSpec specOfText(const std::string& source, std::string_view grid, std::string_view block,
                      const std::vector<std::string>& arguments);

/// One block of a launch, recorded on the simulator.
struct SteppedLaunch {
    explicit SteppedLaunch(const LaunchSpec& spec, std::int64_t block = 0,
                           std::int64_t mostBytes = steps::mostRecordBytes);

    /// The first line that holds the text.
    int lineOf(const std::string& text) const;
    /// What `gridglass inspect --json` prints.
    Json inspect(int line, std::int64_t pass = 1) const;
    Json inspect(const std::string& text, std::int64_t pass = 1) const { return inspect(lineOf(text), pass); }
    ElementOrigin origin(const std::string& buffer, std::int64_t index) const;

    static Stepper& stepper();

    BoundLaunch launch;
    steps::Steps steps;
    steps::Replay replay;
};

} // namespace gg::test
