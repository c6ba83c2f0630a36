#include "app/cli/commands.h"
#include "app/figures/block_colours.h"
#include "app/figures/focus.h"
#include "app/render/sheet.h"
#include "core/base/text.h"
#include "core/report/block_tables.h"
#include "core/trace/trace_file.h"

#include <QApplication>

#include "core/capture/capture.h"
#include <numeric>

namespace gg::cli {
namespace {

const FigureKind* figureNamed(const std::string& id) {
    std::vector<std::string> ids{"schedule", "program"};
    for (const auto* kind : figures::all) {
        if (kind->id == id) return kind;
        ids.emplace_back(kind->id);
    }
    if (id != "schedule") throw Refusal("there is no view '{}'; the views are {}", id, join(ids));
    return nullptr;
}

Colouring colouringNamed(const std::string& id) {
    for (const auto& name : colouringNames)
        if (name.id == id) return name.colouring;
    throw Refusal("blocks cannot be coloured by '{}'; use wave, sm, start, duration or state", id);
}

double playheadAt(const std::string& text, std::int64_t startNs, std::int64_t lengthNs) {
    const auto durationNs = static_cast<double>(lengthNs);
    const std::map<std::string_view, double> units{
        {"%", durationNs / 100}, {"ns", 1}, {"us", 1e3}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    const auto unit = units.find(trim(end));
    if (end == text.c_str() || unit == units.end())
        throw Refusal("--at takes a share such as 50% or a time such as 12us, not '{}'", text);
    const double timeNs = value * unit->second;
    if (!(timeNs >= 0 && timeNs <= durationNs * 1.000001))
        throw Refusal("--at {} is outside the launch, which took {}", text, timeText(durationNs));
    return static_cast<double>(startNs) + (text.ends_with("100%") ? durationNs : timeNs);
}

QSizeF sheetSize(const ExportCommand& command, QSize otherwise) {
    constexpr int mostPixels = 16384;
    constexpr int leastWidth = 320;
    constexpr int leastHeight = 240;
    QSizeF pixels = QSizeF(otherwise) * command.scale;
    if (!command.size.empty()) {
        const auto parts = qt(command.size).toLower().split('x');
        pixels = parts.size() == 2 ? QSizeF(parts[0].toInt(), parts[1].toInt()) : QSizeF();
        if (pixels.isEmpty())
            throw Refusal("--size takes a width and a height such as 1600x900, not '{}'", command.size);
    }
    const QSizeF size = pixels / command.scale;
    if (size.width() < leastWidth || size.height() < leastHeight ||
        std::max(pixels.width(), pixels.height()) > mostPixels)
        throw Refusal("a figure's size must be from {:g}x{:g} to {}x{}", leastWidth * command.scale,
                      leastHeight * command.scale, mostPixels, mostPixels);
    return size;
}

/// Fonts need an application, and that needs no display.
void saveOffscreen(const std::function<QImage()>& render, const Path& path) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    int count = 1;
    std::string name = "gridglass";
    std::array<char*, 2> words{name.data(), nullptr};
    const QApplication application(count, words.data());
    savePng(render(), path);
}

void exportFigure(const ExportCommand& command, const Trace& trace) {
    const Theme& theme = command.theme == "dark" ? Theme::dark() : Theme::light();
    if (command.view == "program") {
        if (!trace.program)
            throw Refusal("the trace is of one launch; record a whole program with `gridglass capture`");
        const ProgramTimeline timeline(trace);
        if (command.launch) trace.launch(*command.launch); // Refuses one that is not there
        ProgramView view{.picked = command.launch};
        view.frame(timeline.workStartNs, timeline.workEndNs);
        return saveOffscreen(
            [&] {
                return renderProgramSheet(timeline, view, theme, sheetSize(command, programSheetSize), command.scale);
            },
            command.output);
    }
    const FigureKind* kind = figureNamed(command.view);
    const QSizeF size = sheetSize(command, kind ? kind->exportSize : scheduleSheetSize);
    const Run run(trace.program ? launchOf(trace, command.launch.value_or(0)) : trace,
                  trace.program ? 0 : command.launch.value_or(0));
    ViewState view;
    view.colouring = colouringNamed(command.colour);
    if (kind == &figures::timeline) view.timeline.rows = run.trace.device.smCount;
    if (command.select) {
        checkBlockIndex(*command.select, run.launch.shape.grid);
        view.selection = selectionOf(run, *command.select);
    }
    if (command.warp < 0 || command.warp >= run.launch.shape.warpsPerBlock())
        throw Refusal("there is no warp {}: a block has {}, counted from 0", command.warp,
                      run.launch.shape.warpsPerBlock());
    view.selection.warp = command.warp;
    view.playheadNs = playheadAt(command.at, 0, run.schedule.durationNs());
    if (kind && kind->needsLanes) {
        if (!focusOf(run, view)) throw Refusal("cannot draw {}. {}", kind->id, whyNoFocus(run, view).toStdString());
        const BlockRecord& block = run.launch.blocks[shownBlock(run, view)];
        if (command.at.ends_with('%')) view.playheadNs = playheadAt(command.at, block.startNs, block.durationNs());
    }
    if (kind == &figures::staircase && !run.trace.measurements)
        throw Refusal("the trace holds no measurements of its GPU; record it with `gridglass run --measure`");

    saveOffscreen([&] { return renderSheet(kind, {run, view, theme, size, {}}, command.scale); }, command.output);
}

} // namespace

int execute(const ExportCommand& command) {
    const std::string ending = endingOf(command.output);
    if (ending != ".png" && ending != ".csv" && ending != ".json")
        throw Refusal("cannot export {}: the name must end in .png, .csv or .json", command.output);
    const Trace trace = openTrace(command.trace);
    if (ending == ".png") {
        exportFigure(command, trace);
        return Ran;
    }
    std::vector<std::size_t> launches(command.launch ? 1 : trace.all<Launch>().size());
    std::iota(launches.begin(), launches.end(), command.launch.value_or(0));
    writeFile(command.output, ending == ".csv" ? blocksAsCsv(trace, launches) : blocksAsPerfetto(trace, launches));
    return Ran;
}

} // namespace gg::cli
