#include "core/capture/library_stubs.h"

#include "core/base/i18n.h"
#include "core/toolkit/libraries.h"

namespace gg {
namespace {

/// NVTX's headers define this weakly, and call what it points to.
constexpr std::string_view nvtxHook = "InitializeInjectionNvtx2_fnptr";

} // namespace

CommandResult compileWithStandIns(const NvccJob& job, std::string_view text, const std::vector<std::string>& flags,
                                  const std::stop_token& stop) {
    std::set<std::string> missing;
    CommandResult result = job.compile(text, flags, stop);
    while (result.exitCode != 0) {
        const std::string header = missingHeaderIn(result.output);
        const Path standIn = dataPath("kernels") / "stand-ins" / Path(header).filename();
        if (!missing.insert(header).second || standIn.filename() != header || !is_regular_file(standIn)) break;
        job.standIn(header, readFile(standIn));
        result = job.compile(text, flags, stop);
    }
    std::set<const Library*> lacking;
    for (const std::string& header : missing)
        if (const Library* library = libraryOfHeader(header);
            library && result.output.find(library->prefix) != std::string::npos)
            lacking.insert(library);
    for (const Library* library : lacking)
        result.output += i18n("\nThe headers of {} were not found. {}", library->name, library->howToInstall());
    return result;
}

bool usesNvtx(std::string_view object) { return object.find(nvtxHook) != std::string_view::npos; }

Path writeLibraryStubs(const TempFolder& folder, const std::set<std::string>& calls) {
    std::string text = readFile(dataPath("kernels") / "library_stub.h");
    text += fmt::format("auto* {} = __cudaAttachToNvtx;\n", nvtxHook);
    for (const std::string& call : calls) text += fmt::format("GRIDGLASS_STUB({})\n", call);
    writeFile(folder / "stubs.cpp", text);
    return folder / "stubs.cpp";
}

} // namespace gg
