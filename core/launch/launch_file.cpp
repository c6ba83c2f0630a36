#include "core/launch/launch_file.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace gg {
namespace {

constexpr std::int64_t launchFileVersion = 1;

/// A TOML table whose mistakes are refused with their line.
class Table {
public:
    template <class T> static const auto& as(const toml::node& node, std::string_view wanted) {
        if (!node.is<T>()) throw Refusal("line {}: expected {}", node.source().begin.line, wanted);
        return *node.as<T>();
    }

    Table(const toml::node& node, std::initializer_list<std::string_view> keys)
        : table_(as<toml::table>(node, "a table")) {
        for (const auto& [key, value] : table_)
            if (std::ranges::find(keys, key.str()) == keys.end())
                throw Refusal("line {}: the key {} is not known here", key.source().begin.line, key.str());
    }

    static std::int64_t wholeOf(const toml::node& node) { return *as<std::int64_t>(node, "a whole number"); }
    /// Expressions may be written as bare numbers.
    static std::string textOf(const toml::node& node) {
        if (node.is_integer()) return numberText(wholeOf(node));
        if (node.is_floating_point()) return numberText(node.value_or(0.0));
        return *as<std::string>(node, "a string or a number");
    }

    const toml::node* find(std::string_view key) const { return table_.get(key); }
    std::string text(std::string_view key) const {
        if (!find(key)) throw Refusal("line {}: the key {} is missing", table_.source().begin.line, key);
        return textOf(*find(key));
    }
    std::string text(std::string_view key, const std::string& otherwise) const {
        return find(key) ? text(key) : otherwise;
    }
    std::int64_t whole(std::string_view key, std::int64_t otherwise) const {
        return find(key) ? wholeOf(*find(key)) : otherwise;
    }
    bool flag(std::string_view key) const { return find(key) && *as<bool>(*find(key), "true or false"); }

    template <class Read> auto list(std::string_view key, Read read) const {
        std::vector<std::invoke_result_t<Read, const toml::node&>> elements;
        if (find(key))
            for (const auto& element : as<toml::array>(*find(key), "a list")) elements.push_back(read(element));
        return elements;
    }

private:
    const toml::table& table_;
};

Variable variableOf(const toml::node& node) {
    const Table table(node, {"name", "value", "label", "min", "max", "step", "choices", "macro"});
    Variable variable{table.text("name"),
                      table.text("value"),
                      table.text("label", ""),
                      table.whole("min", 1),
                      table.whole("max", 0),
                      table.whole("step", 1),
                      table.list("choices", Table::wholeOf),
                      table.flag("macro")};
    if (!isName(variable.name) || variable.step < 1)
        throw Refusal("line {}: a variable needs a name as in C and a step of at least 1", node.source().begin.line);
    std::ranges::sort(variable.choices);
    return variable;
}

Expectation expectationOf(const toml::node& node) {
    const Table table(node, {"buffer", "value", "tolerance"});
    return {table.text("buffer"), table.text("value"), realOf(Expression(table.text("tolerance", "0"), {}).value())};
}

/// An argument with the path of each of its files changed.
std::string withFiles(const std::string& spec, const auto& change) {
    if (spec.starts_with('@')) return "@" + change(spec.substr(1)).string();
    std::string changed;
    std::size_t done = 0;
    for (auto at = spec.find('@'); at != std::string::npos; at = spec.find('@', done)) {
        const auto end = std::min(spec.find_first_of(",)}", at), spec.size());
        changed += spec.substr(done, at + 1 - done) + change(trim(spec.substr(at + 1, end - at - 1))).string();
        done = end;
    }
    return changed + spec.substr(done);
}

toml::table tableOf(const Variable& variable) {
    toml::table table{{"name", variable.name}, {"value", variable.value}};
    if (!variable.label.empty()) table.insert("label", variable.label);
    if (variable.max > variable.min)
        for (const auto& [key, value] :
             {std::pair{"min", variable.min}, {"max", variable.max}, {"step", variable.step}})
            table.insert(key, value);
    for (const auto choice : variable.choices)
        table.emplace<toml::array>("choices").first->second.as_array()->push_back(choice);
    if (variable.isMacro) table.insert("macro", true);
    return table;
}

LaunchSpec specOf(const toml::table& document, const Path& path) {
    if (document["version"].value_or(launchFileVersion) > launchFileVersion)
        throw Refusal("it was written for a newer version of Gridglass");
    const Table table(document, {"version", "title", "summary", "prompt", "source", "kernel", "includes", "defines",
                                 "grid", "block", "shared", "arguments", "variable", "expect"});
    const Path folder = std::filesystem::absolute(path).parent_path();
    LaunchSpec spec;
    spec.source = Source::read(folder / table.text("source"));
    spec.kernel = table.text("kernel", "");
    spec.includes =
        table.list("includes", [&](const toml::node& node) { return (folder / Table::textOf(node)).string(); });
    spec.defines = table.list("defines", Table::textOf);
    spec.variables = table.list("variable", variableOf);
    spec.grid = parseAxes(table.text("grid"));
    spec.block = parseAxes(table.text("block"));
    spec.shared = table.text("shared", "0");
    spec.arguments = table.list("arguments", [&](const toml::node& node) {
        Argument argument = parseArgument(Table::textOf(node));
        argument.spec = withFiles(argument.spec, [&](const Path& file) { return folder / file; });
        return argument;
    });
    spec.expected = table.list("expect", expectationOf);
    spec.lesson = {"", table.text("title", ""), table.text("summary", ""), table.text("prompt", "")};
    return spec;
}

LaunchSpec readLaunchFile(const Path& path) {
    const std::string text = readFile(path);
    try {
        return specOf(toml::parse(text), path);
    } catch (const toml::parse_error& error) {
        throw Refusal("{}: line {}: {}", path.string(), error.source().begin.line, error.description());
    } catch (const Refusal& refusal) {
        throw Refusal("{}: {}", path.string(), refusal.what());
    }
}

} // namespace

