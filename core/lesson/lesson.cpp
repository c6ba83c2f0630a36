#include "core/lesson/lesson.h"

#include "core/analysis/facts.h"
#include "core/base/text.h"
#include "core/launch_file/launch_keys.h"

#include <cctype>

namespace gg {
namespace {

constexpr std::array lessonViews{"grid",
                                 "gpu",
                                 "timeline",
                                 "hierarchy",
                                 "placement",
                                 "occupancy",
                                 "warps",
                                 "latency",
                                 "source",
                                 "coalescing",
                                 "banks",
                                 "data",
                                 "device",
                                 "staircase",
                                 "roofline",
                                 "program",
                                 "sweep",
                                 "requests",
                                 "occupancy-block",
                                 "occupancy-registers",
                                 "occupancy-shared",
                                 "pictures",
                                 "step",
                                 "code",
                                 "variables",
                                 "arrays",
                                 "history",
                                 "origin"};
constexpr std::array lessonColourings{"wave", "sm", "start", "duration", "state"};

std::string oneOf(const TomlTable& table, const char* key, std::span<const char* const> allowed,
                  const std::string& otherwise) {
    std::string value = table.text(key, otherwise);
    if (value != otherwise && std::ranges::count(allowed, value) == 0)
        throw Refusal("line {}: {} must be one of {}", table.find(key)->source().begin.line, key,
                      join({allowed.begin(), allowed.end()}));
    return value;
}

/// Where the source holds a piece of text that a key names.
std::size_t placeIn(const Source& source, const std::string& piece, const toml::node& key) {
    const auto place = source.text.find(piece);
    if (piece.empty() || place == std::string::npos)
        throw Refusal("line {}: {} does not hold '{}'", key.source().begin.line, source.name, piece);
    return place;
}

void change(Setup& setup, const toml::node& node, const Path& folder) {
    const TomlTable table(node, launchKeysAnd({"set", "replace", "device"}));
    LaunchSpec& spec = setup.spec;
    readLaunchKeys(table, folder, spec);
    setup.device = table.text("device", setup.device);
    // Any other device could make a file from a stranger connect to another computer.
    if (!setup.device.empty() && !setup.device.starts_with("sim:"))
        throw Refusal("line {}: a file may name only a simulated device, such as sim:h100, and not '{}'",
                      table.find("device")->source().begin.line, setup.device);
    if (const toml::node* key = table.find("replace")) {
        const auto pair = table.list("replace", TomlTable::textOf);
        if (pair.size() != 2)
            throw Refusal("line {}: replace takes the old text and the new", key->source().begin.line);
        spec.source.text.replace(placeIn(spec.source, pair[0], *key), pair[0].size(), pair[1]);
    }
    if (!table.find("set")) return;
    for (const auto& [name, value] : TomlTable::as<toml::table>(*table.find("set"), translated("a table"))) {
        if (!spec.variable(name.str()))
            throw Refusal("line {}: there is no variable {}", name.source().begin.line, name.str());
        spec.set(std::string(name.str()), TomlTable::textOf(value));
    }
}

LessonStep stepOf(const toml::node& node, const LaunchSpec& launch, const Path& folder) {
    const TomlTable table(node, {"from",  "change", "program", "text",     "question", "choices", "right",
                                 "try",   "answer", "claim",   "measured", "view",     "at",      "colour",
                                 "sweep", "zoom",   "last",    "warp",     "compare",  "element", "pass"});
    LessonStep step{.before = {launch},
                    .runsProgram = table.flag("program"),
                    .text = table.text("text", ""),
                    .question = table.text("question"),
                    .choices = table.list("choices", TomlTable::textOf),
                    .instruction = table.text("try"),
                    .answer = {table.text("answer"), table.text("claim", "1")},
                    .view = oneOf(table, "view", lessonViews, "timeline"),
                    .colouring = oneOf(table, "colour", lessonColourings, ""),
                    .sweep = table.text("sweep", ""),
                    .zooms = table.flag("zoom"),
                    .showsLastBlock = table.flag("last"),
                    .compares = table.flag("compare")};
    const std::int64_t right = table.whole("right", 0);
    if (step.choices.size() < 2 || right < 1 || right > std::ssize(step.choices))
        throw Refusal("line {}: a step needs two choices or more, and in right the number of one, from 1",
                      table.line());
    step.right = static_cast<int>(right) - 1;
    step.pass = std::max<std::int64_t>(table.whole("pass", 1), 1);
    step.element = table.text("element", "");
    step.warp = static_cast<int>(std::clamp<std::int64_t>(table.whole("warp", 0), 0, 31));

    if (const toml::node* from = table.find("from")) change(step.before, *from, folder);
    step.after = step.before;
    if (const toml::node* next = table.find("change")) change(step.after, *next, folder);
    if (const toml::node* more = table.find("measured")) {
        const TomlTable measured(*more, {"answer", "claim", "needed"});
        step.needsGpu = measured.flag("needed");
        step.measured = {measured.text("answer"), measured.text("claim", "1")};
    }
    if (const toml::node* at = table.find("at")) {
        const Source& source = step.after.spec.source;
        step.line = 1 + static_cast<int>(
                            std::ranges::count(source.text.substr(0, placeIn(source, table.text("at"), *at)), '\n'));
    }
    return step;
}

} // namespace

LaunchSpec Setup::specOn(const DeviceInfo& target) const {
    Scope scope;
    for (const Fact& fact : factsOf(target)) scope[fact.id] = static_cast<std::int64_t>(fact.value);
    LaunchSpec settled = spec;
    for (Variable& variable : settled.variables) {
        try {
            variable.value = numberText(Expression(variable.value, scope).value());
        } catch (const Refusal&) {
            continue; // It depends on other variables, and stays an expression.
        }
    }
    return settled;
}

bool Setup::isShownBy(const Trace& trace) const {
    // The learner's own edit may differ from the lesson's in its spacing.
    if ((!device.empty() && device != trace.device.id) ||
        withoutBlanks(spec.source.text) != withoutBlanks(trace.spec.source.text))
        return false;
    if (trace.program) return true;
    try {
        const Evaluated wanted = evaluate(specOn(trace.device));
        return (spec.kernel.empty() || spec.kernel == trace.spec.kernel) && trace.launch().sampledBlocks == 0 &&
               wanted.scope == evaluate(trace.spec).scope && wanted.shape == trace.launch().shape;
    } catch (const Refusal&) {
        return false;
    }
}

Lesson readLesson(const Path& file) {
    return readTomlFile(file, [&](const toml::table& document) {
        const Path folder = absolute(file).parent_path();
        const TomlTable table = launchTableOf(document);
        Lesson lesson{launchIn(table, folder), table.text("misconception", "")};
        lesson.file = file;

        LessonText& text = lesson.launch.lesson;
        text.id = file.stem();
        if (const auto end = text.id.find_first_not_of("0123456789");
            end > 0 && end + 1 < text.id.size() && end != std::string::npos && text.id[end] == '-')
            text.id.erase(0, end + 1);
        if (text.title.empty()) text.title = text.id;

        lesson.steps = table.list("step", [&](const toml::node& node) { return stepOf(node, lesson.launch, folder); });
        for (int number = 1; LessonStep& step : lesson.steps) {
            step.before.recording = folder / "recordings" / fmt::format("{}-{}-before.ggtrace", text.id, number);
            step.after.recording = folder / "recordings" / fmt::format("{}-{}-after.ggtrace", text.id, number++);
        }
        return lesson;
    });
}

} // namespace gg
