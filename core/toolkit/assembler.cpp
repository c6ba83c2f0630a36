#include "core/toolkit/assembler.h"

#include "core/base/error.h"
#include "core/base/process.h"
#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/toolkit/toolkit.h"

#include <csignal>
#include <optional>
#include <sstream>

namespace gg {
namespace {

/// The number before `label` in ptxas's report, which leaves out what is zero.
int reported(const std::string& report, std::string_view label) {
    const auto match = Regex(fmt::format(R"((\d+) {})", label)).find(report);
    return match ? std::stoi(match->at(1)) : 0;
}

/// A module written for one chip alone, such as sm_90a, must be assembled under that name.
std::string targetName(std::string_view ptx, int architecture) {
    const std::string name = fmt::format("sm_{}", architecture);
    return ptx.find(".target " + name + "a") == std::string_view::npos ? name : name + "a";
}

/// Triton names the newest version of PTX that its own ptxas knows, whatever the kernel uses. Returns the module under
/// this ptxas's version, if that is what the log complains of.
std::optional<std::string> withKnownVersion(std::string_view ptx, const std::string& log) {
    const auto known = Regex(R"(current version is '([\d.]+)')").find(log);
    if (!known) return std::nullopt;
    return Regex(R"(\.version[ \t]{1,80}[\d.]{3,8})").replaceAll(std::string(ptx), ".version " + known->at(1));
}

} // namespace

Assembled assemble(std::string_view ptx, const std::string& entry, int architecture) {
    const TempFolder folder;
    const std::string input = folder / "kernel.ptx";
    writeFile(input, ptx);
    std::vector<std::string> command{toolkitProgram("ptxas", translated("run any kernel")),
                                     "--verbose",
                                     "-arch=" + targetName(ptx, architecture),
                                     input,
                                     "-o",
                                     folder / "kernel.cubin"};
    if (!entry.empty()) command.push_back("--entry=" + entry);
    CommandResult result = runCommand(command);
    if (const auto older = withKnownVersion(ptx, result.output)) {
        writeFile(input, *older);
        result = runCommand(command);
    }
    auto& [exitCode, log] = result;
    if (exitCode > 128 && exitCode < 128 + NSIG)
        throw Refusal("NVIDIA's assembler ptxas crashed on this kernel for sm_{} (signal {}); a small change to the "
                      "kernel may avoid that",
                      architecture, exitCode - 128);
    if (exitCode != 0) {
        for (std::size_t at = 0; (at = log.find(input)) != std::string::npos;) log.replace(at, input.size(), "PTX");
        throw Refusal("the kernel does not assemble for sm_{}:\n{}", architecture, trim(log));
    }
    Assembled assembled{readFile(folder / "kernel.cubin")};
    constexpr std::string_view heading = "Compiling entry function '";
    for (auto at = log.find(heading); at != std::string::npos; at = log.find(heading, at)) {
        at += heading.size();
        // Called functions have reports of their own, after the entry's. Names, which may be pages long, are left out.
        std::string report;
        std::istringstream lines(log.substr(at, log.find(heading, at) - at));
        for (std::string line; std::getline(lines, line);)
            if (line.size() < 300) report += line + '\n';
        assembled.resources[log.substr(at, log.find('\'', at) - at)] = {
            .registers = reported(report, "registers"),
            .sharedBytes = reported(report, "bytes smem"),
            .barriers = reported(report, "barriers"),
            .localBytes = std::max(reported(report, "bytes stack frame"), reported(report, "bytes cumulative stack")),
            .spillBytes = reported(report, "bytes spill stores")};
    }
    return assembled;
}

} // namespace gg