void saveLaunchFile(const LaunchSpec& spec, const Path& path) {
    if (spec.captured) throw Refusal("a launch file cannot hold a program's captured memory; save the trace instead");
    if (spec.source.folder.empty()) throw Refusal("the source is in no file yet; save it first");
    const auto nearby = [&](const Path& file) {
        return std::filesystem::proximate(file, std::filesystem::absolute(path).parent_path());
    };
    const auto& free = spec.freeGrid;
    toml::table document{{"version", launchFileVersion},
                         {"source", nearby(spec.source.folder / spec.source.name).string()},
                         {"grid", free ? fmt::format("{}, {}, {}", free->x, free->y, free->z)
                                       : join({spec.grid.begin(), spec.grid.end()})},
                         {"block", join({spec.block.begin(), spec.block.end()})},
                         {"shared", spec.shared}};
    for (const auto& [key, text] : {std::pair{"kernel", spec.kernel},
                                    {"title", spec.lesson.title},
                                    {"summary", spec.lesson.summary},
                                    {"prompt", spec.lesson.prompt}})
        if (!text.empty()) document.insert(key, text);
    const auto append = [&](const char* key, const auto& value) {
        document.emplace<toml::array>(key).first->second.as_array()->push_back(value);
    };
    for (const auto& folder : spec.includes) append("includes", nearby(folder).string());
    for (const auto& define : spec.defines) append("defines", define);
    for (const auto& argument : spec.arguments)
        append("arguments", (argument.name.empty() ? "" : argument.name + "=") + withFiles(argument.spec, nearby));
    for (const auto& variable : spec.variables) append("variable", tableOf(variable));
    for (const auto& [buffer, value, tolerance] : spec.expected)
        append("expect", toml::table{{"buffer", buffer}, {"value", value}, {"tolerance", tolerance}});
    std::ostringstream text;
    text << document << '\n';
    writeFile(path, text.view());
}

std::vector<LaunchSpec> lessons() {
    const std::filesystem::directory_iterator folder(dataPath("resources/lessons"));
    std::vector<Path> files(begin(folder), end(folder));
    std::ranges::sort(files);
    std::vector<LaunchSpec> all;
    for (const auto& file : files) {
        const std::string stem = file.stem().string(); // The number in 02-matrix-add gives only the order.
        all.emplace_back(readLaunchFile(file)).lesson.id = stem.substr(stem.find('-') + 1);
    }
    return all;
}

Path recordingOf(const LessonText& lesson) { return dataPath("resources/traces") / (lesson.id + ".ggtrace"); }

LaunchSpec openSource(const std::string& source) {
    if (constexpr std::string_view prefix = "lesson:"; source.starts_with(prefix)) {
        std::vector<std::string> ids;
        for (const auto& spec : lessons()) {
            if (spec.lesson.id == source.substr(prefix.size())) return spec;
            ids.push_back(spec.lesson.id);
        }
        throw Refusal("there is no {}; the lessons are {}", source, join(ids));
    }
    const std::string ending = endingOf(source);
    if (ending == ".toml") return readLaunchFile(source);
    if (ending != ".cu" && ending != ".cuh" && ending != ".ptx")
        throw Refusal("cannot run {}: give a .cu, .cuh or .ptx file, a .toml launch file, or lesson:NAME", source);
    LaunchSpec spec;
    spec.source = Source::read(source);
    return spec;
}

} // namespace gg
