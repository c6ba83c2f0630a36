#include "app/figures/chart.h"
#include "app/figures/figures.h"
#include "app/figures/focus.h"
#include "app/figures/magnify.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

namespace gg {
namespace {

double publishedGigaflops(const DeviceInfo& device) {
    const int lanesPerSm = device.architecture() <= 80 ? 64 : 128;
    return 2e-3 * lanesPerSm * device.smCount * device.clockMhz;
}

QString plainNumber(double value) {
    return value >= 100 ? qt(grouped(std::llround(value))) : QString::number(value, 'g', 3);
}

/// One level of memory on the roofline.
struct Roof {
    const char* name;
    double gbPerSecond; ///< 0 if it is not known
    std::int64_t bytes; ///< What the launch moved at this level
};

std::array<Roof, 3> roofsOf(const Run& run) {
    const auto& found = run.trace.measurements;
    const auto& traffic = run.traffic;
    return {{{translated("L1 and shared"), found ? found->l1.gbPerSecond : 0,
              traffic ? traffic->global + traffic->local + traffic->shared : 0},
             {"L2 ≈", found ? found->l2.gbPerSecond : 0, traffic ? traffic->l2 : 0},
             {translated("global memory ≈"), found ? found->global.gbPerSecond : run.trace.device.memoryGbPerSecond,
              traffic ? traffic->dram : 0}}};
}

/// Each roof has a line and a dot of its own, so that the three can be told apart without colour.
struct RoofLook {
    Qt::PenStyle line;
    const char* lineSign;
    Chart::Dot dot;
    const char* dotSign;
    double dotWidth;
};

constexpr std::array<RoofLook, 3> roofLooks{{{Qt::DotLine, "····", Chart::Dot::Triangle, "▲", 22},
                                             {Qt::DashLine, "– –", Chart::Dot::Square, "■", 11},
                                             {Qt::SolidLine, "——", Chart::Dot::Circle, "●", 9}}};

DrawList plotStaircase(const Scene& scene) {
    const Theme& theme = scene.theme;
    const DeviceInfo& device = scene.run.trace.device;
    const auto& found = scene.run.trace.measurements;
    if (!found || found->staircase.empty())
        return noticeFigure(
            scene, device.isPreset()
                       ? translated("Measuring this takes a real GPU.\nIn a lesson, press Ctrl+M to see an H100's.")
                       : translated("This GPU has not been measured."));
    QList<QPointF> stairs;
    for (const auto& stair : found->staircase) stairs << QPointF(static_cast<double>(stair.bytes), stair.latencyNs);
    const double top = 1.2 * std::ranges::max(stairs, {}, &QPointF::y).y();
    const double right = stairs.last().x() * 1.3;
    Chart chart(theme, scene.size,
                ChartAxis::logarithmic(translated("working set"), stairs.first().x() / 1.3, right, 16,
                                       [](double bytes) { return qt(bytesText(std::llround(bytes))); }),
                ChartAxis::linear(translated("ns a load"), 0, top, static_cast<double>(roundStep(top / 6)),
                                  [](double timeNs) { return QString::number(timeNs); }));

    for (const auto& [name, size] : {std::pair{"L1 ", device.l1Bytes}, {"L2 ", device.l2Bytes}}) {
        if (size == 0) continue;
        const auto x = static_cast<double>(size);
        chart.line({{x, 0}, {x, top}}, QPen(theme.muted, 1, Qt::DotLine));
        chart.label(chart.placeOf({x, top}), name + qt(bytesText(size)), theme.muted, Qt::AlignRight | Qt::AlignTop);
    }
    chart.line(stairs, QPen(theme.series[0], 2));
    for (const QPointF& stair : stairs) chart.dot(stair, theme.series[0], 7);
    const auto nameLevel = [&](const char* name, double x, const Measurements::Level& level, Qt::Alignment side) {
        chart.label(chart.placeOf({x, level.latencyNs}), name + qt(timeText(level.latencyNs)), theme.ink,
                    side | Qt::AlignBottom);
    };
    nameLevel("L1: ", stairs.first().x(), found->l1, Qt::AlignLeft);
    nameLevel("L2: ", static_cast<double>(device.l2Bytes) / 16, found->l2, Qt::AlignHCenter);
    nameLevel("", right, found->global, Qt::AlignRight);
    return std::move(chart).finish();
}

/// Says what the launch did, or why it has no place in the chart.
QString launchOnRoofline(const Run& run, double speed, bool movesBytes) {
    if (!run.counters)
        return run.launch.whyNoDetail.empty()
                   ? translated("This launch is not shown: the run recorded blocks only, so it counted no flops.")
                   : qi18n("This launch is not shown, as its flops were not counted. {}", run.launch.whyNoDetail);
    if (run.counters->launch.tensorFlops > run.counters->launch.flops)
        return qi18n("This launch does {} GFLOP/s on tensor cores, which these roofs do not limit.",
                     plainNumber(ratioOf(run.counters->launch.tensorFlops, run.schedule.durationNs())));
    if (run.counters->launch.flops == 0) return translated("This launch is not shown: it does no floating-point work.");
    if (speed <= 0) return translated("This launch is not shown: it ended too soon to be timed.");
    return qi18n("··· This launch: {} GFLOP/s", plainNumber(speed)) +
           (movesBytes ? "" : translated(", and it moves no bytes"));
}

QString keyOf(const Roof& roof, const RoofLook& look, double flopsPerByte, bool isShown) {
    QStringList parts;
    if (roof.gbPerSecond > 0) parts << qi18n("{} roof {} GB/s", look.lineSign, plainNumber(roof.gbPerSecond));
    if (flopsPerByte > 0) parts << qi18n("{} {:.3g} flops a byte", look.dotSign, flopsPerByte);
    if (parts.isEmpty()) return {};
    if (roof.gbPerSecond <= 0) parts.prepend(translated("roof not measured"));
    if (isShown && roof.bytes == 0) parts << translated("no bytes reach it");
    return QString(roof.name).remove(isShown ? "" : " ≈") + ": " + parts.join(", ");
}

/// Leaves room for the roof's label above, and for the keys under the launch, however slow that is.
std::pair<double, double> speedRangeOf(double peak, double speed, double height) {
    const double labelShare = 20 / std::max(height, 100.0), keysShare = 64 / std::max(height, 128.0);
    const double highest = std::max(peak, speed); // Tensor cores can beat the roof of f32.
    double decades = std::log10(2000 * highest / peak) / (1 - labelShare);
    if (speed > 0) decades = std::max(decades, std::log10(highest / speed) / (1 - labelShare - keysShare));
    const double top = highest * std::pow(10, labelShare * decades);
    return {top / std::pow(10, decades), top};
}

DrawList plotRoofline(const Scene& scene) {
    const Theme& theme = scene.theme;
    const Run& run = scene.run;
    const auto roofs = roofsOf(run);
    const auto& found = run.trace.measurements;
    const double peak = found ? found->gigaflops : publishedGigaflops(run.trace.device);
    const std::int64_t flops = run.counters ? run.counters->launch.flops : 0;
    const double speed = ratioOf(flops, run.schedule.durationNs());
    const auto flopsPerByte = [&](const Roof& roof) { return speed > 0 ? ratioOf(flops, roof.bytes) : 0; };

    double left = 0.02;
    double right = 200;
    for (const Roof& roof : roofs) {
        if (flopsPerByte(roof) <= 0) continue;
        left = std::min(left, flopsPerByte(roof) / 2);
        right = std::max(right, flopsPerByte(roof) * 2);
    }
    const auto [bottom, top] = speedRangeOf(peak, speed, scene.size.height() - 52);
    Chart chart(theme, scene.size, ChartAxis::logarithmic(translated("flops a byte"), left, right, 10, plainNumber),
                ChartAxis::logarithmic("GFLOP/s", bottom, top, 10, plainNumber));
    chart.label(chart.placeOf({right, peak}), qi18n("{} GFLOP/s in f32", plainNumber(peak)), theme.ink,
                Qt::AlignRight | Qt::AlignBottom);
    if (speed > 0) chart.line({{left, speed}, {right, speed}}, QPen(theme.muted, 1, Qt::DotLine));

    for (std::size_t level = 0; level < roofs.size(); ++level) {
        const Roof& roof = roofs[level];
        const RoofLook& look = roofLooks[level];
        const QColor& colour = theme.series[level];
        if (roof.gbPerSecond > 0)
            chart.line({{left, left * roof.gbPerSecond}, {peak / roof.gbPerSecond, peak}, {right, peak}},
                       QPen(colour, 2, look.line));
        // Each dot is smaller than the last, so that all show where levels move the same bytes.
        if (flopsPerByte(roof) > 0) chart.dot({flopsPerByte(roof), speed}, colour, look.dotWidth, look.dot);
        const auto keysBelow = static_cast<double>(roofs.size() - 1 - level);
        chart.label(chart.area().bottomRight() - QPointF(0, 16 * keysBelow),
                    keyOf(roof, look, flopsPerByte(roof), speed > 0), mixed(colour, theme.ink, 0.25),
                    Qt::AlignRight | Qt::AlignBottom);
    }
    const QString said = launchOnRoofline(run, speed, std::ranges::any_of(roofs, &Roof::bytes));
    for (QPointF place = chart.area().topLeft();
         const QString& line : TextStyle{{}, 11}.wrapped(said, std::max(0.6 * chart.area().width(), 200.0)))
        chart.label(std::exchange(place, place + QPointF(0, 15)), line, theme.ink, Qt::AlignLeft | Qt::AlignTop);
    return std::move(chart).finish();
}

} // namespace

DrawList staircaseChart(const Scene& scene) { return drawMagnified(scene, Chart::clearSize, plotStaircase); }
DrawList rooflineChart(const Scene& scene) { return drawMagnified(scene, Chart::clearSize, plotRoofline); }

} // namespace gg
