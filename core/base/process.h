#pragma once

#include "core/base/descriptor.h"

#include <sys/types.h>

#include <string>
#include <vector>

namespace gg {

/// A child process, started without a shell and killed when this object goes.
class Process {
public:
    enum class Errors { Inherited, InOutput, Kept };

    /// It reads from `source` if there is one, and else what is written to `input()`.
    Process(const std::vector<std::string>& command, Errors errors, const Descriptor* source = nullptr);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    const Descriptor& input() const { return input_; }
    const Descriptor& output() const { return output_; }

    /// What it has written to standard error, if that is kept.
    std::string errors() const;

    /// Waits for the end. Returns the exit code, or 128 plus the signal's number, as shells do.
    int wait();

private:
    pid_t id_ = 0;
    Descriptor input_, output_, errors_;
};

struct CommandResult {
    int exitCode = 0;
    std::string output; ///< Standard output and standard error together.
};

CommandResult runCommand(const std::vector<std::string>& command);

} // namespace gg
