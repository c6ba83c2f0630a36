#include "core/base/process.h"

#include "core/base/error.h"
#include "core/base/signals.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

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
    }
};

/// Has the kernel kill a process or a group as soon as this end's pipe loses its other end. That happens even when the
/// process that holds the pipe is itself killed and can run no code.
void killOnHangUp(const Descriptor& end, pid_t target) {
    ::fcntl(end.number(), F_SETOWN, target);
    ::fcntl(end.number(), F_SETSIG, SIGKILL);
    ::fcntl(end.number(), F_SETFL, O_ASYNC);
}

/// If the child leads a session of its own, one signal reaches all that it starts. It can then still read the terminal,
/// which a mere process group in the background could not. Returns 0, or the number of an error.
int spawn(pid_t& id, std::vector<std::string> words, const posix_spawn_file_actions_t& actions, bool leadsSession) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (auto& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    sigset_t notIgnored;
    sigemptyset(&notIgnored);
    for (const int signal : {SIGINT, SIGPIPE}) sigaddset(&notIgnored, signal);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &notIgnored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | (leadsSession ? POSIX_SPAWN_SETSID : 0));
    const int error = ::posix_spawnp(&id, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    return error;
}

} // namespace

Process::Process(const std::vector<std::string>& command, Errors errors, const Descriptor* source,
                 Descendants descendants) {
    std::signal(SIGPIPE, SIG_IGN); // Writing to a dead child must be an error, not the end of this process.
    Pipe toChild;
    Pipe fromChild;
    Pipe lifeline;
    for (const Pipe* pipe : {&toChild, &fromChild})
        ::fcntl(pipe->readEnd.number(), F_SETPIPE_SZ, 1 << 20); // Most launches' records then cross in one write.
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, (source && *source ? *source : toChild.readEnd).number(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fromChild.writeEnd.number(), STDOUT_FILENO);
    if (errors == Errors::InOutput) posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    if (errors == Errors::Kept) {
        errors_ = Descriptor(::memfd_create("errors", MFD_CLOEXEC));
        posix_spawn_file_actions_adddup2(&actions, errors_.number(), STDERR_FILENO);
    }

    const std::scoped_lock lock(leftovers().mutex);
    const bool leadsSession = descendants == Descendants::ShareItsEnd;
    const int error = spawn(id_, command, actions, leadsSession);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw Refusal("cannot start {}: {}", command[0], std::strerror(error));
    signalTarget_ = leadsSession ? -id_ : id_;
    leftovers().children.insert(signalTarget_);
    lifeline_ = {std::move(lifeline.readEnd), std::move(lifeline.writeEnd)};
    // Either end may be the one that is closed first.
    for (const Descriptor& end : lifeline_) killOnHangUp(end, signalTarget_);
    input_ = std::move(toChild.writeEnd);
    output_ = std::move(fromChild.readEnd);
}

Process::~Process() {
    signal(SIGKILL);
    wait();
}

std::string Process::errors() const { return errors_.contents(); }

void Process::signal(int number) const {
    const std::scoped_lock lock(leftovers().mutex);
    if (id_ != 0) ::kill(signalTarget_, number);
}

bool Process::hasEnded() const {
    siginfo_t end{};
    return id_ == 0 || ::waitid(P_PID, id_, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid != 0;
}

int Process::wait() {
    if (id_ == 0) return 0;
    // Its number may go to another process once the status is taken, so that is done only as it leaves the list.
    siginfo_t end{};
    TEMP_FAILURE_RETRY(::waitid(P_PID, id_, &end, WEXITED | WNOWAIT));
    const std::scoped_lock lock(leftovers().mutex);
    leftovers().children.erase(signalTarget_);
    int status = 0;
    ::waitpid(std::exchange(id_, 0), &status, 0);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

CommandResult runCommand(const std::vector<std::string>& command, const std::stop_token& stop) {
    Process process(command, Process::Errors::InOutput);
    const std::stop_callback killOnStop(stop, [&] { process.signal(SIGKILL); });
    CommandResult result;
    process.output().readToEnd(result.output);
    result.exitCode = process.wait();
    if (stop.stop_requested()) throw Refusal("the run was cancelled");
    return result;
}

} // namespace gg
