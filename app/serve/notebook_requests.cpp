#include "app/serve/notebook_requests.h"

#include "app/page/html.h"
#include "app/page/trace_page.h"
#include "app/render/sheet_file.h"
#include "app/render/svg.h"
#include "core/capture/capture.h"
#include "core/lesson/sliders.h"

#include <QGuiApplication>

#include <ranges>
#include <set>

namespace gg::serve {
namespace {

constexpr QSize cellSize(960, 560);
/// A cell should show its figure within a second or two, and a notebook holds many.
constexpr double cellEffort = 0.3;

/// The launch that sliders can run again. A program's has to be named, unless it is a script's only one.
std::optional<Trace> movableLaunchOf(const Trace& trace, std::optional<std::size_t> number) {
    if (!trace.program) return trace;
    if (!number && !(trace.program->isScript && trace.all<Launch>().size() == 1)) return std::nullopt;
    Trace launch = launchOf(trace, number.value_or(0));
    return launch.spec.captured ? std::optional(std::move(launch)) : std::nullopt;
}

/// One for each axis that the launch uses. A grid's reaches a few times as far as the launch does.
std::vector<Slider> shapeSlidersOf(const Trace& launch) {
    constexpr std::int64_t leastReach = 32, reachFactor = 4;
    const Shape& shape = launch.launch().shape;
    const auto& prebuilt = launch.spec.source.prebuilt;
    const bool isBlockFixed = prebuilt && prebuilt->ptx.find(".reqntid") != std::string::npos;
    std::vector<LessonSlider> wanted;
    for (int axis = 0; axis < shape.dimensions(); ++axis)
        wanted.push_back(
            {fmt::format("grid.{}", axisNames[axis]), "", 1, std::max(reachFactor * shape.grid[axis], leastReach)});
    for (int axis = 0; axis < shape.dimensions() && !isBlockFixed; ++axis)
        wanted.push_back({fmt::format("block.{}", axisNames[axis])});
    return slidersOf(launch.spec, "", 0, wanted);
}

Json slidersJson(const std::vector<Slider>& sliders, const LaunchSpec& first, const LaunchSpec& now) {
    Json all = Json::array();
    for (const Slider& slider : sliders) {
        std::set stops(slider.stops.begin(), slider.stops.end());
        stops.insert(slider.valueIn(first).value_or(1));
        all.push_back({{"name", slider.name},
                       {"label", slider.label},
                       {"stops", stops},
                       {"value", slider.valueIn(now).value_or(1)}});
    }
    return all;
}

} // namespace

Message pageOf(const Trace& trace, const Json& request, Runner& runner, Stepper& stepper, const std::stop_token& stop) {
    if (!QGuiApplication::instance())
        throw Refusal("a script that `gridglass capture` runs cannot show a notebook's figure");
    page::TracePageOptions options{.views = request.value("views", std::vector<std::string>()),
                                   .launch = request.value("launch", std::optional<std::size_t>()),
                                   .wideSize = cellSize,
                                   .effort = request.value("isDraft", false) ? 0 : cellEffort,
                                   .onlyNarrow = request.value("isNarrow", std::optional<bool>()),
                                   .onView = [&] {
                                       if (stop.stop_requested()) throw Refusal("the figure was cancelled");
                                   }};
    const auto movable = movableLaunchOf(trace, options.launch);
    const std::vector<Slider> sliders = movable ? shapeSlidersOf(*movable) : std::vector<Slider>();
    LaunchSpec spec = movable ? movable->spec : LaunchSpec();
    Message reply{.payloads = {"", ""}};
    std::optional<Trace> again;
    if (const Json moved = request.value("moved", Json::object()); !moved.empty()) {
        if (!movable) throw Refusal("this run has no launch that can run again");
        // The block comes first, because the axes of the grid that were not moved follow it.
        std::string device = trace.device.id;
        for (const Slider& slider : sliders | std::views::reverse)
            if (moved.contains(slider.name)) slider.move(spec, device, moved.at(slider.name).get<std::int64_t>());
        again =
            runner
                .run(spec, {device, {.detail = DetailOptions(), .checksHazards = true}, {}, {}, MachineCodeUse::Kept},
                     stop)
                .trace;
        options.launch.reset();
        if (again->launch().fault()) options.views.clear(); // It has only its steps to show.
    } else {
        options.onCover = [&](const Sheet& sheet) {
            reply.payloads[1] = compactPng(sheetImage(sheet, {.size = sheet.size})).toStdString();
        };
    }
    Json made = page::tracePage(again ? *again : trace, options, stepper);
    if (again && trace.program) made["title"] = trace.spec.source.name;
    made["sliders"] = movable ? slidersJson(sliders, movable->spec, spec) : Json::array();
    reply.payloads[0] = page::embeddedJson(made);
    return reply;
}

Message playerScripts() {
    const std::string player = page::playerScript();
    return {.payloads = {player, player + readFile(dataPath("resources/page/widget.js")) +
                                     "export default { render: renderWidget };\n"}};
}

} // namespace gg::serve
