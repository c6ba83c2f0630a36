#pragma once

#include "core/base/process.h"
#include "core/compile/clean_text.h"
#include "core/compile/compiler.h"

namespace gg {

/// The options that NVRTC and nvcc read alike.
std::vector<std::string> commonFlags(const Source& source, const CompileOptions& options);

/// One source file, laid out for nvcc. nvcc hands its arguments to a shell, so nothing that the user wrote goes on its
/// command line: macros go into a copy of the source, and folders are reached through links.
class NvccJob {
public:
    /// Plain C++ does not get CUDA's names unless it includes one of CUDA's headers, since it may use them otherwise.
    enum class Language { Cuda, CppWithCudaHeaders, PlainCpp };

    NvccJob(const Source& source, const CompileOptions& options, Language language = Language::Cuda);

    /// Compiles the text as if it were the source's. The messages name files as the user knows them.
    CommandResult compile(std::string_view text, const std::vector<std::string>& flags,
                          const std::stop_token& stop = {}) const;
    Path output() const { return folder_ / "output"; }
    /// From now on, a header of this name that is found nowhere else has the given text.
    void standIn(const Path& header, std::string_view text) const;

private:
    TempFolder folder_;
    std::string name_, nameForNvcc_, preamble_;
    Path input_;
    std::vector<std::string> command_;
};

/// Whether a compiler has refused a source because one of its kernels launches a kernel.
bool asksForSeparateCompilation(const std::string& log);

/// The header that a compiler did not find, or nothing.
std::string missingHeaderIn(const std::string& log);

} // namespace gg
