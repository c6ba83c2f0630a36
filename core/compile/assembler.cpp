#include "core/compile/assembler.h"

#include "core/base/error.h"
#include "core/base/process.h"
#include "core/base/text.h"
#include "core/compile/toolkit.h"

#include <regex>

namespace gg {
namespace {

/// The number before `label` in ptxas's report, which leaves out what is zero.
int reported(const std::string& report, std::string_view label) {
    std::smatch match;
    return std::regex_search(report, match, std::regex(fmt::format(R"((\d+) {})", label))) ? std::stoi(match[1]) : 0;
}

/// A module written for one chip alone, such as sm_90a, must be assembled under that name.
std::string targetName(std::string_view ptx, int architecture) {
    const std::string name = fmt::format("sm_{}", architecture);
    return ptx.find(".target " + name + "a") == std::string_view::npos ? name : name + "a";
}

} // namespace

Assembled assemble(std::string_view ptx, const std::string& entry, int architecture) {
    const TempFolder folder;
    const std::string input = folder / "kernel.ptx";
    writeFile(input, ptx);
    auto [exitCode, log] = runCommand({toolkitPath("bin/ptxas"), "--verbose", "-arch=" + targetName(ptx, architecture),
                                       "--entry=" + entry, input, "-o", folder / "kernel.cubin"});
    if (exitCode != 0) {
        for (std::size_t at = 0; (at = log.find(input)) != std::string::npos;) log.replace(at, input.size(), "PTX");
        throw Refusal("the kernel does not assemble for sm_{}:\n{}", architecture, trim(log));
    }
    // Called functions have reports of their own, after the entry's.
    const std::string report = log.substr(std::min(log.find("Compiling entry function"), log.size()));
    return {readFile(folder / "kernel.cubin"),
            {.registers = reported(report, "registers"),
             .sharedBytes = reported(report, "bytes smem"),
             .barriers = reported(report, "barriers"),
             .localBytes = std::max(reported(report, "bytes stack frame"), reported(report, "bytes cumulative stack")),
             .spillBytes = reported(report, "bytes spill stores")}};
}

} // namespace gg
