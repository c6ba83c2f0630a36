#include "core/compile/compiler.h"

#include "core/base/error.h"
#include "core/base/process.h"
#include "core/base/text.h"
#include "core/compile/toolkit.h"

#include <nvrtc.h>

#include <memory>

namespace gg {
namespace {

/// The options that both compilers read alike.
std::vector<std::string> commonFlags(const Source& source, const CompileOptions& options) {
    std::vector<std::string> flags{fmt::format("-arch=compute_{}", options.architecture), "-std=c++20", "-lineinfo"};
    if (!source.folder.empty()) flags.push_back("-I" + source.folder.string());
    for (const auto& folder : options.includes) flags.push_back("-I" + folder);
    for (const auto& define : options.defines) flags.push_back("-D" + define);
    return flags;
}

/// Returns nothing on failure, and leaves the messages in `log`.
std::optional<Compiled> compileWithNvrtc(const Source& source, const CompileOptions& options, std::string& log) {
    const auto check = [](nvrtcResult result) {
        if (result != NVRTC_SUCCESS) throw Refusal("NVRTC failed: {}", nvrtcGetErrorString(result));
    };
    nvrtcProgram program = nullptr;
    check(nvrtcCreateProgram(&program, source.text.c_str(), source.name.c_str(), 0, nullptr, nullptr));
    const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program, nvrtcDestroyProgram);
    const auto fetch = [&](auto getSize, auto getText) {
        std::size_t size = 0;
        check(getSize(program, &size));
        std::string text(size, '\0');
        check(getText(program, text.data()));
        return text.substr(0, text.find('\0'));
    };

    auto flags = commonFlags(source, options);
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

std::string quotedForC(std::string_view text) {
    std::string quoted = "\"";
    for (const char character : text) {
        const bool plain = character != '"' && character != '\\' && static_cast<unsigned char>(character) >= ' ';
        quoted += plain ? std::string(1, character) : fmt::format("\\{:03o}", character);
    }
    return quoted + '"';
}

/// nvcc hands its arguments to a shell, so nothing that the user wrote goes on its command line: macros go into the
/// source, and folders are reached through links.
Compiled compileWithNvcc(const Source& source, const CompileOptions& options) {
    const TempFolder folder;
    CompileOptions linked{options.architecture, {}, {}, {}};
    auto includes = options.includes;
    if (!source.folder.empty()) includes.insert(includes.begin(), source.folder.string());
    for (const auto& include : includes) {
        linked.includes.push_back(folder / fmt::format("include{}", linked.includes.size()));
        std::filesystem::create_directory_symlink(std::filesystem::absolute(include), linked.includes.back());
    }
    std::string text;
    for (const auto& define : options.defines) {
        const auto equals = define.find('=');
        text += fmt::format("#define {} {}\n", define.substr(0, equals),
                            equals == std::string::npos ? "1" : define.substr(equals + 1));
    }
    text += fmt::format("#line 1 {}\n{}\n", quotedForC(source.name), source.text);
    if (!options.instantiate.empty())
        text += fmt::format("const void* gridglassKernel = (const void*)&{};\n", options.instantiate);
    writeFile(folder / "source.cu", text);

    auto command = commonFlags({}, linked);
    command.insert(command.begin(),
                   {toolkitPath("bin/nvcc"), "-ptx", "-w", folder / "source.cu", "-o", folder / "source.ptx"});
    const auto [exitCode, log] = runCommand(command);
    if (exitCode != 0)
        throw Refusal("{} does not compile:\n{}", source.name,
                      trim(log.substr(0, log.rfind(" detected in the compilation"))));
    return {readFile(folder / "source.ptx"), ""};
}

} // namespace

Compiled compileToPtx(const Source& source, const CompileOptions& options) {
    if (endingOf(source.name) == ".ptx") return {source.text, ""};
    std::string log;
    if (auto compiled = compileWithNvrtc(source, options, log)) return *std::move(compiled);
    // NVRTC has no host headers and takes no host code. Its other complaints would be nvcc's too, and come sooner.
    const bool needsHost =
        source.text.find("#include") != std::string::npos || log.find("JIT mode") != std::string::npos;
    if (needsHost) return compileWithNvcc(source, options);
    throw Refusal("{} does not compile:\n{}", source.name, trim(log));
}

} // namespace gg
