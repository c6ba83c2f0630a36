#include "app/serve/script_capture.h"

#include "app/serve/server.h"
#include "core/capture/program_process.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstring>
#include <future>

namespace gg::serve {
namespace {

/// A named pipe with both of its ends. This process holds the script's end too until the script has ended, so that its
/// own end waits for a script that is yet to start, but not for one that has died.
struct NamedPipe {
    explicit NamedPipe(const Path& path) {
        ::mkfifo(path.c_str(), 0600);
        readEnd = openFile(path, O_RDONLY | O_NONBLOCK);
        if (!readEnd) throw Refusal("cannot open a pipe: {}", std::strerror(errno));
        writeEnd = openFile(path, O_WRONLY);
        ::fcntl(readEnd.number(), F_SETFL, 0);
        ::fcntl(readEnd.number(), F_SETPIPE_SZ, 1 << 20);
    }

    Descriptor readEnd, writeEnd;
};

} // namespace

Trace captureScript(const ProgramRequest& request, const RunOptions& options, const std::stop_token& stop) {
    const Source& script = request.sources.at(0);
    if (request.sources.size() > 1 || !request.includes.empty() || !request.defines.empty())
        throw Refusal("a Python script is captured alone, without -I or -D; its own arguments go after --");
    const char* const named = std::getenv("GRIDGLASS_PYTHON");
    const std::string python = named ? named : "python3";
    Server server(options, request.checksEveryBlock);
    const std::int64_t run = server.open("", script);

    const TempFolder folder;
    NamedPipe requests(folder / "requests");
    NamedPipe replies(folder / "replies");
    auto serving = std::async(std::launch::async, [&] {
        const Descriptor own = std::move(replies.writeEnd); // The script sees it close if the server fails.
        server.serve(requests.readEnd, own);
    });
    std::string output;
    int exitCode = 0;
    {
        const std::array scriptsEnds{std::move(requests.writeEnd), std::move(replies.readEnd)};
        // A wheel's Python has the module already. Any other finds it among the program's data.
        const std::string start = "import sys; sys.path[0] = sys.argv.pop(1); import gridglass._script as s; s.main()";
        exitCode = runProgram({python, "-u", "-c", start, dataPath("python"), folder / "", script.folder / script.name},
                              folder, request, {}, output, stop);
    }
    serving.get();

    Trace trace = std::move(server.traceOf(run));
    trace.output = std::move(output);
    trace.program.value().arguments = request.arguments;
    trace.program.value().exitCode = exitCode;
    return trace;
}

} // namespace gg::serve
