#include "core/capture/build.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/capture/library_stubs.h"
#include "core/protocol/capture_log.h"
#include "core/ptx/link.h"
#include "core/source/source_text.h"
#include "core/toolkit/libraries.h"
#include "core/toolkit/toolkit.h"

#include <deque>
#include <future>
#include <set>

namespace gg {
namespace {

bool isCuda(const Source& source) { return endingOf(source.name) != ".c"; }

std::string withHeaders(const Source& source, const CompileOptions& options) {
    std::string text = source.text;
    for (const Source& header : headersOf(source, options.includes)) text += "\n" + header.text;
    return text;
}

bool sharesDeviceVariables(const Source& source, const CompileOptions& options) {
    const std::string code = codeOf(withHeaders(source, options));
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
        if (std::ranges::none_of(ptx::driversFunctions, [&](const char* name) { return hasWord(declaration, name); }))
            return true;
    }
    return false;
}

/// A C++ file without device code is tried as plain C++ first. A header may still have some, as Thrust's do.
std::vector<NvccJob::Language> languagesOf(const Source& source, const CompileOptions& options) {
    using enum NvccJob::Language;
    const std::string code = codeOf(source.text);
    const auto has = [&](const char* word) { return code.find(word) != std::string::npos; };
    if (!isCuda(source)) return {CppWithCudaHeaders};
    if (endingOf(source.name) == ".cu" ||
        std::ranges::any_of(std::array{"__global__", "__device__", "__constant__", "__managed__", "<<<"}, has))
        return {Cuda};
    static const Regex ofCuda(R"(#[ \t]{0,80}include[ \t]{0,80}[<"](cu[a-zA-Z_]|nv))");
    const bool includesCuda = ofCuda.find(withHeaders(source, options)).has_value();
    if (includesCuda) return {CppWithCudaHeaders, PlainCpp, Cuda};
    return {PlainCpp, Cuda};
}

/// Whether stream 0 stands for a stream of each host thread. CUDA's headers read the macro for that. nvcc includes them
/// ahead of a .cu file, so there only -D has an effect. Any other file may also define it before it includes them.
bool hasPerThreadStreams(const Source& source, const CompileOptions& options) {
    const std::string macro = "CUDA_API_PER_THREAD_DEFAULT_STREAM";
    for (const std::string& define : options.defines)
        if (define.substr(0, define.find('=')) == macro) return true;
    if (endingOf(source.name) == ".cu" || !hasWord(source.text, macro)) return false;
    const Regex firstOfEither(R"(#[ \t]{0,80}(define[ \t]{1,80})" + macro +
                              R"(\b)|#[ \t]{0,80}include[ \t]{0,80}<cuda_runtime)");
    const auto found = firstOfEither.find(codeOf(source.text));
    return found && !found->at(1).empty();
}

Path objectIn(const TempFolder& folder, std::size_t number) { return folder / fmt::format("{}.o", number); }

/// Returns the compiler's messages if it fails. Relocatable device code is linked by the runtime.
std::string compileUnit(const Source& source, std::size_t number, const CompileOptions& options, bool isRelocatable,
                        const TempFolder& folder, const std::stop_token& stop) {
    std::vector<std::string> flags{"-c", "-O2", "--no-compress", "-Xcompiler", "-fopenmp"};
    // The runtime finds a call's line from the stack, so each call must keep its frame and an instruction of its own.
    flags.insert(flags.end(),
                 {"-Xcompiler", "-g1,-fno-optimize-sibling-calls,-fno-crossjumping,-fno-tree-tail-merge,-fno-ipa-icf"});
    // The runtime needs PTX, and takes it wherever a program would load a cubin.
    flags.insert(flags.end(), {"-DnvrtcGetCUBIN=nvrtcGetPTX", "-DnvrtcGetCUBINSize=nvrtcGetPTXSize"});
    if (hasPerThreadStreams(source, options)) flags.emplace_back("--default-stream=per-thread");
    if (isRelocatable) flags.emplace_back("-rdc=true");
    std::string messages;
    for (const auto language : languagesOf(source, options)) {
        const NvccJob job(source, options, language);
        const std::string mark = language == NvccJob::Language::Cuda
                                     ? fmt::format("\n__device__ char {}{};", capture::sourceMark, number)
                                     : "";
        const auto [exitCode, log] = compileWithStandIns(job, compilableText(source) + mark, flags, stop);
        if (exitCode == 0) {
            copy_file(job.output(), objectIn(folder, number), std::filesystem::copy_options::overwrite_existing);
            return "";
        }
        if (messages.empty() || log.size() < messages.size()) messages = log;
    }
    return compileFailure(source, options, messages) + '\n';
}

/// Compiles one source on each core at a time, and returns the messages about all that fail.
std::string compileUnits(const std::vector<Source>& sources, const CompileOptions& options, bool isRelocatable,
                         const TempFolder& folder, const std::stop_token& stop) {
    std::deque<std::future<std::string>> running;
    std::string failures;
    const auto finishOldest = [&] {
        failures += running.front().get();
        running.pop_front();
    };
    for (std::size_t k = 0; k < sources.size(); ++k) {
        running.push_back(std::async(
            std::launch::async, [&, k] { return compileUnit(sources[k], k, options, isRelocatable, folder, stop); }));
        if (running.size() >= std::thread::hardware_concurrency()) finishOldest();
    }
    while (!running.empty()) finishOldest();
    return failures;
}

