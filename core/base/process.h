#pragma once

#include "core/base/descriptor.h"

#include <sys/types.h>

#include <string>
#include <vector>

namespace gg {

/// A child process, started without a shell and killed when this object goes.
class Process {
public:
    enum class Errors { Inherited, InOutput };

    Process(const std::vector<std::string>& command, Errors errors);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    const Descriptor& input() const { return input_; }
    const Descriptor& output() const { return output_; }

    /// Waits for the end. Returns the exit code, or 128 plus the signal's number, as shells do.
    int wait();

private:
    pid_t id_ = 0;
    Descriptor input_, output_;
};

struct CommandResult {
    int exitCode = 0;
    std::string output; ///< Standard output and standard error together.
};

CommandResult runCommand(const std::vector<std::string>& command);

} // namespace gg
