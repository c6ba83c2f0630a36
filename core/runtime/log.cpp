#include "core/runtime/log.h"

#include "core/base/error.h"
#include "core/base/files.h"

#include <fcntl.h>

#include <csignal>
#include <set>
#include <thread>

namespace gg::runtime {
namespace {

bool hasStoppedRecording = false;

Descriptor openInFolder(const char* name, int flags) {
    const char* folder = std::getenv(capture::folderVariable);
    return Descriptor(folder ? ::open((Path(folder) / name).c_str(), flags | O_CLOEXEC, 0600) : -1);
}

const Descriptor& logFile() {
    // It is never closed, since the program's static objects may still call the runtime.
    static const Descriptor& file = *new Descriptor(openInFolder("log", O_WRONLY | O_CREAT | O_EXCL));
    return file;
}

// Prompts and results must come out as they would on a terminal, and also before a crash.
[[gnu::constructor]] void bufferByLine() { std::setvbuf(stdout, nullptr, _IOLBF, 0); }

} // namespace

capture::Setup readSetup() {
    capture::Setup setup;
    if (!protocol::receive(openInFolder("setup", O_RDONLY), setup))
        throw Refusal("this program runs only under gridglass capture");
    return setup;
}

bool isRecorded() { return !hasStoppedRecording && logFile(); }

void stopRecording() { hasStoppedRecording = true; }

void writeToLog(const capture::Entry& entry) {
    if (isRecorded() && !protocol::send(logFile(), entry))
        throw Refusal("cannot write the program's record: {}", std::strerror(errno));
}

void tellProgress(const Progress& progress) {
    static const Descriptor& pipe = *new Descriptor(openInFolder(capture::progressPipe, O_RDWR | O_NONBLOCK));
    if (isRecorded()) pipe.write({reinterpret_cast<const char*>(&progress), sizeof progress});
}

void remark(const std::string& text) {
    static auto& printed = *new std::set<std::string>;
    if (printed.insert(text).second) std::fprintf(stderr, "[Gridglass: %s]\n", text.c_str());
}

void giveUp(const std::string& message) {
    if (!protocol::send(logFile(), capture::Entry(protocol::Refused{message})))
        std::fprintf(stderr, "%s\n", message.c_str());
    std::fflush(nullptr);
    std::_Exit(2);
}

void onInterrupt(std::function<void()> respond) {
    // It is opened for writing too, since a pipe with no writer would be at its end at once.
    std::thread([pipe = openInFolder(capture::interruptPipe, O_RDWR), respond = std::move(respond)] {
        // The program's signals belong to its own threads.
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, nullptr);
        if (char request = 0; pipe.read({&request, 1})) respond();
    }).detach();
}

} // namespace gg::runtime