/// Separate compilation makes slower kernels, so it is used only where the program needs it. Returns whether it was.
bool compileAll(const std::vector<Source>& sources, const CompileOptions& options, const TempFolder& folder,
                const std::stop_token& stop) {
    bool isRelocatable =
        std::ranges::any_of(sources, [&](const Source& source) { return sharesDeviceVariables(source, options); });
    std::string failures = compileUnits(sources, options, isRelocatable, folder, stop);
    // Only the compiler can tell whether a kernel launches kernels, or calls another source's functions.
    bool needsLinking = asksForSeparateCompilation(failures);
    for (std::size_t k = 0; k < sources.size() && failures.empty() && !needsLinking; ++k)
        needsLinking = callsOtherSources(readFile(objectIn(folder, k)));
    if (needsLinking && !std::exchange(isRelocatable, true))
        failures = compileUnits(sources, options, true, folder, stop);
    if (!failures.empty()) throw Refusal("{}", trim(failures));
    return isRelocatable;
}

/// Each relocatable object registers itself through a function of its own, which the device linker is to write. These
/// hand the runtime the code of all objects.
Path writeRegistration(const TempFolder& folder, std::size_t objects) {
    constexpr std::string_view prefix = "__cudaRegisterLinkedBinary";
    std::string wrappers;
    std::string list;
    std::string functions;
    for (std::size_t k = 0; k < objects; ++k) {
        const std::string object = readFile(objectIn(folder, k));
        const auto at = object.rfind(std::string(prefix) + '_'); // The table of symbols comes last.
        if (at == std::string::npos) continue;
        const std::string id = object.c_str() + at + prefix.size();
        wrappers += fmt::format("extern char __fatbinwrap{};\n", id);
        list += fmt::format("&__fatbinwrap{}, ", id);
        functions += fmt::format("void {}{}(void* then) {{ __cudaRegisterLinked(all, then); }}\n", prefix, id);
    }
    writeFile(folder / "registration.cpp", fmt::format("extern \"C\" {{\nvoid __cudaRegisterLinked(void**, void*);\n{}"
                                                       "static void* all[] = {{{}0}};\n{}}}\n",
                                                       wrappers, list, functions));
    return folder / "registration.cpp";
}

/// The part of CUDA that a missing function belongs to, going by its name. Null if none.
const char* libraryOf(const std::string& call) {
    if (!isName(call)) return nullptr;
    const std::initializer_list<std::pair<const char*, const char*>> prefixes{
        {"nccl", "NCCL"}, {"npp", "NPP"}, {"nvjpeg", "nvJPEG"}, {"cuda", translated("the runtime API")}};
    for (const auto& [prefix, library] : prefixes)
        if (call.starts_with(prefix)) return library;
    // The driver's names go on with a capital, unlike `cube`.
    return call.starts_with("cu") && std::isupper(call[2]) != 0 ? translated("the driver API") : nullptr;
}

/// The functions that the linker missed, as the program's source names them.
std::set<std::string> undefinedIn(const std::string& log) {
    constexpr std::string_view before = "undefined reference to `";
    std::set<std::string> calls;
    for (auto at = log.find(before); at != std::string::npos; at = log.find(before, at)) {
        at += before.size();
        const std::string call = log.substr(at, log.find('\'', at) - at);
        const bool isPerThreadForm = call.ends_with("_ptds") || call.ends_with("_ptsz");
        calls.insert(isPerThreadForm ? call.substr(0, call.rfind('_')) : call);
    }
    return calls;
}

[[noreturn]] void refuseLink(const std::string& log) {
    const std::set<std::string> calls = undefinedIn(log);
    if (calls.contains("main"))
        throw Refusal(
            "the program has no main(); to run one kernel, use `gridglass run`, or give its other sources too");
    std::set<std::string> libraries;
    std::vector<std::string> uncovered;
    for (const auto& call : calls) {
        const char* library = libraryOf(call);
        if (!library) continue;
        libraries.insert(library);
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

/// A first try shows which functions of NVIDIA's libraries the program calls.
void linkWithLibraries(std::vector<std::string> command, std::size_t objects, const TempFolder& folder,
                       const std::stop_token& stop) {
    CommandResult result = runCommand(command, stop);
    std::set<std::string> calls = undefinedIn(result.output);
    std::erase_if(calls, [](const std::string& call) { return !libraryOfFunction(call); });
    bool needsStubs = !calls.empty();
    for (std::size_t k = 0; k < objects && !needsStubs; ++k) needsStubs = usesNvtx(readFile(objectIn(folder, k)));
    if (needsStubs) {
        command.insert(std::ranges::find(command, objectIn(folder, 0).string()), writeLibraryStubs(folder, calls));
        result = runCommand(command, stop);
    }
    if (result.exitCode != 0) refuseLink(result.output);
}

} // namespace

void buildProgram(const std::vector<Source>& sources, const CompileOptions& options, const TempFolder& folder,
                  const std::stop_token& stop) {
    const bool isRelocatable = compileAll(sources, options, folder, stop);
    // The library has no soname, so the program finds it again by this path.
    std::vector<std::string> link{
        "env", "LC_ALL=C", "TMPDIR=" + (folder / "").string(), "g++", "-o", programIn(folder), "-fopenmp", "-pthread"};
    for (std::size_t k = 0; k < sources.size(); ++k) link.push_back(objectIn(folder, k));
    if (isRelocatable) link.push_back(writeRegistration(folder, sources.size()));
    link.push_back(programFolder() / "libgridglass-runtime.so");
    const Path libraries = toolkitLibraries();
    link.insert(link.end(),
                {"-Wl,--as-needed", libraries / "libnvrtc.so.13", "-Xlinker", "-rpath=" + libraries.string()});
    for (const char* function : capture::wrappedFunctions) link.push_back(fmt::format("-Wl,--wrap={}", function));
#ifdef __SANITIZE_ADDRESS__
    link.emplace_back("-fsanitize=address"); // The library is then built with it, and it must be loaded first.
#endif
    linkWithLibraries(link, sources.size(), folder, stop);
}

} // namespace gg
