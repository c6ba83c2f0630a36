#include "core/runtime/images.h"

#include "core/base/files.h"
#include "core/runtime/failure.h"

#include <cstring>

namespace gg::runtime {
namespace {

template <class Number> Number numberAt(const char* bytes) {
    Number number{};
    std::memcpy(static_cast<void*>(&number), bytes, sizeof number);
    return number;
}

[[noreturn]] void refuseMachineCode() {
    throw Failure{cudaErrorNotSupported,
                  translated("Gridglass needs a kernel's PTX, and this image holds none that it can read"),
                  translated("Load the output of nvcc -ptx, or of nvcc -fatbin --no-compress.")};
}

/// A fat binary is a header and its entries. Each of these starts with its kind and its sizes.
std::string ptxInFatBinary(const char* start) {
    constexpr std::uint16_t ptxKind = 1;
    const char* entry = start + numberAt<std::uint16_t>(start + 6);
    for (const char* const end = entry + numberAt<std::uint64_t>(start + 8); entry < end;) {
        const std::string_view code(entry + numberAt<std::uint32_t>(entry + 4), numberAt<std::uint64_t>(entry + 8));
        const std::string_view text = code.substr(0, code.find('\0'));
        if (numberAt<std::uint16_t>(entry) == ptxKind && text.find(".target") != std::string_view::npos)
            return std::string(text);
        entry = code.data() + code.size();
    }
    refuseMachineCode();
}

} // namespace

std::string ptxIn(const void* image) {
    const char* const bytes = &result(static_cast<const char*>(image));
    const auto startsWith = [&](const char* magic) { return std::strncmp(bytes, magic, 4) == 0; };
    if (startsWith("\xb1\x43\x62\x46")) return ptxIn(numberAt<const void*>(bytes + 8));
    if (startsWith("\x50\xed\x55\xba")) return ptxInFatBinary(bytes);
    if (startsWith("\177ELF")) refuseMachineCode();
    return bytes;
}

std::string ptxInFile(const char* path) {
    require(path && is_regular_file(Path(path)), cudaErrorFileNotFound, "there is no file {}", path ? path : "");
    return ptxIn(readFile(path).c_str());
}

} // namespace gg::runtime
