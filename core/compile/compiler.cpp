#include "core/compile/compiler.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/compile/clean_text.h"
#include "core/compile/nvcc.h"
#include "core/compile/nvrtc_library.h"
#include "core/compile/pasted_text.h"
#include "core/compile/pytorch_text.h"
#include "core/source/source_text.h"
#include "core/toolkit/toolkit.h"

#include <memory>
#include <optional>
#include <sstream>

namespace gg {
namespace {

/// Returns nothing on failure, and leaves the messages in `log`.
std::optional<Compiled> compileWithNvrtc(const Source& source, const CompileOptions& options, std::string& log) {
    const auto check = [](nvrtcResult result) {
        if (result != NVRTC_SUCCESS) throw Refusal("NVRTC failed: {}", nvrtc().nvrtcGetErrorString(result));
    };
    std::string code = compilableText(source);
    // NVRTC takes the byte 0xFF for the end of the text. No literal holds one by now, so any other stray byte will do.
    std::ranges::replace(code, '\xff', '\xfe');
    nvrtcProgram program = nullptr;
    check(nvrtc().nvrtcCreateProgram(&program, code.c_str(), source.name.c_str(), 0, nullptr, nullptr));
    const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program, nvrtc().nvrtcDestroyProgram);
    const auto fetch = [&](auto getSize, auto getText) {
        std::size_t size = 0;
        check(getSize(program, &size));
        std::string text(size, '\0');
        check(getText(program, text.data()));
        return text.substr(0, text.find('\0'));
    };

    auto flags = commonFlags(source, options);
    // NVRTC's cache would start the driver. That is slow, and this process must work without a driver.
    flags.insert(flags.end(), {"-std=c++20", "--no-cache", "--device-int128"});
    const TempFolder scratch;
    for (const Path& folder : headerFolders(source, options.includes, scratch / "headers"))
        flags.push_back("-I" + folder.string());
    for (const auto& define : options.defines) flags.push_back("-D" + define);
    for (const char* folder : {"include", "include/cccl"}) flags.push_back("-I" + toolkitPath(folder).string());
    std::vector<const char*> pointers;
    pointers.reserve(flags.size());
    for (const auto& flag : flags) pointers.push_back(flag.c_str());

