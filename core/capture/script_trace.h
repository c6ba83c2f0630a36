#pragma once

#include "core/launch/snapshot.h"
#include "core/run/runner.h"

#include <set>

namespace gg {

/// The trace of a Python script, which grows by one launch at a time. Each launch runs by itself, on a copy of the
/// memory that its arguments reach.
class ScriptTrace {
public:
    ScriptTrace(const DeviceInfo& device, RecordOptions most, bool checksAll, Source script);

    /// What to record of the next launch. Repeats get less once memory or time has been spent on the first ones.
    RecordOptions optionsFor(const LaunchSpec& spec) const;
    /// Takes the launch of a run that had those options.
    void add(const Trace& run, const SourceLine& place);
    void leaveOut(const LeftOut& kernel);
    void note(const std::string& sentence);

    Trace trace;

private:
    bool isWorthKeeping(const LaunchSpec& spec) const;

    RecordOptions most_;
    bool checksAll_;
    std::set<std::string> seen_; ///< Each kernel, alone and with each of its shapes
    KeptMemory kept_;
    std::int64_t blocks_ = 0, checkedInstructions_ = 0;
};

} // namespace gg
