#include "core/toolkit/assembler.h"

#include "core/base/error.h"
#include "core/base/process.h"
#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/ptx/launches.h"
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

/// Gives the entries the resources that they have with all that they call.
void linkDeviceRuntime(Assembled& assembled, const TempFolder& folder, const std::string& target) {
    const Path library = toolkitLibraries() / "libcudadevrt.a";
    const auto [exitCode, log] =
        runCommand({toolkitProgram("nvlink", translated("run a kernel that launches kernels")), "--verbose",
                    "-arch=" + target, folder / "kernel.cubin", library, "-o", folder / "linked.cubin"});
    if (exitCode != 0) throw Refusal("the kernel does not link with CUDA's device runtime:\n{}", trim(log));
    assembled.cubin = readFile(folder / "linked.cubin");
    for (auto& [entry, resources] : assembled.resources) {
        const auto heading = log.find("'" + entry + "':\n");
        if (heading == std::string::npos) continue;
        const auto start = log.find('\n', heading) + 1;
        const std::string report = log.substr(start, log.find('\n', start) - start);
        resources.registers = reported(report, "registers");
        resources.barriers = std::max(resources.barriers, reported(report, "barriers"));
        resources.localBytes = std::max<std::int64_t>(resources.localBytes, reported(report, "stack"));
    }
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
    // Only with lines does the cubin say which PTX each machine instruction was made of.
    if (ptx.find(".loc\t") == std::string_view::npos && ptx.find(".loc ") == std::string_view::npos)
        command.emplace_back("--generate-line-info");
    // A kernel that is launched by another must be in the cubin too.
    const bool callsRuntime = ptx.find(ptx::deviceRuntimePrefix) != std::string_view::npos;
    if (callsRuntime)
        command.emplace_back("--compile-only");
    else if (!entry.empty())
        command.push_back("--entry=" + entry);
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
    if (!callsRuntime) return assembled;
    linkDeviceRuntime(assembled, folder, targetName(ptx, architecture));
    if (!entry.empty()) std::erase_if(assembled.resources, [&](const auto& other) { return other.first != entry; });
    return assembled;
}

} // namespace gg