    if (!options.instantiate.empty()) check(nvrtc().nvrtcAddNameExpression(program, options.instantiate.c_str()));
    if (nvrtc().nvrtcCompileProgram(program, static_cast<int>(pointers.size()), pointers.data()) != NVRTC_SUCCESS) {
        log = fetch(nvrtc().nvrtcGetProgramLogSize, nvrtc().nvrtcGetProgramLog);
        return std::nullopt;
    }
    const char* entry = "";
    if (!options.instantiate.empty()) check(nvrtc().nvrtcGetLoweredName(program, options.instantiate.c_str(), &entry));
    return Compiled{assemblableText(fetch(nvrtc().nvrtcGetPTXSize, nvrtc().nvrtcGetPTX)), entry};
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

std::string missingHeadersNote(const std::vector<std::string>& missing) {
    if (missing.empty()) return "";
    if (missing.size() == 1) return i18n("{} was not found, so the host code that needs it was left out.", missing[0]);
    return i18n("{} were not found, so the host code that needs them was left out.", join(missing));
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
    std::vector<std::string> flags{"-ptx", "-Xcudafe", "--error_limit=1000"};
    while (true) {
        const auto [exitCode, log] = job.compile(text + ending, flags);
        const std::string note = missingHeadersNote(missing);
        if (exitCode == 0) return {assemblableText(readFile(job.output())), "", note};
        if (asksForSeparateCompilation(log) && flags.back() != "-rdc=true") {
            flags.emplace_back("-rdc=true");
        } else if (const auto header = missingHeaderIn(log); !header.empty() && missing.size() < mostMissing) {
            job.standIn(
                missing.emplace_back(header),
                "#include <algorithm>\n#include <cassert>\n#include <cfloat>\n#include <cstdint>\n#include <cstdio>\n"
                "#include <cuda_bf16.h>\n#include <cuda_fp16.h>\n");
        } else if (missing.empty() || !dropHostCode(text, diagnosticsIn(log, source.name))) {
            throw Refusal("{}", compileFailure(source, options, join({log, note}, "\n")));
        }
    }
}

/// NVRTC does not describe a function's own __shared__ variables, and nvcc, which is slower, does. Where nvcc cannot
/// run, such an array is still shown, but without its shape.
std::optional<Compiled> compileWithAllVariables(const Source& source, const CompileOptions& options) {
    try {
        return compileWithNvcc(source, options);
    } catch (const Refusal&) {
        return std::nullopt;
    }
}

} // namespace

std::string compileFailure(const Source& source, const CompileOptions& options, std::string_view log) {
    auto files = headersOf(source, options.includes);
    files.insert(files.begin(), source);
    std::vector<std::string> lines;
    for (const Source& file : files)
        std::ranges::copy(pastingMistakesIn({file.name, compilableText(file)}), std::back_inserter(lines));
    static const Regex ofClusters("(?:error|fatal).*(?:_cluster|cluster_|\\.cluster|__cluster)");
    if (options.architecture < 90 && ofClusters.find(std::string(log)))
        lines.push_back(
            i18n("Clusters of blocks need compute capability 9.0, and this code is compiled for {}.{}. Use a "
                 "simulated GPU such as sim:h100.",
                 options.architecture / 10, options.architecture % 10));
    if (log.find("__host__ function(\"cudaDeviceSynchronize\")") != std::string_view::npos)
        lines.emplace_back(
            translated("Since CUDA 12, a kernel cannot wait for the grids that it launches. Move what follows "
                       "cudaDeviceSynchronize() into a kernel of its own, and launch that with <<<blocks, threads, 0, "
                       "cudaStreamTailLaunch>>>."));
    if (!lines.empty()) lines.emplace_back(translated("The compiler's own messages follow."));
    lines.emplace_back(trim(log));
    return i18n("{} does not compile:\n{}", source.name, join(lines, "\n"));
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

std::optional<Compiled> compileQuickly(const Source& source, const CompileOptions& options) {
    std::string log;
    return compileWithNvrtc(source, options, log);
}

Compiled compileToPtx(const Source& source, const CompileOptions& options) {
    if (const auto& built = source.prebuilt) {
        const bool isMarked = options.keepsVariables && !built->markedPtx.empty();
        return {assemblableText(isMarked ? built->markedPtx : built->ptx), "", built->note};
    }
    if (isPython(source))
        throw Refusal("Gridglass does not compile Python; record the script with `gridglass capture {}`", source.name);
    if (endingOf(source.name) == ".ptx") return {assemblableText(source.text), ""};
    if (auto text = withoutPyTorch(source.text); text && *text != source.text) {
        Compiled kernels = compileToPtx({source.name, std::move(*text), source.folder}, options);
        if (kernels.note.empty()) kernels.note = translated("The host code, which is for PyTorch, was left out.");
        return kernels;
    }
    // The text mostly shows such a variable, which spares compiling twice. The PTX also shows one from a header.
    static const Regex inText(R"(\n[ \t]+__shared__ )");
    static const Regex inPtx(R"(\.(shared|global) [^;\n]{0,40} _ZZ)");
    const bool isPlainlyNeeded = options.keepsVariables && inText.find(source.text);
    if (auto compiled = isPlainlyNeeded ? compileWithAllVariables(source, options) : std::nullopt) return *compiled;
    std::string log;
    if (auto compiled = compileWithNvrtc(source, options, log)) {
        const bool isNeeded = options.keepsVariables && !isPlainlyNeeded && inPtx.find(compiled->ptx);
        return isNeeded ? compileWithAllVariables(source, options).value_or(*compiled) : *compiled;
    }
    // NVRTC has no host headers, not even those that nvcc always includes, and takes no host code. nvcc would repeat
    // its other complaints, only more slowly.
    static const Regex ofHostHeader(
        R"re(JIT mode|identifier "(u_?(int|char|short|long)|\w+_t|INFINITY|NAN|NULL|M_\w+|[A-Z]+_M(AX|IN)|__\w+|cuda\w+|std)")re");
    const bool needsHost = source.text.find("#include") != std::string::npos || ofHostHeader.find(log.substr(0, 20000));
    // Only nvcc takes names with letters beyond ASCII.
    const bool mayHaveSuchNames =
        log.find("unrecognized token") != std::string::npos && pastingMistakesIn(source).empty();
    if (needsHost || mayHaveSuchNames || asksForSeparateCompilation(log)) return compileWithNvcc(source, options);
    throw Refusal("{}", compileFailure(source, options, log));
}

} // namespace gg
