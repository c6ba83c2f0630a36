#include "core/toolkit/disassembler.h"

#include "core/base/process.h"
#include "core/base/text.h"
#include "core/machine/hints.h"
#include "core/machine/reader.h"
#include "core/toolkit/toolkit.h"

#include <sstream>

namespace gg {
namespace {

/// The toolkit's own, the wheel that ./run installs beside a toolkit without one, and those on PATH.
std::vector<Path> installedDisassemblers() {
    std::vector<Path> places{toolkitPath("bin/nvdisasm"), Path(GRIDGLASS_OWN_WHEELS) / "bin/nvdisasm"};
    const char* path = std::getenv("PATH");
    std::istringstream folders(path ? path : "");
    for (std::string folder; std::getline(folders, folder, ':');)
        if (folder.starts_with('/')) places.push_back(Path(folder) / "nvdisasm");
    if (const char* named = std::getenv("GRIDGLASS_NVDISASM")) places = {named};
    std::erase_if(places, [](const Path& place) {
        std::error_code unreadable;
        return !is_regular_file(place, unreadable);
    });
    return places;
}

std::string printedCodeOf(const std::string& cubin) {
    const TempFolder folder;
    writeFile(folder / "kernel.cubin", cubin);
    std::string failure = translated("NVIDIA's nvdisasm is not installed");
    for (const Path& program : installedDisassemblers()) {
        std::vector<std::string> command{program, "-c", "-gp", folder / "kernel.cubin", "-ndf"};
        CommandResult result = runCommand(command);
        // Following the data doubles the time, and only a jump through a table needs it, for its targets.
        if (result.output.find(" BRX") != std::string::npos) {
            command.pop_back();
            result = runCommand(command);
        }
        if (result.exitCode == 0) return std::move(result.output);
        failure = i18n("{} cannot read it ({})", program.string(), trim(result.output.substr(0, 200)));
    }
    throw Refusal("{}. Get it with `pip install nvidia-cuda-nvdisasm`, or put that of a CUDA 13 toolkit on PATH",
                  failure);
}

} // namespace

Disassembly disassemble(const std::string& cubin, std::string_view ptx, const std::string& entry, const SiteMap& map,
                        std::int64_t spillBytes) {
    try {
        Disassembly result{std::make_shared<const MachineCode>(readMachineCode(printedCodeOf(cubin), ptx, entry))};
        if (needsHints(map.sites, spillBytes)) result.hints = hintsOf({*result.code, map.sites, map.listing});
        return result;
    } catch (const Refusal& refusal) {
        return {.whyNone = i18n("The machine code is not shown or counted, because {}.", refusal.what())};
    }
}

} // namespace gg
