#include "core/lesson/lesson.h"

#include "core/analysis/facts.h"
#include "core/base/text.h"
#include "core/device/toy_gpu.h"
#include "core/launch_file/launch_keys.h"

#include <cctype>

namespace gg {
namespace {

constexpr std::array lessonViews{
    "threads",          "joined",    "grid",      "gpu",      "timeline",        "hierarchy",
    "placement",        "occupancy", "warps",     "latency",  "source",          "machine",
    "coalescing",       "banks",     "fragments", "data",     "device",          "staircase",
    "roofline",         "program",   "sweep",     "requests", "occupancy-block", "occupancy-registers",
    "occupancy-shared", "pictures",  "step",      "code",     "variables",       "arrays",
    "history",          "origin"};
constexpr std::array lessonColourings{"wave", "sm", "start", "duration", "state", "cluster"};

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

void readDevice(const TomlTable& table, Setup& setup) {
    const toml::node* key = table.find("device");
    if (!key) return;
    setup.device = table.text("device") == "own" ? "" : table.text("device");
    // Any other device could make a file from a stranger connect to another computer.
    if (!setup.device.empty() && !setup.device.starts_with("sim:"))
        throw Refusal("line {}: a file may name only a simulated device, such as sim:h100, and not '{}'",
                      key->source().begin.line, setup.device);
    if (const auto toy = ToyGpu::named(setup.device)) setup.device = toy->id();
}

LessonSlider sliderOf(const toml::node& node, const LessonStep& step) {
    LessonSlider slider;
    if (node.is_table()) {
        const TomlTable table(node, {"name", "label", "min", "max"});
        slider = {table.text("name"), table.text("label", ""), table.whole("min", 1), table.whole("max", 0)};
    } else {
        slider.name = TomlTable::textOf(node);
    }
    constexpr std::array usual{"block.x",   "block.y",   "block.z",   "grid.x", "grid.y", "grid.z",
                               "cluster.x", "cluster.y", "cluster.z", "shared", "sms",    "slots"};
    if (!step.before.spec.variable(slider.name) && !step.after.spec.variable(slider.name) &&
        std::ranges::count(usual, slider.name) == 0)
        throw Refusal("line {}: a slider is for a variable, or for one of {}, and not for '{}'",
                      node.source().begin.line, join({usual.begin(), usual.end()}), slider.name);
    return slider;
}

/// The sliders that it takes to make a step's change.
std::vector<LessonSlider> slidersMovedBy(const LessonStep& step) {
    const LaunchSpec &before = step.before.spec, &after = step.after.spec;
    std::vector<LessonSlider> sliders;
    for (const Variable& variable : after.variables)
        if (const Variable* old = before.variable(variable.name); old && old->value != variable.value)
            sliders.push_back({variable.name});
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (before.block[axis] != after.block[axis]) sliders.push_back({fmt::format("block.{}", axisNames[axis])});
        if (before.grid[axis] != after.grid[axis]) sliders.push_back({fmt::format("grid.{}", axisNames[axis])});
        if (before.cluster && after.cluster && (*before.cluster)[axis] != (*after.cluster)[axis])
            sliders.push_back({fmt::format("cluster.{}", axisNames[axis])});
    }
    if (before.shared != after.shared) sliders.push_back({"shared"});
    const auto from = ToyGpu::named(step.before.device), to = ToyGpu::named(step.after.device);
    if (from && to && from->sms != to->sms) sliders.push_back({"sms"});
    if (from && to && from->blocksPerSm != to->blocksPerSm) sliders.push_back({"slots"});
    return sliders;
}

void change(Setup& setup, const toml::node& node, const Path& folder) {
    const TomlTable table(node, launchKeysAnd({"set", "replace", "device"}));
    LaunchSpec& spec = setup.spec;
    readLaunchKeys(table, folder, spec);
    readDevice(table, setup);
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

LessonStep stepOf(const toml::node& node, const Setup& start, const Path& folder) {
    const TomlTable table(node, {"from",    "change", "program", "text",     "question", "choices", "right",
                                 "try",     "answer", "claim",   "measured", "view",     "at",      "colour",
                                 "sweep",   "zoom",   "last",    "warp",     "compare",  "element", "pass",
                                 "sliders", "select", "thread",  "play",     "any_edit"});
    LessonStep step{.before = start,
                    .runsProgram = table.flag("program"),
                    .text = table.text("text", ""),
                    .question = table.text("question"),
                    .choices = table.list("choices", TomlTable::textOf),
                    .instruction = table.text("try"),
                    .answer = {table.text("answer"), table.text("claim", "1")},
                    .takesAnyEdit = table.flag("any_edit"),
                    .view = oneOf(table, "view", lessonViews, "timeline"),
                    .plays = table.flag("play"),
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
    if (table.find("select")) step.block = std::max<std::int64_t>(table.whole("select", 0), 0);
    if (table.find("thread"))
        step.thread = static_cast<int>(std::clamp<std::int64_t>(table.whole("thread", 0), 0, 1023));

    if (const toml::node* from = table.find("from")) change(step.before, *from, folder);
    step.after = step.before;
    if (const toml::node* next = table.find("change")) change(step.after, *next, folder);
    step.sliders = table.find("sliders")
                       ? table.list("sliders", [&](const toml::node& it) { return sliderOf(it, step); })
                       : slidersMovedBy(step);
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
    return withoutBlanks(spec.source.text) == withoutBlanks(trace.spec.source.text) && hasLaunchOf(trace);
}

bool Setup::hasLaunchOf(const Trace& trace) const {
    if (!device.empty() && device != trace.device.id) return false;
    if (trace.program) return true;
    try {
        Evaluated wanted = evaluate(specOn(trace.device));
        if (!wanted.shape.hasClusters()) wanted.shape.cluster = trace.launch().shape.cluster; // The kernel's own
        return (spec.kernel.empty() || spec.kernel == trace.spec.kernel) && trace.launch().sampledBlocks == 0 &&
               wanted.scope == evaluate(trace.spec).scope && wanted.shape == trace.launch().shape;
    } catch (const Refusal&) {
        return false;
    }
}

bool LessonStep::hasRecordings() const {
    const auto isReady = [](const Setup& setup) {
        std::error_code unknown;
        return !setup.device.empty() || exists(setup.recording, unknown);
    };
    return after.device.empty() && isReady(before) && isReady(after);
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

        Setup start{lesson.launch};
        readDevice(table, start);
        lesson.device = start.device;
        lesson.steps = table.list("step", [&](const toml::node& node) { return stepOf(node, start, folder); });
        for (int number = 1; LessonStep& step : lesson.steps) {
            step.before.recording = folder / "recordings" / fmt::format("{}-{}-before.ggtrace", text.id, number);
            step.after.recording = folder / "recordings" / fmt::format("{}-{}-after.ggtrace", text.id, number++);
        }
        return lesson;
    });
}

} // namespace gg
