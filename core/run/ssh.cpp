#include "core/run/ssh.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/protocol/messages.h"

#include <algorithm>

namespace gg {
namespace {

constexpr std::string_view remoteFolder = ".cache/gridglass"; // A login starts in the home folder.

/// The script is fixed text. The host's name is one word after "--", and holds nothing that a shell would read, since a
/// ProxyCommand may hand it to one.
std::unique_ptr<Process> startSsh(const std::string& host, const std::string& script) {
    std::vector<std::string> command{"ssh", "-T"};
    for (const char* option :
         {"BatchMode=yes", "ClearAllForwardings=yes", "ForwardAgent=no", "ForwardX11=no", "RemoteCommand=none",
          "ConnectTimeout=15", "ServerAliveInterval=5", "ServerAliveCountMax=3"})
        command.insert(command.end(), {"-o", option});
    command.insert(command.end(), {"--", host, "sh -c '" + script + "'"});
    // What ssh starts may serve the user's other connections too, as a shared connection's proxy does.
    return std::make_unique<Process>(command, Process::Errors::Kept, nullptr, Process::Descendants::AreLeftAlone);
}

[[noreturn]] void refuseConnection(const std::string& host, const Process& ssh) {
    throw Refusal("cannot reach {0} with ssh: {1}\nCheck that `ssh {0}` logs in without asking for anything.", host,
                  trim(ssh.errors()));
}

constexpr int sshFailed = 255;

} // namespace

std::string hostOf(const std::string& device) {
    if (!device.starts_with("ssh:")) return "";
    std::string host = device.substr(4, device.find('/') - 4);
    const auto isAllowed = [](char character) {
        return isNameCharacter(character) || std::string_view(".-@:").find(character) != std::string::npos;
    };
    if (host.empty() || host.starts_with('-') || host.find("@-") != std::string::npos ||
        !std::ranges::all_of(host, isAllowed))
        throw Refusal("'{}' is not a host's name; write ssh:HOST or ssh:USER@HOST, and put ports and options in your "
                      "ssh configuration",
                      host);
    return host;
}

std::unique_ptr<Process> startWorkerOn(const std::string& host, const std::stop_token& stop) {
    constexpr int notThere = 86;
    auto ssh = startSsh(host, fmt::format("test -x {0}/gridglass-worker || exit {1}; exec {0}/gridglass-worker --greet",
                                          remoteFolder, notThere));
    // A login script may print before the worker does.
    const std::string expected = protocol::greetingOf(programFolder() / "gridglass-worker");
    std::string line;
    for (char next = 0; !stop.stop_requested();) {
        if (!ssh->output().readableWithin(50)) continue;
        if (!ssh->output().read({&next, 1})) {
            const int exitCode = ssh->wait();
            if (exitCode == sshFailed) refuseConnection(host, *ssh);
            if (exitCode == notThere) throw WorkerNeeded("{} does not have Gridglass's worker yet", host);
            throw WorkerNeeded("the worker on {} does not start (status {}). {}", host, exitCode, trim(ssh->errors()));
        }
        line += next;
        if (line.ends_with(expected)) return ssh;
        if (next == '\n' && std::exchange(line, {}).find(protocol::greetingStart) != std::string::npos)
            throw WorkerNeeded("the worker on {} is of another version of Gridglass", host);
    }
    throw Refusal("connecting to {} was cancelled", host);
}

void copyWorkerTo(const std::string& host) {
    const std::string worker = readFile(programFolder() / "gridglass-worker");
    // It replaces the old one only once it is whole.
    const auto ssh = startSsh(host, fmt::format("mkdir -p {0} && cd {0} && head -c {1} >draft.$$ && test $(wc -c "
                                                "<draft.$$) = {1} && chmod +x draft.$$ && "
                                                "mv draft.$$ gridglass-worker || {{ rm -f draft.$$; exit 1; }}",
                                                remoteFolder, worker.size()));
    ssh->input().write(worker);
    std::string greetings;
    ssh->output().readToEnd(greetings);
    const int exitCode = ssh->wait();
    if (exitCode == sshFailed) refuseConnection(host, *ssh);
    if (exitCode != 0) throw Refusal("cannot copy the worker to {}: {}", host, trim(ssh->errors()));
}

} // namespace gg
