#include "app/figures/chart.h"
#include "app/figures/figures.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

#include <qcustomplot.h>

namespace gg {
namespace {

double publishedGigaflops(const DeviceInfo& device) {
    const int lanesPerSm = device.architecture() <= 80 ? 64 : 128;
    return 2e-3 * lanesPerSm * device.smCount * device.clockMhz;
}

} // namespace

void staircaseChart(QCustomPlot& plot, const Scene& scene) {
    const Theme& theme = scene.theme;
    const auto& found = scene.run.trace.measurements;
    Chart chart(plot, theme, translated("working set"), translated("ns a load"));
    if (!found || found->staircase.empty())
        return chart.notice(
            scene.run.trace.device.isPreset()
                ? translated(
                      "This is measured, so it takes a real GPU.\nA lesson's recording holds one: see the Lesson menu.")
                : translated("This GPU has not been measured."));
    QVector<double> bytes;
    QVector<double> latencies;
    for (const auto& stair : found->staircase) {
        bytes << static_cast<double>(stair.bytes);
        latencies << stair.latencyNs;
    }
    const double top = 1.2 * std::ranges::max(latencies);
    Chart::logarithmic(*plot.xAxis, {bytes.first() / 1.3, bytes.last() * 1.3}, 16,
                       [](double value) { return qt(bytesText(std::llround(value))); });
    plot.yAxis->setRange(0, top);
    const DeviceInfo& device = scene.run.trace.device;
    for (const auto& [name, size] : {std::pair{"L1 ", device.l1Bytes}, {"L2 ", device.l2Bytes}}) {
        if (size == 0) continue;
        const auto x = static_cast<double>(size);
        chart.line({x, x}, {0, top}, QPen(theme.muted, 1, Qt::DotLine));
        chart.label({x, top}, name + qt(bytesText(size)), theme.muted, Qt::AlignRight | Qt::AlignTop);
    }
    chart.line(bytes, latencies, QPen(theme.series[0], 2), 7);
    chart.label({bytes.first(), found->l1.latencyNs}, "L1: " + qt(timeText(found->l1.latencyNs)), theme.ink,
                Qt::AlignLeft | Qt::AlignBottom);
    chart.label({static_cast<double>(device.l2Bytes) / 16, found->l2.latencyNs},
                "L2: " + qt(timeText(found->l2.latencyNs)), theme.ink, Qt::AlignHCenter | Qt::AlignBottom);
    chart.label({bytes.last() * 1.3, found->global.latencyNs}, qt(timeText(found->global.latencyNs)), theme.ink,
                Qt::AlignRight | Qt::AlignBottom);
}

void rooflineChart(QCustomPlot& plot, const Scene& scene) {
    const Theme& theme = scene.theme;
    const Run& run = scene.run;
    const auto& found = run.trace.measurements;
    Chart chart(plot, theme, translated("flops a byte"), "GFLOP/s");
    struct Roof {
        const char* name;
        double gbPerSecond; ///< 0 if not known
        std::int64_t bytes;
    };
    const auto& traffic = run.traffic;
    const std::array<Roof, 3> roofs{
        {{translated("L1 and shared"), found ? found->l1.gbPerSecond : 0,
          traffic ? traffic->global + traffic->local + traffic->shared : 0},
         {"L2 ≈", found ? found->l2.gbPerSecond : 0, traffic ? traffic->l2 : 0},
         {translated("global memory ≈"), found ? found->global.gbPerSecond : run.trace.device.memoryGbPerSecond,
          traffic ? traffic->dram : 0}}};
    const double peak = found ? found->gigaflops : publishedGigaflops(run.trace.device);
    const std::int64_t flops = run.counters ? run.counters->launch.flops : 0;
    const double speed = ratioOf(flops, run.schedule.durationNs());

    QCPRange across(0.02, 200);
    for (const Roof& roof : roofs)
        if (flops > 0 && roof.bytes > 0 && roof.gbPerSecond > 0)
            across.expand(QCPRange(ratioOf(flops, roof.bytes) / 2, ratioOf(flops, roof.bytes) * 2));
    const auto plain = [](double value) {
        return value >= 1 ? qt(grouped(std::llround(value))) : QString::number(value);
    };
    Chart::logarithmic(*plot.xAxis, across, 10, plain);
    Chart::logarithmic(*plot.yAxis, {std::min(peak / 2000, speed > 0 ? speed / 3 : peak), peak * 3}, 10, plain);
    chart.label({across.upper, peak}, qi18n("{} GFLOP/s in f32", plain(peak)), theme.ink,
                Qt::AlignRight | Qt::AlignBottom);
    for (int k = 0; const auto& [name, gbPerSecond, bytes] : roofs) {
        // Told apart without colour too
        constexpr std::array lines{Qt::DotLine, Qt::DashLine, Qt::SolidLine};
        constexpr std::array shapes{QCPScatterStyle::ssTriangle, QCPScatterStyle::ssSquare, QCPScatterStyle::ssCircle};
        constexpr std::array lineSigns{"····", "– –", "——"};
        constexpr std::array shapeSigns{"▲", "■", "●"};
        const QColor& colour = theme.series[k];
        const bool hasPoint = speed > 0 && bytes > 0 && gbPerSecond > 0;
        if (gbPerSecond > 0)
            chart.line({across.lower, peak / gbPerSecond, across.upper}, {across.lower * gbPerSecond, peak, peak},
                       QPen(colour, 2, lines[k]));
        if (hasPoint)
            chart.line({ratioOf(flops, bytes)}, {speed}, QPen(colour))
                .setScatterStyle({shapes[k], QPen(theme.card), colour, 12});
        QStringList facts;
        if (gbPerSecond > 0) facts << qi18n("{} roof {} GB/s", lineSigns[k], plain(gbPerSecond));
        if (hasPoint) facts << qi18n("{} {:.3g} flops a byte", shapeSigns[k], ratioOf(flops, bytes));
        chart
            .label({1, 1},
                   facts.isEmpty()
                       ? ""
                       : QString("%1: %2").arg(QString(name).remove(hasPoint ? "" : " ≈"), facts.join(", ")),
                   mixed(colour, theme.ink, 0.25), Qt::AlignRight | Qt::AlignBottom, true)
            .setPadding({6, 0, 6, 4 + 16 * (2 - k)});
        ++k;
    }
    chart.label({0, 0},
                speed > 0      ? qi18n("This launch: {} GFLOP/s", plain(speed))
                : run.counters ? translated("This kernel does no floating-point arithmetic.")
                               : "",
                theme.ink, Qt::AlignLeft | Qt::AlignTop, true);
}

} // namespace gg
