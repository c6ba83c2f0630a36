#pragma once

#include "core/base/descriptor.h"

#include <sys/types.h>

#include <array>
#include <stop_token>
#include <string>
#include <vector>

namespace gg {

/// A child process, started without a shell. It is killed when this object goes, and also when this process dies in any
/// way.
class Process {
public:
    enum class Errors { Inherited, InOutput, Kept };
    /// What becomes of the processes that the child starts.
    enum class Descendants { ShareItsEnd, AreLeftAlone };

    /// It reads from `source` if there is one, and else what is written to `input()`.
    Process(const std::vector<std::string>& command, Errors errors, const Descriptor* source = nullptr,
            Descendants descendants = Descendants::ShareItsEnd);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    const Descriptor& input() const { return input_; }
    const Descriptor& output() const { return output_; }

    /// What it has written to standard error, if that is kept.
    std::string errors() const;

    /// It also reaches the descendants, if they share its end. Any thread may call this.
    void signal(int number) const;
    bool hasEnded() const;

    /// Waits for the end. Returns the exit code, or 128 plus the signal's number, as shells do.
    int wait();

private:
    pid_t id_ = 0;
    pid_t signalTarget_ = 0; ///< The child or its process group, as kill() takes them
    Descriptor input_, output_, errors_;
    std::array<Descriptor, 2> lifeline_;
};

struct CommandResult {
    int exitCode = 0;
    std::string output; ///< Standard output and standard error together.
};

/// A stop kills the command, and is thrown as a Refusal.
CommandResult runCommand(const std::vector<std::string>& command, const std::stop_token& stop = {});

} // namespace gg
