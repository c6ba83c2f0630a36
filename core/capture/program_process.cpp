#include "core/capture/program_process.h"

#include "core/base/i18n.h"
#include "core/base/text.h"
#include "core/protocol/capture_log.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace gg {
namespace {

/// Passes on what the program has printed, and keeps it. Returns false at the output's end.
bool takeOutput(const Process& program, const ProgramRequest& request, std::string& output) {
    constexpr std::size_t mostOutput = 16 << 20;
    std::array<char, 1 << 16> piece{};
    const auto size = TEMP_FAILURE_RETRY(::read(program.output().number(), piece.data(), piece.size()));
    if (size <= 0) return false;
    if (request.onOutput) request.onOutput({piece.data(), static_cast<std::size_t>(size)});
    if (output.size() >= mostOutput) return true;
    output.append(piece.data(), size);
    if (output.size() >= mostOutput)
        output += i18n("\n[Output after the first {} is not kept.]\n", bytesText(mostOutput));
    return true;
}

/// Does what Ctrl+C would. Once the program's runtime has started, that sends the signal itself, after it has written
/// down the times that it still holds.
void interrupt(const Process& program, const TempFolder& folder) {
    if (!openFile(folder / capture::interruptPipe, O_WRONLY | O_NONBLOCK).write("!")) program.signal(SIGINT);
}

} // namespace

Descriptor openFile(const Path& path, int flags) { return Descriptor(::open(path.c_str(), flags | O_CLOEXEC, 0600)); }

int runProgram(const std::vector<std::string>& words, const TempFolder& folder, const ProgramRequest& request,
               const ProgressListener& listener, std::string& output, const std::stop_token& stop) {
    using namespace std::chrono_literals;
    ::mkfifo((folder / capture::interruptPipe).c_str(), 0600);
    ::mkfifo((folder / capture::progressPipe).c_str(), 0600);
    const Descriptor news = openFile(folder / capture::progressPipe, O_RDWR | O_NONBLOCK);
    writeFile(folder / "input", request.input.value_or(""));
    const Descriptor input = request.input ? openFile(folder / "input", O_RDONLY) : Descriptor(::dup(STDIN_FILENO));
    std::vector<std::string> command{"env", "-C", request.workingFolder};
    command.insert(command.end(), words.begin(), words.end());
    command.insert(command.end(), request.arguments.begin(), request.arguments.end());
    Process program(command, Process::Errors::InOutput, &input);
    std::optional<std::chrono::steady_clock::time_point> deadline;
    for (bool isPrinting = true; isPrinting || !program.hasEnded();) {
        if (stop.stop_requested() && !deadline) {
            interrupt(program, folder);
            deadline = std::chrono::steady_clock::now() + 2s;
        }
        if (deadline && std::chrono::steady_clock::now() > *deadline) {
            program.signal(SIGKILL);
            break;
        }
        for (Progress progress; news.read({reinterpret_cast<char*>(&progress), sizeof progress});)
            if (listener) listener(progress);
        if (!isPrinting)
            std::this_thread::sleep_for(1ms);
        else if (program.output().readableWithin(50))
            isPrinting = takeOutput(program, request, output);
    }
    return program.wait();
}

} // namespace gg
