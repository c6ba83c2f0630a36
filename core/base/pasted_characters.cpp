#include "core/base/pasted_characters.h"

#include "core/base/i18n.h"
#include "core/base/utf8.h"

#include <algorithm>
#include <array>

namespace gg {
namespace {

struct LookAlike {
    std::uint32_t first, last;
    const char* name;
    const char* meant; ///< What the author typed before an editor changed it; empty if it is to be deleted
};

constexpr auto lookAlikes = std::to_array<LookAlike>({
    {0x00A0, 0x00A0, forTranslation("a no-break space"), " "},
    {0x00AB, 0x00AB, forTranslation("an angle quote"), "<<"},
    {0x00AD, 0x00AD, forTranslation("a soft hyphen"), ""},
    {0x00B4, 0x00B4, forTranslation("an acute accent"), "'"},
    {0x00BB, 0x00BB, forTranslation("an angle quote"), ">>"},
    {0x00D7, 0x00D7, forTranslation("a multiplication sign"), "*"},
    {0x00F7, 0x00F7, forTranslation("a division sign"), "/"},
    {0x02C6, 0x02C6, forTranslation("a circumflex accent"), "^"},
    {0x02DC, 0x02DC, forTranslation("a small tilde"), "~"},
    {0x037E, 0x037E, forTranslation("a Greek question mark"), ";"},
    {0x2000, 0x200A, forTranslation("a typographic space"), " "},
    {0x200B, 0x200B, forTranslation("a zero-width space"), ""},
    {0x200C, 0x200F, forTranslation("an invisible mark"), ""},
    {0x2010, 0x2011, forTranslation("a typographic hyphen"), "-"},
    {0x2012, 0x2015, forTranslation("a dash"), "-"},
    {0x2018, 0x201B, forTranslation("a curly quote"), "'"},
    {0x201C, 0x201F, forTranslation("a curly quote"), "\""},
    {0x2022, 0x2022, forTranslation("a bullet"), ""},
    {0x2026, 0x2026, forTranslation("an ellipsis"), "..."},
    {0x2028, 0x2029, forTranslation("a line separator"), " "},
    {0x202A, 0x202E, forTranslation("an invisible mark"), ""},
    {0x202F, 0x202F, forTranslation("a narrow no-break space"), " "},
    {0x2032, 0x2032, forTranslation("a prime"), "'"},
    {0x2033, 0x2033, forTranslation("a double prime"), "\""},
    {0x2039, 0x2039, forTranslation("an angle quote"), "<"},
    {0x203A, 0x203A, forTranslation("an angle quote"), ">"},
    {0x2044, 0x2044, forTranslation("a fraction slash"), "/"},
    {0x205F, 0x205F, forTranslation("a typographic space"), " "},
    {0x2060, 0x206F, forTranslation("an invisible mark"), ""},
    {0x2192, 0x2192, forTranslation("an arrow"), "->"},
    {0x2212, 0x2212, forTranslation("a minus sign"), "-"},
    {0x2215, 0x2215, forTranslation("a division slash"), "/"},
    {0x2217, 0x2217, forTranslation("an asterisk operator"), "*"},
    {0x2223, 0x2223, forTranslation("a mathematical bar"), "|"},
    {0x223C, 0x223C, forTranslation("a tilde operator"), "~"},
    {0x2260, 0x2260, forTranslation("a not-equal sign"), "!="},
    {0x2264, 0x2264, forTranslation("a less-or-equal sign"), "<="},
    {0x2265, 0x2265, forTranslation("a greater-or-equal sign"), ">="},
    {0x226A, 0x226A, forTranslation("a much-less sign"), "<<"},
    {0x226B, 0x226B, forTranslation("a much-greater sign"), ">>"},
    {0x22D8, 0x22D8, forTranslation("a very-much-less sign"), "<<<"},
    {0x22D9, 0x22D9, forTranslation("a very-much-greater sign"), ">>>"},
    {0x3000, 0x3000, forTranslation("a full-width space"), " "},
    {0x3001, 0x3001, forTranslation("an ideographic comma"), ","},
    {0x3002, 0x3002, forTranslation("an ideographic full stop"), "."},
    {0x300A, 0x300A, forTranslation("an angle quote"), "<<"},
    {0x300B, 0x300B, forTranslation("an angle quote"), ">>"},
    {0x3010, 0x3010, forTranslation("an ideographic bracket"), "["},
    {0x3011, 0x3011, forTranslation("an ideographic bracket"), "]"},
    {0xFB00, 0xFB00, forTranslation("a ligature"), "ff"},
    {0xFB01, 0xFB01, forTranslation("a ligature"), "fi"},
    {0xFB02, 0xFB02, forTranslation("a ligature"), "fl"},
    {0xFB03, 0xFB03, forTranslation("a ligature"), "ffi"},
    {0xFB04, 0xFB04, forTranslation("a ligature"), "ffl"},
    {0xFEFF, 0xFEFF, forTranslation("a zero-width no-break space"), ""},
    {0xFFFD, 0xFFFD, forTranslation("a replacement character"), ""},
});

std::string namedWithCure(const char* name, std::uint32_t point, std::string_view meant) {
    if (meant.empty()) return i18n("{} (U+{:04X}). Delete it.", name, point);
    if (meant == " ") return i18n("{} (U+{:04X}). Type an ordinary space in its place.", name, point);
    return i18n("{} (U+{:04X}). Type {} in its place.", name, point, meant);
}

/// Gives nothing for the letters of other alphabets, which C++ allows in names.
std::string complaintAbout(std::uint32_t point) {
    if (constexpr std::uint32_t fullWidthOffset = 0xFEE0; point >= 0xFF01 && point <= 0xFF5E)
        return namedWithCure(translated("a full-width character"), point,
                             std::string(1, static_cast<char>(point - fullWidthOffset)));
    for (const LookAlike& known : lookAlikes)
        if (point >= known.first && point <= known.last)
            return namedWithCure(translated(known.name), point, known.meant);
    return "";
}

} // namespace

std::vector<std::string> pastedCharactersIn(std::string_view line, std::string_view code) {
    constexpr std::size_t mostNamed = 3;
    std::vector<std::string> sentences;
    std::vector<std::string> seen;
    for (std::size_t at = 0, column = 1; at < line.size() && sentences.size() < mostNamed; ++column) {
        const auto character = firstCharacterOf(line.substr(at));
        const auto firstByte = static_cast<unsigned char>(code[at]);
        at += character ? character->bytes : 1;
        if (firstByte < 0x80) continue;
        const std::string complaint = character ? complaintAbout(character->codePoint)
                                                : i18n("the byte 0x{:02X}, which is not ASCII or UTF-8. Delete it, and "
                                                       "type a plain space, quote or dash if one belongs there.",
                                                       firstByte);
        if (complaint.empty() || std::ranges::count(seen, complaint) > 0) continue;
        seen.push_back(complaint);
        sentences.push_back(i18n("Column {} has {}", column, complaint));
    }
    return sentences;
}

} // namespace gg
