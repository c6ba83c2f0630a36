#include "core/base/process.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

namespace gg {
namespace {

struct Pipe {
    Descriptor readEnd, writeEnd;

    Pipe() {
        std::array<int, 2> ends{};
        if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw Refusal("cannot open a pipe: {}", std::strerror(errno));
        readEnd = Descriptor(ends[0]);
        writeEnd = Descriptor(ends[1]);
        ::fcntl(ends[0], F_SETPIPE_SZ, 1 << 20); // Most launches' records then cross in one write.
    }
};

} // namespace

Process::Process(const std::vector<std::string>& command, Errors errors, const Descriptor* source) {
    std::signal(SIGPIPE, SIG_IGN); // Writing to a dead child must be an error, not the end of this process.
    Pipe toChild;
    Pipe fromChild;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, (source && *source ? *source : toChild.readEnd).number(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fromChild.writeEnd.number(), STDOUT_FILENO);
    if (errors == Errors::InOutput) posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    if (errors == Errors::Kept) {
        errors_ = Descriptor(::memfd_create("errors", MFD_CLOEXEC));
        posix_spawn_file_actions_adddup2(&actions, errors_.number(), STDERR_FILENO);
    }

    auto words = command;
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (auto& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const int error = ::posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw Refusal("cannot start {}: {}", command[0], std::strerror(error));
    input_ = std::move(toChild.writeEnd);
    output_ = std::move(fromChild.readEnd);
}

Process::~Process() {
    if (id_ == 0) return;
    ::kill(id_, SIGKILL);
    wait();
}

std::string Process::errors() const { return errors_.contents(); }

int Process::wait() {
    int status = 0;
    if (id_ != 0) TEMP_FAILURE_RETRY(::waitpid(id_, &status, 0));
    id_ = 0;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

CommandResult runCommand(const std::vector<std::string>& command) {
    Process process(command, Process::Errors::InOutput);
    CommandResult result;
    process.output().readToEnd(result.output);
    result.exitCode = process.wait();
    return result;
}

} // namespace gg
