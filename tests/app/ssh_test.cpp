#include "core/base/process.h"
#include "core/run/runner.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"

#include <QTest>
#include <QtWidgets>

#include <netinet/in.h>
#include <unistd.h>

#include <csignal>

namespace gg::test {
namespace {

/// An sshd on loopback whose logins start in a folder of their own. It is the host "lab" to the `ssh` on the PATH.
struct Lab {
    Lab() {
        for (const char* key : {"host", "user"})
            runCommand({"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key});
        const std::string home = folder / "";
        const int port = freePort();
        writeFile(
            folder / "server",
            fmt::format("ListenAddress 127.0.0.1:{1}\nHostKey {0}host\nAuthorizedKeysFile {0}user.pub\nStrictModes "
                        "no\nPidFile none\n"
                        "ForceCommand cd {0}; echo Welcome; echo $PPID >session; eval \"$SSH_ORIGINAL_COMMAND\"\n",
                        home, port));
        writeFile(folder / "client",
                  fmt::format("Host lab\nHostName 127.0.0.1\nPort {1}\nIdentityFile {0}user\nUserKnownHostsFile "
                              "{0}known\nStrictHostKeyChecking accept-new\n",
                              home, port));
        writeFile(folder / "ssh", fmt::format("#!/bin/sh\nexec /usr/bin/ssh -F {}client \"$@\"\n", home));
        permissions(folder / "ssh", std::filesystem::perms::owner_all);
        qputenv("PATH", QByteArray::fromStdString(home) + ":" + path);
        if (::getuid() == 0) std::filesystem::create_directories("/run/sshd");
        server.emplace(std::vector<std::string>{"/usr/sbin/sshd", "-D", "-f", folder / "server"},
                       Process::Errors::Kept);
        REQUIRE(QTest::qWaitFor([] { return runCommand({"ssh", "lab", "true"}).exitCode == 0; }, 20000));
    }
    Lab(const Lab&) = delete;
    Lab& operator=(const Lab&) = delete;
    ~Lab() { qputenv("PATH", path); }

    static int freePort() {
        const Descriptor socket(::socket(AF_INET, SOCK_STREAM, 0));
        sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        REQUIRE(::bind(socket.number(), reinterpret_cast<sockaddr*>(&address), size) == 0);
        ::getsockname(socket.number(), reinterpret_cast<sockaddr*>(&address), &size);
        return ntohs(address.sin_port);
    }

    TempFolder folder;
    QByteArray path = qgetenv("PATH");
    std::optional<Process> server;
};

TEST_CASE_METHOD(Lab, "The command line names a missing or another worker, and copies it when told", "[ssh]") {
    const auto run = [](const std::string& device, const std::string& flag = "--json") {
        return runCommand({"sh", "-c", "exec \"$@\" </dev/null", "sh", programFolder() / "gridglass", "run",
                           "lesson:vector-add", "--device", device, flag});
    };
    CHECK_THAT(run("ssh:lab/sim:t4").output, has("does not have Gridglass's worker yet; add --copy-worker"));
    CHECK_THAT(run("ssh:lab/sim:t4", "--copy-worker").output, has("Simulated on NVIDIA T4") && has("c is right"));
    CHECK_THAT(run("ssh:lab/gpu:99").output, has("lab") && has("there is no"));

    const Path worker = folder / ".cache/gridglass/gridglass-worker";
    writeFile(worker, readFile(worker) + "x");
    CHECK_THAT(run("ssh:lab/sim:t4").output, has("another version"));
    server.reset();
    CHECK_THAT(run("ssh:lab").output, has("cannot reach lab") && has("refused"));
}

TEST_CASE("A host's name is never an option or a command") {
    CHECK(hostOf("ssh:ada@gpu-1.example/gpu:1") == "ada@gpu-1.example");
    for (const char* device : {"ssh:", "ssh:-V", "ssh:a@-V", "ssh:a b", "ssh:a;b", "ssh:$(a)", "ssh:`a`"})
        CHECK_THROWS_WITH(hostOf(device), has("is not a host's name"));
}

TEST_CASE_METHOD(Lab, "The window offers to copy the worker, and outlives a lost connection", "[ssh]") {
    WindowDriver driver({"sim:t4"});
    driver.open("lesson:vector-add");
    driver.session.runs.runOn("ssh:lab/sim:a100");
    REQUIRE(eventually([&] { return driver.window.findChild<QMessageBox*>() != nullptr; }));
    driver.window.findChild<QMessageBox*>()->button(QMessageBox::Yes)->click();
    REQUIRE(eventually(
        [&] { return driver.session.runs.current()->trace.device.smCount == 108 && !driver.session.engine.isBusy(); }));

    driver.session.runs.open(specOf("kernels/awkward.cu", "endless", "1", "1", {"i32[1]:0"}));
    REQUIRE(eventually([&] { return driver.session.engine.progress().has_value(); }));
    ::kill(std::stoi(readFile(folder / "session")), SIGKILL);
    REQUIRE(eventually([&] { return driver.session.engine.problem().contains("connection to lab was lost"); }));
    driver.session.runs.open(specOf("kernels/awkward.cu", "bounded", "2", "96", {"i32[192]:0"}));
    CHECK(eventually(
        [&] { return driver.session.runs.current() && driver.session.runs.current()->launch.shape.block.x == 96; }));
}

} // namespace
} // namespace gg::test
