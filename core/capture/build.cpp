#include "core/capture/build.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/text.h"
#include "core/compile/nvcc.h"
#include "core/compile/source_text.h"
#include "core/protocol/capture_log.h"

#include <future>
#include <set>

namespace gg {
namespace {

bool isCuda(const Source& source) { return endingOf(source.name) != ".c"; }

bool sharesDeviceVariables(const Source& source, const CompileOptions& options) {
    std::string text = source.text;
    for (const Source& header : headersOf(source, options.includes)) text += "\n" + header.text;
    const std::string code = codeOf(text);
    return std::ranges::any_of(itemsOf(code), [](std::string_view item) {
        return hasWord(item, "extern") &&
               (hasWord(item, "__device__") || hasWord(item, "__constant__") || hasWord(item, "__managed__")) &&
               item.find('(') == std::string::npos;
    });
}

/// Whether the PTX in an object calls a function that is neither in it nor the driver's.
bool callsOtherSources(const std::string& object) {
    for (auto at = object.find(".extern .func"); at != std::string::npos; at = object.find(".extern .func", at + 1)) {
        const auto declaration = std::string_view(object).substr(at, object.find(';', at) - at);
        if (std::ranges::none_of(std::array{"vprintf", "malloc", "free", "__assertfail"},
                                 [&](const char* name) { return hasWord(declaration, name); }))
            return true;
    }
    return false;
}

/// One module must hold all that a kernel uses, so this stands in for separate compilation.
void joinCudaSources(std::vector<Source>& sources) {
    Source joined{"all sources.cu", "", sources[0].folder};
    for (const Source& source : sources)
        if (isCuda(source))
            joined.text +=
                fmt::format("#include \"{}\"\n", proximate(source.folder / source.name, joined.folder).string());
    std::erase_if(sources, isCuda);
    sources.insert(sources.begin(), joined);
}

/// Returns the compiler's messages if it fails.
std::string compileUnit(const std::vector<Source>& sources, std::size_t number, const CompileOptions& options,
                        const Path& object) {
    const Source& source = sources[number];
    const NvccJob job(source, options);
    const std::string mark = isCuda(source) ? fmt::format("\n__device__ char {}{};", capture::sourceMark, number) : "";
    const auto [exitCode, log] =
        job.compile(compilableText(source) + mark, {"-c", "-O2", "--no-compress", "-Xcompiler", "-fopenmp"});
    if (exitCode == 0) copy_file(job.output(), object, std::filesystem::copy_options::overwrite_existing);
    return exitCode == 0 ? "" : i18n("{} does not compile:\n{}", source.name, log);
}

[[noreturn]] void refuseLink(const std::string& log) {
    constexpr std::string_view before = "undefined reference to `";
    std::set<std::string> calls;
    for (auto at = log.find(before); at != std::string::npos; at = log.find(before, at)) {
        at += before.size();
        calls.insert(log.substr(at, log.find('\'', at) - at));
    }
    if (calls.contains("main"))
        throw Refusal(
            "the program has no main(); to run one kernel, use `gridglass run`, or give its other sources too");
    std::set<std::string> libraries;
    std::vector<std::string> uncovered;
    for (const auto& call : calls) {
        const std::array<std::pair<const char*, const char*>, 10> prefixes{{{"cublas", "cuBLAS"},
                                                                            {"cufft", "cuFFT"},
                                                                            {"curand", translated("cuRAND's host API")},
                                                                            {"cusparse", "cuSPARSE"},
                                                                            {"cusolver", "cuSOLVER"},
                                                                            {"cudnn", "cuDNN"},
                                                                            {"nccl", "NCCL"},
                                                                            {"nvrtc", "NVRTC"},
                                                                            {"cuda", translated("the runtime API")},
                                                                            {"cu", translated("the driver API")}}};
        const auto* library = std::ranges::find_if(
            prefixes, [&](const auto& prefix) { return call.starts_with(prefix.first) && isName(call); });
        // The driver's names go on with a capital, unlike `cube`.
        if (library == prefixes.end() || (library == &prefixes.back() && std::isupper(call[2]) == 0)) continue;
        libraries.insert(library->second);
        uncovered.push_back(call);
    }
    if (!uncovered.empty())
        throw Refusal("the program calls {}, of {}, which Gridglass does not cover", join(uncovered),
                      fmt::to_string(fmt::join(libraries, translated(" and "))));
    if (!calls.empty())
        throw Refusal("the program does not link: nothing defines {}. Give all of its source files; other libraries "
                      "are not covered",
                      fmt::to_string(fmt::join(calls, ", ")));
    throw Refusal("the program does not link:\n{}", trim(log));
}

} // namespace

void buildProgram(std::vector<Source>& sources, const CompileOptions& options, const TempFolder& folder) {
    const auto objectOf = [&](std::size_t number) { return folder / fmt::format("{}.o", number); };
    const auto compileAll = [&] {
        std::vector<std::future<std::string>> units;
        std::string failures;
        for (std::size_t k = 0, done = 0; done < sources.size();) {
            if (k < sources.size() && k < done + std::max(1U, std::thread::hardware_concurrency()))
                units.push_back(std::async(std::launch::async, compileUnit, std::cref(sources), k, std::cref(options),
                                           objectOf(k))),
                    ++k;
            else if (const std::string failure = units[done++].get(); !failure.empty())
                failures += failure + "\n";
        }
        return failures;
    };
    const auto canJoin = [&] { return std::ranges::count_if(sources, isCuda) > 1; };
    if (canJoin() &&
        std::ranges::any_of(sources, [&](const Source& source) { return sharesDeviceVariables(source, options); }))
        joinCudaSources(sources);
    std::string failures = compileAll();
    for (std::size_t k = 0; k < sources.size() && failures.empty() && canJoin(); ++k)
        if (callsOtherSources(readFile(objectOf(k)))) joinCudaSources(sources), failures = compileAll();
    if (failures.find("separate compilation mode") != std::string::npos)
        throw Refusal("the program launches a kernel from a kernel, and Gridglass does not cover dynamic parallelism");
    if (!failures.empty()) throw Refusal("{}", trim(failures));

    // The library has no soname, so the program finds it again by this path.
    std::vector<std::string> link{"env", "LC_ALL=C", "g++", "-o", programIn(folder), "-fopenmp", "-pthread"};
    for (std::size_t k = 0; k < sources.size(); ++k) link.push_back(objectOf(k));
    link.push_back(programFolder() / "libgridglass-runtime.so");
    if (const auto [exitCode, log] = runCommand(link); exitCode != 0) refuseLink(log);
}

} // namespace gg
