#include "core/source/source_text.h"

#include "core/base/text.h"

#include <algorithm>

namespace gg {
namespace {

std::size_t endOfDirective(std::string_view code, std::size_t at) {
    while (true) {
        const auto end = std::min(code.find('\n', at), code.size());
        if (end == code.size() || !trim(code.substr(at, end - at)).ends_with('\\')) return end;
        at = end + 1;
    }
}

void addHeaders(const Source& source, const std::vector<std::string>& includes, std::vector<Source>& headers) {
    constexpr std::size_t mostHeaders = 256;
    const std::string code = codeOf(source.text);
    std::vector<Path> folders{source.folder};
    folders.insert(folders.end(), includes.begin(), includes.end());
    for (auto at = findWord(code, "include"); at != std::string::npos; at = findWord(code, "include", at + 1)) {
        const auto line = trim(std::string_view(source.text).substr(at + 7, endOfDirective(code, at) - at - 7));
        if (!line.starts_with('"') && !line.starts_with('<')) continue;
        for (const Path& folder : folders) {
            const Path path = folder / line.substr(1, line.find_first_of("\">", 1) - 1);
            if (std::error_code unreadable; folder.empty() || !is_regular_file(path, unreadable)) continue;
            const auto isThisOne = [&](const Source& header) {
                std::error_code unknown;
                return header.name == path.filename() && equivalent(header.folder / header.name, path, unknown);
            };
            if (std::ranges::any_of(headers, isThisOne) || headers.size() == mostHeaders) break;
            addHeaders(Source(headers.emplace_back(Source::read(path))), includes, headers);
            break;
        }
    }
}

const char* plausibleArgument(std::string_view templateParameter) {
    if (hasWord(templateParameter, "typename") || hasWord(templateParameter, "class")) return "float";
    return hasWord(templateParameter, "bool") ? "true" : "32";
}

/// The string or character literal whose opening quote is at `at`, if there is one.
std::optional<Passage> literalAt(std::string_view text, std::size_t at) {
    const auto rest = text.substr(at);
    auto start = at;
    while (start > 0 && isNameCharacter(text[start - 1])) --start;
    const auto prefix = text.substr(start, at - start);
    if (rest[0] == '\'' && !prefix.empty() && !hasWord("L u U u8", prefix)) return std::nullopt; // As in 1'000
    const auto open = rest.substr(0, 18).find('(');
    if (prefix.ends_with('R') && hasWord("R LR uR UR u8R", prefix) && open != std::string::npos) {
        const std::string closing = fmt::format("){}\"", rest.substr(1, open - 1));
        return Passage{Passage::Kind::RawLiteral,
                       rest.substr(0, std::min(rest.find(closing), rest.size()) + closing.size())};
    }
    std::size_t length = 1;
    for (; length < rest.size() && rest[length] != rest[0] && rest[length] != '\n'; ++length)
        if (rest[length] == '\\') ++length;
    return Passage{Passage::Kind::Literal, rest.substr(0, length + 1)};
}

std::optional<Passage> passageAt(std::string_view text, std::size_t at) {
    const auto rest = text.substr(at);
    if (rest.starts_with("//")) return Passage{Passage::Kind::Comment, rest.substr(0, rest.find('\n'))};
    if (rest.starts_with("/*"))
        return Passage{Passage::Kind::Comment, rest.substr(0, std::min(rest.find("*/", 2), rest.size()) + 2)};
    return rest[0] == '/' ? std::nullopt : literalAt(text, at);
}

} // namespace

std::vector<Passage> passagesOf(std::string_view text) {
    std::vector<Passage> passages;
    for (std::size_t at = 0; (at = text.find_first_of("/\"'", at)) != std::string::npos;) {
        const auto passage = passageAt(text, at);
        if (passage) passages.push_back(*passage);
        at += passage ? passage->text.size() : 1;
    }
    return passages;
}

std::string withLineFeeds(std::string_view text) {
    std::string lines(text);
    for (std::size_t at = 0; at < lines.size(); ++at)
        if (lines[at] == '\r' && lines[at + 1] != '\n') lines[at] = '\n';
    return lines;
}

std::string codeOf(std::string_view source) {
    const std::string text = withLineFeeds(source);
    std::string code = text;
    for (const Passage& passage : passagesOf(text)) {
        const auto start = code.begin() + (passage.text.data() - text.data());
        std::replace_if(start, start + std::ssize(passage.text), [](char character) { return character != '\n'; }, ' ');
    }
    return code;
}

std::string withoutRemarks(std::string_view source) {
    const std::string lines = withLineFeeds(source);
    const std::string_view text = lines;
    std::string kept;
    std::size_t copied = 0;
    for (const auto& [kind, passage] : passagesOf(text)) {
        if (kind != Passage::Kind::Comment || passage.find('\n') != std::string::npos) continue;
        if (passage.starts_with("/*") && (passage.size() < 4 || !passage.ends_with("*/"))) continue;
        // A backslash can join lines, and the name of a header can hold two slashes.
        const auto start = static_cast<std::size_t>(passage.data() - text.data());
        const auto lineBreak = text.rfind('\n', start);
        const std::size_t from = lineBreak == std::string::npos ? 0 : lineBreak - std::min<std::size_t>(lineBreak, 2);
        const auto line = text.substr(from, start + passage.size() - from);
        if (line.size() > 1000 || line.find('\\') != std::string::npos ||
            text.substr(from, start - from).find("include") != std::string::npos)
            continue;
        kept += text.substr(copied, start - copied);
        kept.erase(kept.find_last_not_of(" \t") + 1);
        copied = std::min(text.find_first_not_of(" \t", start + passage.size()), text.size());
        if (!kept.empty() && kept.back() != '\n' && copied < text.size() && text[copied] != '\n') kept += ' ';
    }
    return kept += text.substr(copied);
}

std::string withoutDirectives(std::string code) {
    for (auto at = code.find('#'); at != std::string::npos; at = code.find('#', at))
        for (const auto end = endOfDirective(code, at); at < end; ++at)
            if (code[at] != '\n') code[at] = ' ';
    return code;
}

std::size_t findWord(std::string_view code, std::string_view word, std::size_t from) {
    auto at = code.find(word, from);
    const auto isPart = [&](std::size_t place) { return place < code.size() && isNameCharacter(code[place]); };
    while (at != std::string::npos && (isPart(at - 1) || isPart(at + word.size()))) at = code.find(word, at + 1);
    return at;
}

std::size_t afterBrackets(std::string_view code, std::size_t open, char closing) {
    int depth = 0;
    for (std::size_t at = open; at < code.size(); ++at) {
        if (code[at] == code[open]) ++depth;
        if (code[at] == closing) --depth;
        if (depth == 0) return at + 1;
    }
    return code.size();
}

std::vector<std::string_view> itemsOf(std::string_view code) {
    std::vector<std::string_view> items;
    for (std::size_t start = 0; (start = code.find_first_not_of(" \t\r\n;}", start)) != std::string::npos;) {
        if (code[start] == '#') {
            start = endOfDirective(code, start);
            continue;
        }
        auto end = std::min(code.find_first_of(";{", start), code.size());
        const auto head = trim(code.substr(start, end - start));
        if (code.substr(end).starts_with('{') && (hasWord(head, "namespace") || head == "extern")) {
            start = end + 1;
            continue;
        }
        const bool isType = hasWord(head, "typedef") || head.starts_with("struct") || head.starts_with("class");
        const bool isFunction = !isType && head.find(')') != std::string::npos && !head.ends_with('=');
        while (code.substr(end).starts_with('{')) {
            end = afterBrackets(code, end, '}');
            if (isFunction) break;
            end = std::min(code.find_first_of(";{", end), code.size());
        }
        items.push_back(code.substr(start, end - start));
        start = end;
    }
    return items;
}

std::vector<Source> headersOf(const Source& source, const std::vector<std::string>& includes) {
    std::vector<Source> headers;
    auto folders = includes;
    folders.insert(folders.begin(), source.folder); // The compilers look there from any header.
    addHeaders(source, folders, headers);
    return headers;
}

std::vector<std::string> templateKernelsIn(std::string_view code) {
    std::vector<std::string> kernels;
    for (const auto item : itemsOf(code)) {
        const auto open = item.find('<');
        const auto body = item.find('{');
        if (!item.starts_with("template") || open > body || !item.ends_with('}') || !hasWord(item, "__global__"))
            continue;
        std::vector<std::string> arguments;
        for (const auto& parameter :
             splitList(item.substr(open + 1, afterBrackets(item, open, '>') - open - 2), "()<>")) {
            if (parameter.find('=') != std::string::npos) break;
            arguments.emplace_back(plausibleArgument(parameter));
        }
        // The name stands before the last list of the head; __launch_bounds__ may come earlier.
        std::string_view name;
        for (auto at = item.find('('); at < body; at = item.find('(', afterBrackets(item, at, ')')))
            name = trim(item.substr(0, at));
        name.remove_prefix(name.find_last_of(" \t\r\n)") + 1);
        if (isName(name)) kernels.push_back(fmt::format("{}<{}>", name, join(arguments)));
    }
    return kernels;
}

} // namespace gg
