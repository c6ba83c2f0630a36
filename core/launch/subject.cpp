#include "core/launch/subject.h"

#include "core/base/error.h"
#include "core/base/regex.h"
#include "core/base/text.h"

#include <algorithm>

namespace gg {
namespace {

std::optional<Regex::Groups> matchNote(const Regex& pattern, const std::string& text) {
    constexpr std::size_t longest = 500;
    return text.size() > longest ? std::nullopt : pattern.matchWhole(std::string(trim(text)));
}

/// Takes "1, 2" and "(1, 2)" alike.
std::vector<std::string> coordinatesIn(std::string_view text) {
    if (text.starts_with('(') && text.ends_with(')'))
        if (auto inner = splitList(text.substr(1, text.size() - 2)); inner.size() > 1) return inner;
    return splitList(text);
}

} // namespace

std::optional<Subject> subjectNamed(const std::string& text, const Evaluated& launch) {
    static const Regex numbered(R"(([Bb]lock|SM|sm|[Ll]ine)\b\s*([^\[]+))");
    static const Regex element(R"(([A-Za-z_][\w.]*)\s*\[([^\[\]]+)\])");
    const auto valueOf = [&](const std::string& expression) {
        return Expression(expression, launch.scope).wholeValue(text);
    };
    if (const auto parts = matchNote(element, text)) return Subject::element(parts->at(1), valueOf(parts->at(2)));
    const auto parts = matchNote(numbered, text);
    if (!parts)
        throw Refusal("a note cannot be on '{}'; write block 5, block (1, 2), SM 1, line 3, or an element with one "
                      "index, such as out[22]",
                      text);
    const std::string kind = lowerCase(parts->at(1));
    if (kind == "sm") return Subject::sm(valueOf(parts->at(2)));
    if (kind == "line") return Subject::line(valueOf(parts->at(2)));

    const Dim3& grid = launch.shape.grid;
    const auto axes = coordinatesIn(parts->at(2));
    if (axes.size() > 3) throw Refusal("a note cannot be on '{}', because a block has at most three coordinates", text);
    // One number is a linear index, as it is for --select.
    const Dim3 size = axes.size() == 1 ? Dim3{grid.volume()} : grid;
    const auto valueAt = [&](std::size_t axis) { return axis < axes.size() ? valueOf(axes[axis]) : 0; };
    const Dim3 index{valueAt(0), valueAt(1), valueAt(2)};
    for (std::size_t axis = 0; axis < 3; ++axis)
        if (index[axis] < 0 || index[axis] >= size[axis]) return std::nullopt;
    return Subject::block(size.linearOf(index));
}

void checkNote(const Note& note, const LaunchSpec& spec) {
    // The real values may be impossible for now, or depend on the device, so any will do.
    constexpr std::int64_t any = 1024;
    Evaluated launch;
    for (const Variable& variable : spec.variables) launch.scope[variable.name] = any;
    for (const char* axis : axisNames)
        for (const char* size : {"grid", "block", "cluster"}) launch.scope[fmt::format("{}.{}", size, axis)] = any;
    subjectNamed(note.on, launch);
}

std::string subjectText(const Subject& subject, const Dim3& grid) {
    switch (subject.kind) {
    case Subject::Kind::Block: return "block " + indexText(grid.indexAt(subject.index), grid);
    case Subject::Kind::Sm: return fmt::format("SM {}", subject.index);
    case Subject::Kind::Line: return fmt::format("line {}", subject.index);
    default: return fmt::format("{}[{}]", subject.buffer, subject.index);
    }
}

void followEdit(std::vector<Note>& notes, std::string_view before, std::string_view after) {
    static const Regex onLine(R"([Ll]ine\s*(\d{1,9}))");
    const auto linesIn = [](std::string_view text) { return std::ranges::count(text, '\n'); };
    // What stands behind the edit moves, and a line moves with its first character.
    const std::size_t kept =
        std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin();
    const std::string_view edited = before.substr(0, before.size() - kept);
    const auto firstMoved = linesIn(edited) + (edited.empty() || edited.ends_with('\n') ? 1 : 2);
    const std::size_t same = std::ranges::mismatch(before, after).in1 - before.begin();
    const auto lastUnchanged = linesIn(before.substr(0, same));
    for (Note& note : notes) {
        const auto parts = matchNote(onLine, note.on);
        const std::int64_t line = parts ? std::stoll(parts->at(1)) : 0;
        if (line >= firstMoved && line > lastUnchanged)
            note.on = subjectText(Subject::line(line + linesIn(after) - linesIn(before)), {});
    }
}

} // namespace gg
