#include "core/ptx/lexer.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

namespace gg::ptx {
namespace {

bool isDigit(char character) { return character >= '0' && character <= '9'; }
bool continuesName(char character) { return isNameCharacter(character) || character == '$'; }

std::size_t nameLength(std::string_view rest, bool dotted) {
    std::size_t at = 1;
    while (at < rest.size()) {
        if (continuesName(rest[at]))
            at += 1;
        else if (dotted && rest.substr(at).starts_with("::"))
            at += 2;
        else
            break;
    }
    return at;
}

std::size_t numberLength(std::string_view rest) {
    // In 0x1e+2 and 0f3F80000E+1 the e is a digit, and the sign an operator.
    const bool hexadecimal = rest.size() > 1 && std::string_view("xXfFdD").find(rest[1]) != std::string_view::npos;
    std::size_t at = 1;
    for (; at < rest.size(); ++at) {
        const bool exponentSign =
            !hexadecimal && (rest[at] == '+' || rest[at] == '-') && (rest[at - 1] == 'e' || rest[at - 1] == 'E');
        if (!isNameCharacter(rest[at]) && rest[at] != '.' && !exponentSign) break;
    }
    return at;
}

std::size_t stringLength(std::string_view rest, int line) {
    for (std::size_t at = 1; at < rest.size() && rest[at] != '\n'; at += rest[at] == '\\' ? 2 : 1)
        if (rest[at] == '"') return at + 1;
    throw Refusal("PTX line {}: a string is not closed", line);
}

/// The length of the comment or blank that `rest` starts with, or 0.
std::size_t gapLength(std::string_view rest, int line) {
    if (rest.starts_with("//")) return std::min(rest.find('\n'), rest.size());
    if (rest.starts_with("/*")) {
        const auto end = rest.find("*/", 2);
        if (end == std::string_view::npos) throw Refusal("PTX line {}: a comment is not closed", line);
        return end + 2;
    }
    return std::min(rest.find_first_not_of(" \t\r\n\f\v"), rest.size());
}

Token firstToken(std::string_view rest, int line) {
    using enum Token::Kind;
    const char first = rest[0];
    const bool nameFollows = rest.size() > 1 && continuesName(rest[1]);
    if (isDigit(first)) return {Number, rest.substr(0, numberLength(rest)), line};
    if (continuesName(first) || (first == '%' && nameFollows))
        return {Name, rest.substr(0, nameLength(rest, false)), line};
    if (first == '.' && nameFollows) return {Dotted, rest.substr(0, nameLength(rest, true)), line};
    if (first == '"') return {String, rest.substr(0, stringLength(rest, line)), line};
    return {Symbol, rest.substr(0, 1), line};
}

} // namespace

std::vector<Token> tokenize(std::string_view source) {
    std::vector<Token> tokens;
    int line = 1;
    while (!source.empty()) {
        auto length = gapLength(source, line);
        if (length == 0) length = tokens.emplace_back(firstToken(source, line)).text.size();
        line += static_cast<int>(std::ranges::count(source.substr(0, length), '\n'));
        source.remove_prefix(length);
    }
    tokens.push_back({Token::Kind::End, source, line});
    return tokens;
}

} // namespace gg::ptx
