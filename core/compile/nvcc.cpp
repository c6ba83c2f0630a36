#include "core/compile/nvcc.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/source/source_text.h"
#include "core/toolkit/toolkit.h"

#include <algorithm>

namespace gg {
namespace {

std::string quotedForC(std::string_view text) {
    std::string quoted = "\"";
    for (const char character : text) {
        const bool plain = character != '"' && character != '\\' && static_cast<unsigned char>(character) >= ' ';
        quoted += plain ? std::string(1, character) : fmt::format("\\{:03o}", static_cast<unsigned char>(character));
    }
    return quoted + '"';
}

/// nvcc cannot work without it, and says so in words that do not help.
void refuseIfNoHostCompiler(const std::string& source, const std::stop_token& stop) {
    if (runCommand({"sh", "-c", "command -v g++"}, stop).exitCode == 0) return;
    throw Refusal(
        "{} has host code or uses the system's headers, and compiling those takes g++, which is not installed. "
        "On Ubuntu or Debian, `sudo apt install g++` installs it",
        source);
}

/// Whether the code has instructions that only one chip knows, or asks whether it may use them.
bool isForOneChip(const Source& source, const CompileOptions& options) {
    auto files = headersOf(source, options.includes);
    files.push_back(source);
    for (const Source& file : files)
        for (const char* sign : {"wgmma.", "tcgen05", "setmaxnreg", "tensormap.replace", "tensormap_replace",
                                 "__CUDA_ARCH_FEAT_", "__CUDA_ARCH_SPECIFIC__", "__CUDA_ARCH_FAMILY_SPECIFIC__"})
            if (file.text.find(sign) != std::string::npos) return true;
    return false;
}

} // namespace

std::vector<std::string> commonFlags(const Source& source, const CompileOptions& options) {
    const char* ending = options.architecture >= 90 && isForOneChip(source, options) ? "a" : "";
    return {fmt::format("-arch=compute_{}{}", options.architecture, ending),
            options.keepsVariables ? "-G" : "-lineinfo"};
}

NvccJob::NvccJob(const Source& source, const CompileOptions& options, Language language)
    : name_(source.name), nameForNvcc_(source.name), command_(commonFlags(source, options)) {
    // Without this, nvcc would also compile the code for one chip under the plain name, as compute_90.
    if (command_[0].ends_with('a')) command_.push_back("-code" + command_[0].substr(command_[0].find('=')));
    const std::string ending = endingOf(source.name);
    // The copy lies deep in the folder, so that an include which starts with ".." finds nothing beside the copy.
    input_ = folder_ / "a/b/c/d" / (language == Language::Cuda ? "source.cu" : "source.cpp");
    if (ending == ".c") input_.replace_extension(ending);
    create_directories(input_.parent_path());
    // The PTX names the source by a path from the working folder, and ptxas cannot read a path with a quote in it.
    // A compiler that is killed leaves its temporary files, so those go into the folder too.
    const Path nvcc = absolute(toolkitProgram("nvcc", translated("compile a file with host code")));
    command_.insert(command_.begin(), {"env", "-C", folder_ / "", "TMPDIR=" + (folder_ / "").string(), nvcc});
    std::ranges::replace(nameForNvcc_, '"', '\'');
    command_.insert(command_.end(), {"-w", "--extended-lambda", "--expt-relaxed-constexpr", input_, "-o", output()});

    const auto includes = headerFolders(source, options.includes, folder_ / "headers");
    for (std::size_t k = 0; k < includes.size(); ++k) {
        const Path link = folder_ / fmt::format("include{}", k);
        create_directory_symlink(std::filesystem::absolute(includes[k]), link);
        command_.push_back("-I" + link.string());
    }
    for (const char* file : {"mixed_toolkit.sh", "mixed_toolkit.h", "older_cuda.h"})
        create_symlink(std::filesystem::absolute(dataPath("kernels") / file), folder_ / file);
    command_.insert(command_.end(), {"--cicc-prefix=sh mixed_toolkit.sh", "-isystem", folder_ / "stand-ins"});
    if (language != Language::PlainCpp)
        command_.insert(command_.end(),
                        {"-include", folder_ / "mixed_toolkit.h", "-include", folder_ / "older_cuda.h"});

    for (const auto& define : options.defines) {
        const auto equals = define.find('=');
        preamble_ += fmt::format("#define {} {}\n", define.substr(0, equals),
                                 equals == std::string::npos ? "1" : define.substr(equals + 1));
    }
    preamble_ += fmt::format("#line 1 {}\n", quotedForC(nameForNvcc_));
}

CommandResult NvccJob::compile(std::string_view text, const std::vector<std::string>& flags,
                               const std::stop_token& stop) const {
    writeFile(input_, fmt::format("{}{}\n", preamble_, text));
    auto command = command_;
    command.insert(command.end(), flags.begin(), flags.end());
    // nvcc's default standard is tried first, since C++20 takes names such as lerp that older programs define.
    CommandResult result = runCommand(command, stop);
    if (result.exitCode != 0) refuseIfNoHostCompiler(name_, stop);
    if (result.exitCode != 0 && missingHeaderIn(result.output).empty() && !asksForSeparateCompilation(result.output)) {
        command.emplace_back("-std=c++20");
        if (auto newer = runCommand(command, stop); newer.exitCode == 0 || newer.output.size() < result.output.size())
            result = std::move(newer);
    }
    auto& [exitCode, log] = result;
    log = log.substr(0, log.rfind(" detected in the compilation"));
    for (const std::string own = folder_ / "include"; log.find(own) != std::string::npos;) {
        const auto at = log.find(own);
        log.erase(at, log.find('/', at + own.size()) + 1 - at);
    }
    for (auto at = log.find(nameForNvcc_); !name_.empty() && at != std::string::npos;
         at = log.find(nameForNvcc_, at + 1))
        log.replace(at, name_.size(), name_);
    return {exitCode, std::string(trim(log))};
}

void NvccJob::standIn(const Path& header, std::string_view text) const {
    const Path relative = header.lexically_normal();
    if (relative.is_absolute() || *relative.begin() == "..")
        throw Refusal("the header {} was not found", header.string());
    const Path path = folder_ / "stand-ins" / relative;
    create_directories(path.parent_path());
    writeFile(path, text);
}

bool asksForSeparateCompilation(const std::string& log) {
    return log.find("separate compilation mode") != std::string::npos;
}

std::string missingHeaderIn(const std::string& log) {
    constexpr std::string_view before = "fatal error: ";
    const auto end = log.find(": No such file or directory");
    const auto start = log.rfind(before, end);
    return end == std::string::npos || start == std::string::npos
               ? ""
               : log.substr(start + before.size(), end - start - before.size());
}

} // namespace gg
