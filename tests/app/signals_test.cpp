// What is left when a signal ends Gridglass, or when its work is stopped.
#include "core/capture/capture.h"
#include "core/trace/trace_file.h"
#include "tests/support/command.h"
#include "tests/support/fixtures.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <csignal>
#include <future>
#include <thread>

namespace gg::test {
namespace {

/// The deadline only keeps a failing test from waiting for ever.
bool comesTrue(const std::function<bool()>& condition) {
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 120s;
    for (; std::chrono::steady_clock::now() < deadline; std::this_thread::sleep_for(20ms))
        if (condition()) return true;
    return false;
}

/// A folder whose files keep compilers busy, and a Gridglass that keeps its temporary files there.
struct Doomed {
    const TempFolder folder;
    const Path temporary = folder / "temporary";
    const Path blocking = folder / "blocking.h"; ///< A pipe, so that a compiler which includes it waits for ever
    Descriptor blockingEnd;
    std::optional<Process> gridglass;

    Doomed() {
        create_directory(temporary);
        ::mkfifo(blocking.c_str(), 0600);
    }

    void start(std::vector<std::string> words) {
        words.insert(words.begin(), {"env", "--default-signal", "TMPDIR=" + temporary.string(),
                                     "DOOMED=" + temporary.string(), "XDG_RUNTIME_DIR=" + (folder / "").string(),
                                     "CUDA_VISIBLE_DEVICES=", programFolder() / "gridglass"});
        gridglass.emplace(words, Process::Errors::InOutput);
    }

    /// The processes that Gridglass has started are known by their environment, even once they have lost their parent.
    std::string livingProcesses() const {
        std::string names;
        for (const Path& process : std::filesystem::directory_iterator("/proc")) {
            const auto textOf = [&](const char* file) {
                return Descriptor(::open((process / file).c_str(), O_RDONLY | O_CLOEXEC)).contents();
            };
            if (textOf("environ").find("DOOMED=" + temporary.string()) != std::string::npos) names += textOf("comm");
        }
        return names;
    }

    bool isCompilerWaiting() {
        blockingEnd = Descriptor(::open(blocking.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
        return static_cast<bool>(blockingEnd);
    }

    void awaitOutput(std::string_view text) const {
        std::string output;
        for (char next = 0; !output.ends_with(text) && gridglass->output().read({&next, 1});) output += next;
        REQUIRE_THAT(output, has(std::string(text)));
    }

    void checkEndBy(int signal) {
        gridglass->signal(signal);
        CHECK(gridglass->wait() == 128 + signal);
        CHECK(comesTrue([&] { return livingProcesses().empty(); }));
        if (signal != SIGKILL) CHECK(is_empty(temporary));
    }
};

// A macro names the header, so that only the compiler opens it.
constexpr const char* waitsInCompiler = "#define HEADER \"blocking.h\"\n#include HEADER\nint main() {}";

TEST_CASE_METHOD(Doomed, "No signal leaves a compiler or its files behind", "[signals]") {
    writeFile(folder / "p.cu", waitsInCompiler);
    start({"capture", folder / "p.cu"});
    REQUIRE(comesTrue([&] { return isCompilerWaiting(); }));
    CHECK_THAT(livingProcesses(), has("nvcc") && has("cc1plus"));
    checkEndBy(GENERATE(SIGINT, SIGTERM, SIGHUP, SIGKILL));
}

TEST_CASE_METHOD(Doomed, "A signal ends the window's or a run's worker and compiler", "[signals]") {
    writeFile(folder / "p.cu", std::string("#include <stdio.h>\n__global__ void k() {}\n") + waitsInCompiler);
    start(GENERATE(true, false) ? std::vector<std::string>{"run", folder / "p.cu"}
                                : std::vector<std::string>{folder / "p.cu"});
    REQUIRE(comesTrue([&] { return livingProcesses().find("cc1plus") != std::string::npos && isCompilerWaiting(); }));
    CHECK_THAT(livingProcesses(), has("gridglass-work"));
    checkEndBy(SIGTERM);
}

TEST_CASE_METHOD(Doomed, "A stop ends the compiler that is at work", "[signals]") {
    writeFile(folder / "p.cu", waitsInCompiler);
    Runner runner;
    std::stop_source stop;
    auto capture = std::async(std::launch::async, [&] {
        return captureProgram(runner, {.sources = {Source::read(folder / "p.cu")}}, {"sim:h100"}, stop.get_token());
    });
    CHECK(comesTrue([&] { return isCompilerWaiting(); }));
    stop.request_stop();
    CHECK_THROWS_WITH(capture.get(), has("cancelled"));
}

TEST_CASE_METHOD(Doomed, "A signal ends a program and its children, and leaves the trace so far", "[signals]") {
    writeFile(folder / "p.cu", R"(
        #include <signal.h>
        #include <stdio.h>
        #include <unistd.h>
        __global__ void k() {}
        int main(int count, char**) {
            if (count > 1) signal(SIGINT, SIG_IGN);
            k<<<3, 1>>>();
            cudaDeviceSynchronize();
            if (fork() == 0) puts("looping");
            for (;;) pause();
        })");
    const auto [signal, ignoresInterrupt] =
        GENERATE(table<int, bool>({{SIGINT, false}, {SIGHUP, true}, {SIGKILL, true}}));
    std::vector<std::string> words{"capture", folder / "p.cu", "-o", folder / "t.ggtrace", "--"};
    if (ignoresInterrupt) words.emplace_back("ignore");
    start(words);
    awaitOutput("looping");
    checkEndBy(signal);
    if (signal == SIGKILL) return;
    const Trace trace = openTrace(folder / "t.ggtrace");
    CHECK(trace.launch().blocks.size() == 3);
    CHECK(trace.program.value().exitCode == 128 + (ignoresInterrupt ? SIGKILL : SIGINT));
}

} // namespace
} // namespace gg::test
