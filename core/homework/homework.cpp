#include "core/homework/homework.h"

#include "core/base/text.h"
#include "core/launch_file/launch_keys.h"
#include "core/source/source_text.h"

namespace gg {
namespace {

constexpr std::int64_t homeworkVersion = 3;

std::optional<double> amountIn(const TomlTable& table, std::string_view key) {
    const toml::node* node = table.find(key);
    if (!node) return std::nullopt;
    const double amount = node->is_number() ? node->value_or(-1.0) : -1;
    if (!(amount >= 0 && amount <= 1e9))
        throw Refusal("line {}: {} must be a number that is 0 or more, without quotes", node->source().begin.line, key);
    return amount;
}

/// A name that nothing uses is most likely a slip, and the case would then test less than it says.
void declareIfUsed(LaunchSpec& launch, const std::string& name, int line) {
    if (launch.variable(name)) return;
    std::vector texts{launch.shared, axesText(launch.grid), axesText(launch.block)};
    if (launch.cluster) texts.push_back(axesText(*launch.cluster));
    for (const Argument& argument : launch.arguments) texts.push_back(argument.spec);
    for (const Variable& variable : launch.variables) texts.push_back(variable.value);
    if (!isName(name) || !hasWord(join(texts), name))
        throw Refusal("line {}: the case sets {}, and the launch has no such variable", line, name);
    launch.variables.insert(launch.variables.begin(), {.name = name});
}

HomeworkCase caseOf(const toml::node& node, const LaunchSpec& launch, const Path& folder) {
    const TomlTable table(node,
                          {"name", "set", "require", "points", "grid", "block", "cluster", "shared", "arguments"});
    HomeworkCase read{table.text("name", ""), std::string(trim(table.text("require", ""))),
                      amountIn(table, "points").value_or(1), table.line(), launch};
    readLaunchKeys(table, folder, read.launch);
    std::vector<std::string> values;
    if (const toml::node* set = table.find("set")) {
        for (const auto& [key, value] : TomlTable::as<toml::table>(*set, translated("a table"))) {
            const std::string name(key.str());
            declareIfUsed(read.launch, name, static_cast<int>(key.source().begin.line));
            read.launch.set(name, TomlTable::textOf(value));
            values.push_back(name + " = " + TomlTable::textOf(value));
        }
    }
    if (read.name.empty()) read.name = join(values);
    return read;
}

void checkCases(const Homework& homework) {
    const auto& answers = homework.answers;
    if (answers && answers->cases.size() != homework.cases.size())
        throw Refusal("it has {}, and answers for {}; get the homework's folder again",
                      counted(std::ssize(homework.cases), "case"), answers->cases.size());
    for (std::size_t k = 0; k < homework.cases.size(); ++k) {
        try {
            const std::string fingerprint = fingerprintOf(homework.cases[k].launch);
            if (answers && fingerprint != answers->cases[k].launch)
                throw Refusal("it has been changed since its answers were made; get the homework's folder "
                              "again");
        } catch (const Refusal& refusal) {
            throw Refusal("the case on line {} cannot run: {}", homework.cases[k].line, refusal.what());
        }
    }
}

Homework homeworkIn(const toml::table& document, const Path& file) {
    if (document["version"].value_or(homeworkVersion) > homeworkVersion)
        throw Refusal("it was written for a newer version of Gridglass");
    if (!document.contains("reference") && !document.contains("answers"))
        throw Refusal("it names no reference; a homework file needs one, as in reference = \"solution.cu\"");
    auto keys = launchKeysAnd({"version", "title", "summary", "task", "tolerance", "case"});
    keys.emplace_back(document.contains("reference") ? "reference" : "answers");
    std::erase(keys, "expect"); // The reference says what every buffer should hold.
    const TomlTable table(document, keys);

    Homework homework{.file = file,
                      .title = table.text("title", file.stem()),
                      .summary = table.text("summary", ""),
                      .task = std::string(trim(table.text("task", ""))),
                      .tolerance = amountIn(table, "tolerance")};
    const Path folder = homework.folder();
    if (table.find("reference"))
        homework.reference = (folder / table.text("reference")).lexically_normal();
    else
        homework.answers = readAnswers(folder / table.text("answers"));
    for (const char* required : {"source", "grid", "block"}) table.text(required);
    LaunchSpec launch;
    readLaunchKeys(table, folder, launch);
    homework.cases = table.list("case", [&](const toml::node& node) { return caseOf(node, launch, folder); });
    if (homework.cases.empty()) homework.cases.push_back({.launch = launch});
    checkCases(homework);
    return homework;
}

} // namespace

double Homework::possible() const {
    double sum = 0;
    for (const HomeworkCase& one : cases) sum += one.points;
    return sum;
}

std::string Homework::caseTitle(std::size_t index) const {
    const std::string& name = cases[index].name;
    return name.empty() ? i18n("Case {}", index + 1) : i18n("Case {} ({})", index + 1, name);
}

Homework readHomework(const Path& file) {
    return readTomlFile(
        file, [&](const toml::table& document) { return homeworkIn(document, absolute(file).lexically_normal()); });
}

bool isHomeworkFile(const Path& file) { return endingOf(file) == ".toml" && readTomlFile(file, hasHomeworkKeys); }

} // namespace gg
