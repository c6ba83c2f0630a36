#include "core/ptx/fat_binary.h"

#include "core/base/error.h"

#include <cstdint>
#include <cstring>

namespace gg::ptx {
namespace {

constexpr std::size_t fatHeaderBytes = 16;

/// Takes so many bytes off the front.
std::string_view takeFront(std::string_view& bytes, std::uint64_t count) {
    if (count > bytes.size()) throw Refusal("the fat binary is cut short or damaged");
    const std::string_view front = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return front;
}

template <class Number> Number numberIn(std::string_view bytes, std::size_t at) {
    Number number{};
    takeFront(bytes, at);
    std::memcpy(&number, takeFront(bytes, sizeof number).data(), sizeof number);
    return number;
}

} // namespace

std::size_t sizeOfFatBinary(const char* start) {
    const std::string_view header(start, fatHeaderBytes);
    return numberIn<std::uint16_t>(header, 6) + numberIn<std::uint64_t>(header, 8);
}

/// It is a header and its entries. Each of these starts with its kind and its sizes.
std::optional<std::string> ptxInFatBinary(std::string_view bytes) {
    constexpr std::uint16_t ptxKind = 1;
    const std::string_view header = takeFront(bytes, numberIn<std::uint16_t>(bytes, 6));
    for (std::string_view entries = takeFront(bytes, numberIn<std::uint64_t>(header, 8)); !entries.empty();) {
        const std::string_view entry = takeFront(entries, numberIn<std::uint32_t>(entries, 4));
        const std::string_view code = takeFront(entries, numberIn<std::uint64_t>(entry, 8));
        const std::string_view text = code.substr(0, code.find('\0'));
        if (numberIn<std::uint16_t>(entry, 0) == ptxKind && text.find(".target") != std::string_view::npos)
            return std::string(text);
    }
    return std::nullopt;
}

} // namespace gg::ptx
