#include "core/launch_file/launch_file.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/device/device_info.h"
#include "core/launch/argument_text.h"
#include "core/launch/subject.h"
#include "core/launch_file/launch_keys.h"

#include <algorithm>
#include <sstream>

namespace gg {
namespace {

// A launch that needs no later keys is saved as version 1 for older releases.
constexpr std::int64_t savedVersion = 1, newestVersion = 3;

Variable variableOf(const toml::node& node) {
    const TomlTable table(node, {"name", "value", "label", "min", "max", "step", "choices", "macro"});
    Variable variable{table.text("name"),
                      table.text("value"),
                      table.text("label", ""),
                      table.whole("min", 1),
                      table.whole("max", 0),
                      table.whole("step", 1),
                      table.list("choices", TomlTable::wholeOf),
                      table.flag("macro")};
    if (!isName(variable.name) || variable.step < 1)
        throw Refusal("line {}: a variable needs a name as in C and a step of at least 1", node.source().begin.line);
    std::ranges::sort(variable.choices);
    return variable;
}

Expectation expectationOf(const toml::node& node, const Path& folder) {
    const TomlTable table(node, {"buffer", "value", "tolerance"});
    const std::string value = withFiles(table.text("value"), [&](const Path& file) { return folder / file; });
    // Released files count on a plain formula being compared exactly.
    const bool isFormula = value.find_first_of("[@") == std::string::npos && !partsOf(value, "reference");
    const std::string tolerance = table.text("tolerance", isFormula ? "0" : "auto");
    if (tolerance == "auto") return {table.text("buffer"), value};
    return {table.text("buffer"), value, realOf(Expression(tolerance, {}).value())};
}

Annotations annotationsOf(const toml::node& node, const LaunchSpec& spec) {
    const TomlTable figure(node, {"title", "note"});
    return {figure.text("title", ""), figure.list("note", [&](const toml::node& entry) {
                const TomlTable table(entry, {"on", "text"});
                Note note{table.text("on"), table.text("text", "")};
                try {
                    checkNote(note, spec);
                } catch (const Refusal& refusal) {
                    throw Refusal("line {}: {}", table.line(), refusal.what());
                }
                return note;
            })};
}

toml::table tableOf(const Annotations& annotations) {
    toml::table table;
    if (!annotations.title.empty()) table.insert("title", annotations.title);
    for (const auto& [on, text] : annotations.notes)
        table.emplace<toml::array>("note").first->second.as_array()->push_back(toml::table{{"on", on}, {"text", text}});
    return table;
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

} // namespace

std::vector<std::string_view> launchKeysAnd(std::vector<std::string_view> more) {
    more.insert(more.end(), {"source", "kernel", "includes", "defines", "grid", "block", "cluster", "shared",
                             "arguments", "variable", "expect", "figure"});
    return more;
}

void readLaunchKeys(const TomlTable& table, const Path& folder, LaunchSpec& spec) {
    const auto take = [&](std::string_view key, auto& list, const auto& read) {
        if (table.find(key)) list = table.list(key, read);
    };
    if (table.find("source")) spec.source = Source::read(folder / table.text("source"));
    spec.kernel = table.text("kernel", spec.kernel);
    take("includes", spec.includes,
         [&](const toml::node& node) { return (folder / TomlTable::textOf(node)).string(); });
    take("defines", spec.defines, TomlTable::textOf);
    take("variable", spec.variables, variableOf);
    if (table.find("grid")) spec.grid = parseAxes(table.text("grid"));
    if (table.find("block")) spec.block = parseAxes(table.text("block"));
    if (table.find("cluster")) spec.cluster = parseAxes(table.text("cluster"));
    spec.shared = table.text("shared", spec.shared);
    take("arguments", spec.arguments, [&](const toml::node& node) {
        Argument argument = parseArgument(TomlTable::textOf(node));
        argument.spec = withFiles(argument.spec, [&](const Path& file) { return folder / file; });
        return argument;
    });
    take("expect", spec.expected, [&](const toml::node& node) { return expectationOf(node, folder); });
    if (const toml::node* figure = table.find("figure")) spec.annotations = annotationsOf(*figure, spec);
}

bool hasHomeworkKeys(const toml::table& document) {
    return document.contains("case") || document.contains("reference") || document.contains("answers");
}

TomlTable launchTableOf(const toml::table& document) {
    if (hasHomeworkKeys(document)) throw Refusal("it is a homework, and not a lesson or a launch file");
    if (document["version"].value_or(savedVersion) > newestVersion)
        throw Refusal("it was written for a newer version of Gridglass");
    return {document, launchKeysAnd({"version", "title", "summary", "prompt", "misconception", "device", "step"})};
}

LaunchSpec launchIn(const TomlTable& document, const Path& folder) {
    for (const char* required : {"source", "grid", "block"}) document.text(required);
    LaunchSpec spec;
    readLaunchKeys(document, folder, spec);
    spec.lesson = {"", document.text("title", ""), document.text("summary", ""), document.text("prompt", "")};
    return spec;
}

LaunchSpec readLaunchFile(const Path& path) {
    return readTomlFile(path, [&](const toml::table& document) {
        return launchIn(launchTableOf(document), absolute(path).parent_path());
    });
}

void saveLaunchFile(const LaunchSpec& spec, const Path& path, const std::string& device) {
    if (spec.captured) throw Refusal("a launch file cannot hold a program's captured memory; save the trace instead");
    if (spec.source.folder.empty()) throw Refusal("the source is in no file yet; save it first");
    const auto nearby = [&](const Path& file) {
        return std::filesystem::proximate(file, std::filesystem::absolute(path).parent_path());
    };
    const auto& free = spec.freeGrid;
    toml::table document{{"version", savedVersion},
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
    for (const auto& [buffer, value, tolerance] : spec.expected) {
        toml::table table{{"buffer", buffer}, {"value", withFiles(value, nearby)}, {"tolerance", "auto"}};
        if (tolerance) table.insert_or_assign("tolerance", *tolerance);
        append("expect", table);
    }
    if (spec.cluster) {
        document.insert_or_assign("version", newestVersion);
        document.insert("cluster", axesText(*spec.cluster));
    }
    if (spec.annotations != Annotations()) {
        document.insert_or_assign("version", newestVersion);
        document.insert("figure", tableOf(spec.annotations));
    }

    // Any other device is the user's own affair, but a figure of the toy GPU depends on how that is set.
    if (isToyId(device)) {
        document.insert_or_assign("version", newestVersion);
        document.insert("device", device);
    }

    std::ostringstream text;
    text << document << '\n';
    writeFile(path, text.view());
}

} // namespace gg
