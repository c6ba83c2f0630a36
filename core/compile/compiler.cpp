#include "core/compile/compiler.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/compile/nvcc.h"
#include "core/compile/source_text.h"
#include "core/toolkit/toolkit.h"

#include <nvrtc.h>

#include <memory>
#include <optional>
#include <sstream>

namespace gg {
namespace {

/// Returns nothing on failure, and leaves the messages in `log`.
std::optional<Compiled> compileWithNvrtc(const Source& source, const CompileOptions& options, std::string& log) {
    const auto check = [](nvrtcResult result) {
        if (result != NVRTC_SUCCESS) throw Refusal("NVRTC failed: {}", nvrtcGetErrorString(result));
    };
    nvrtcProgram program = nullptr;
    check(nvrtcCreateProgram(&program, compilableText(source).c_str(), source.name.c_str(), 0, nullptr, nullptr));
    const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program, nvrtcDestroyProgram);
    const auto fetch = [&](auto getSize, auto getText) {
        std::size_t size = 0;
        check(getSize(program, &size));
        std::string text(size, '\0');
        check(getText(program, text.data()));
        return text.substr(0, text.find('\0'));
    };

    auto flags = commonFlags(options.architecture);
    // For its cache NVRTC would start the driver, which is slow, and which this process must not depend on.
    flags.insert(flags.end(), {"-std=c++20", "--no-cache"});
    if (!source.folder.empty()) flags.push_back("-I" + source.folder.string());
    for (const auto& folder : options.includes) flags.push_back("-I" + folder);
    for (const auto& define : options.defines) flags.push_back("-D" + define);
    for (const char* folder : {"include", "include/cccl"}) flags.push_back("-I" + toolkitPath(folder).string());
    std::vector<const char*> pointers;
    pointers.reserve(flags.size());
    for (const auto& flag : flags) pointers.push_back(flag.c_str());

    if (!options.instantiate.empty()) check(nvrtcAddNameExpression(program, options.instantiate.c_str()));
    if (nvrtcCompileProgram(program, static_cast<int>(pointers.size()), pointers.data()) != NVRTC_SUCCESS) {
        log = fetch(nvrtcGetProgramLogSize, nvrtcGetProgramLog);
        return std::nullopt;
    }
    const char* entry = "";
    if (!options.instantiate.empty()) check(nvrtcGetLoweredName(program, options.instantiate.c_str(), &entry));
    return Compiled{fetch(nvrtcGetPTXSize, nvrtcGetPTX), entry};
}

/// Blanks the items with an error that are not device code. Returns whether there were any.
bool dropHostCode(std::string& text, const std::vector<Diagnostic>& errors) {
    const std::string code = codeOf(text);
    bool dropped = false;
    int line = 1;
    const char* counted = code.data();
    const auto lineAt = [&](const char* place) {
        return line += static_cast<int>(std::count(std::exchange(counted, place), place, '\n'));
    };
    for (const auto item : itemsOf(code)) {
        const int first = lineAt(item.data());
        const int last = lineAt(item.data() + item.size());
        if (hasWord(item, "__global__") || hasWord(item, "__device__") ||
            std::ranges::none_of(errors, [&](const Diagnostic& error) {
                return error.isError && error.line >= first && error.line <= last;
            }))
            continue;
        const auto start = text.begin() + (item.data() - code.data());
        std::replace_if(start, start + std::ssize(item), [](char character) { return character != '\n'; }, ' ');
        dropped = true;
    }
    return dropped;
}

/// A header that is not installed gets a stand-in with what kernels commonly take from such headers. The host code that
/// then fails is left out, until the rest compiles.
Compiled compileWithNvcc(const Source& source, const CompileOptions& options) {
    constexpr std::size_t mostMissing = 24;
    const NvccJob job(source, options);
    std::string text = compilableText(source);
    const std::string ending =
        options.instantiate.empty()
            ? ""
            : fmt::format("\nconst void* gridglassKernel = (const void*)&{};", options.instantiate);
    std::vector<std::string> missing;
    while (true) {
        const auto [exitCode, log] = job.compile(text + ending, {"-ptx", "-Xcudafe", "--error_limit=1000"});
        const std::string note = missing.empty()
                                     ? ""
                                     : i18n("{} {} not found, so the host code that needs {} was left out.",
                                            join(missing), missing.size() == 1 ? translated("was") : translated("were"),
                                            missing.size() == 1 ? translated("it") : translated("them"));
        if (exitCode == 0) return {readFile(job.output()), "", note};
        if (const auto header = missingHeaderIn(log); !header.empty() && missing.size() < mostMissing) {
            job.standIn(
                missing.emplace_back(header),
                "#include <algorithm>\n#include <cassert>\n#include <cfloat>\n#include <cstdint>\n#include <cstdio>\n"
                "#include <cuda_bf16.h>\n#include <cuda_fp16.h>\n");
        } else if (missing.empty() || !dropHostCode(text, diagnosticsIn(log, source.name))) {
            throw Refusal("{} does not compile:\n{}", source.name, trim(join({log, note}, "\n")));
        }
    }
}

} // namespace

std::string compilableText(const Source& source) {
    std::string text = source.text;
    for (std::size_t at = 0; at < text.size(); ++at)
        if (text[at] == '\r' && text[at + 1] != '\n') text[at] = '\n'; // NVRTC takes no lone CR for a line's end.
    // In Shift JIS, GBK and Big5 a character may end in the byte of a backslash, which would join the next line to a
    // comment.
    const std::string code = codeOf(text);
    for (auto at = text.find('\\', 1); at != std::string::npos; at = text.find('\\', at + 1))
        if (static_cast<unsigned char>(text[at - 1]) >= 0x80 && code[at] == ' ' &&
            (text[at + 1] == '\r' || text[at + 1] == '\n'))
            text[at] = ' ';
    return text;
}

std::vector<Diagnostic> diagnosticsIn(const std::string& log, const std::string& file) {
    // NVIDIA's compilers write "a.cu(7): error: ", GCC "a.cu:7:1: fatal error: ", and ptxas "PTX, line 7; error : ".
    static const Regex pattern(
        R"(^(?:\(|:|, line )(\d{1,8})[\d:);]* (?:fatal |catastrophic )?(error|warning|fatal)[^:]*: (.*))");
    const std::string name = endingOf(file) == ".ptx" ? "PTX" : file;
    std::vector<Diagnostic> found;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("ptxas ")) line.erase(0, 6);
        if (!line.starts_with(name)) continue;
        line = line.substr(name.size(), 1000);
        if (const auto match = pattern.find(line))
            found.push_back({std::stoi(match->at(1)), match->at(2) != "warning", match->at(3)});
    }
    return found;
}

Compiled compileToPtx(const Source& source, const CompileOptions& options) {
    if (endingOf(source.name) == ".ptx") return {source.text, ""};
    std::string log;
    if (auto compiled = compileWithNvrtc(source, options, log)) return *std::move(compiled);
    // NVRTC has no host headers, not even those that nvcc always includes, and takes no host code. Its other complaints
    // would be nvcc's too, and come sooner.
    static const Regex ofHostHeader(
        R"re(JIT mode|identifier "(u_?(int|char|short|long)|\w+_t|INFINITY|NAN|NULL|M_\w+|[A-Z]+_M(AX|IN)|__\w+|cuda\w+|std)")re");
    const bool needsHost = source.text.find("#include") != std::string::npos || ofHostHeader.find(log.substr(0, 20000));
    if (needsHost) return compileWithNvcc(source, options);
    throw Refusal("{} does not compile:\n{}", source.name, trim(log));
}

} // namespace gg
