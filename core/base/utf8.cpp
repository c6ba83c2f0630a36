#include "core/base/utf8.h"

#include <locale>

namespace gg {

std::optional<Utf8Character> firstCharacterOf(std::string_view text) {
    const auto& decoder = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
    const auto* start = reinterpret_cast<const char8_t*>(text.data());
    const char8_t* end = start;
    char32_t point = 0;
    char32_t* written = &point;
    std::mbstate_t state{};
    decoder.in(state, start, start + text.size(), end, &point, &point + 1, written);
    if (written == &point) return std::nullopt;
    return Utf8Character{point, static_cast<std::size_t>(end - start)};
}

bool isUtf8(std::string_view text) {
    while (const auto character = firstCharacterOf(text)) text.remove_prefix(character->bytes);
    return text.empty();
}

} // namespace gg
