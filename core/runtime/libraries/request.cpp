#include "core/runtime/libraries/request.h"

#include <fmt/ranges.h>

#include <mutex>

namespace gg::runtime::libraries {
namespace {

using Handles = std::map<std::pair<const Library*, std::uint64_t>, Handle>;

std::string stemOf(std::string_view symbol, const Library& library) {
    symbol.remove_prefix(library.prefix.size());
    for (const std::string_view ending : {"_64", "_v2"})
        if (symbol.ends_with(ending)) symbol.remove_suffix(ending.size());
    return std::string(symbol);
}

/// The routines of the standard BLAS got the ending _v2 when they got handles. cuBLAS's own came later.
bool isOfFirstApi(std::string_view symbol, std::string_view stem) {
    if (!symbol.starts_with("cublas") || symbol != "cublas" + std::string(stem)) return false;
    for (const std::string_view own : {"Init", "Shutdown", "Alloc", "Free", "GetError", "SetKernelStream"})
        if (stem == own) return true;
    return std::ranges::none_of(stem.substr(1), [](char letter) { return std::isupper(letter) != 0; }) &&
           !hasAnyOf(stem, {"Hgemm", "gemm3m", "geam", "dgmm", "tpttr", "trttp", "rkx"});
}

} // namespace

Request::Request(Runtime& it, const Library& own, std::string_view function, const GridglassArguments& given)
    : runtime(it), library(own), symbol(function), stem(stemOf(function, own)), isLegacy(isOfFirstApi(symbol, stem)),
      arguments{given} {}

std::int64_t Request::integerAt(std::size_t place) const {
    return symbol.ends_with("_64") ? arguments.at<std::int64_t>(place) : arguments.at<int>(place);
}

std::int64_t Request::nextAtLeast(std::int64_t least, const char* role) {
    const std::int64_t value = nextInteger();
    if (value >= least) return value;
    Failure failure{cudaErrorInvalidValue, i18n("{} is {}, and must be at least {}", role, value, least)};
    if (std::string_view(role).starts_with("ld"))
        failure.fix =
            translated("cuBLAS keeps a matrix column by column, so its leading dimension is the number of its "
                       "rows as they are stored. For matrices that are kept row by row, swap A with B and m "
                       "with n.");
    throw failure;
}

/// cuFFT's plans are ints, and the other handles are pointers.
std::pair<const Library*, std::uint64_t> Request::keyAt(const void* place) const {
    std::uint64_t value = 0;
    std::memcpy(&value, place, library.prefix == "cufft" ? sizeof(int) : sizeof value);
    return {&library, value};
}

Handle* Request::findHandle() const {
    if (isLegacy) return &lasting<Handles>().try_emplace({}, Handle{"cublasSetKernelStream"}).first->second;
    const auto found = lasting<Handles>().find(keyAt(arguments.words));
    return found == lasting<Handles>().end() ? nullptr : &found->second;
}

Handle& Request::nextHandle() {
    Handle* handle = findHandle();
    require(handle != nullptr, cudaErrorInvalidResourceHandle, "the handle was never created, or has been destroyed");
    if (!isLegacy) ++nextWord_;
    return *handle;
}

Handle& Request::addHandle() const {
    const std::string family = symbol.substr(0, std::min(symbol.find("Create"), symbol.find("Plan")));
    return lasting<Handles>()[keyAt(arguments.at<const void*>(0))] = {
               .setStream = family + (family == "cublas" ? "SetStream_v2" : "SetStream"),
               .isForHost = stem.ends_with("Host")};
}

void Request::removeHandle() const { lasting<Handles>().erase(keyAt(arguments.words)); }

// Two letters may come first, as in cublasLtCreate and cusolverDnCreate.
bool Request::createsHandle() const {
    return stem == "Create" || std::string_view(stem).substr(std::min<std::size_t>(2, stem.size())) == "Create" ||
           stem.starts_with("CreateGenerator") || symbol.starts_with("cufftPlan");
}

bool Request::destroysHandle() const {
    return stem == "Destroy" || std::string_view(stem).substr(std::min<std::size_t>(2, stem.size())) == "Destroy" ||
           stem == "DestroyGenerator";
}

std::string withoutVersion(std::string symbol) {
    if (const auto at = symbol.find("_v2"); at != std::string::npos) symbol.erase(at, 3);
    return symbol;
}

const std::string& lastingText(const std::string& text) {
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    return *lasting<std::set<std::string>>().insert(text).first;
}

std::string sizeText(const std::vector<std::int64_t>& sizes) { return fmt::to_string(fmt::join(sizes, "×")); }

bool hasAnyOf(std::string_view name, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

} // namespace gg::runtime::libraries
