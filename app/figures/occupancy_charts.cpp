// The occupancy calculator's three charts: each varies one thing of the launch, and keeps the others.
#include "app/figures/chart.h"
#include "app/figures/figures.h"
#include "core/device/limits.h"

namespace gg {
namespace {

struct Varied {
    QString label;
    std::int64_t least, most, step, now;
    double unit;
    std::function<void(KernelResources&, Shape&, std::int64_t)> set;
};

void plotOccupancy(QCustomPlot& plot, const Scene& scene, const Varied& varied, double tickStep) {
    const DeviceInfo& device = scene.run.trace.device;
    const auto occupancyAt = [&](std::int64_t value) {
        KernelResources kernel = scene.run.launch.resources;
        Shape shape = scene.run.launch.shape;
        varied.set(kernel, shape, value);
        return 1.0 * occupancyOf(device, kernel, shape).warpsPerSm / device.warpsPerSm();
    };
    QVector<double> xs;
    QVector<double> ys;
    for (std::int64_t value = varied.least; value <= varied.most; value += varied.step) {
        xs << static_cast<double>(value) / varied.unit;
        ys << occupancyAt(value);
    }

    Chart chart(plot, scene.theme, varied.label, qi18n("occupancy"));
    Chart::shares(*plot.yAxis);
    const auto ticker = QSharedPointer<QCPAxisTickerFixed>::create();
    ticker->setTickStep(tickStep);
    plot.xAxis->setTicker(ticker);
    plot.xAxis->setRange(-0.02 * xs.last(), 1.04 * xs.last());
    QCPGraph& steps = chart.line(xs, ys, QPen(scene.theme.series[0], 2));
    steps.setLineStyle(QCPGraph::lsStepRight);
    QColor wash = scene.theme.series[0];
    wash.setAlpha(30);
    steps.setBrush(wash);
    chart.ring(static_cast<double>(varied.now) / varied.unit, occupancyAt(varied.now));
}

} // namespace

void occupancyByBlockChart(QCustomPlot& plot, const Scene& scene) {
    plotOccupancy(plot, scene,
                  {qi18n("threads in a block"), threadsPerWarp, maxThreadsPerBlock, threadsPerWarp,
                   scene.run.launch.shape.block.volume(), 1,
                   [](KernelResources&, Shape& shape, std::int64_t threads) { shape.block = {threads}; }},
                  256);
}

void occupancyByRegistersChart(QCustomPlot& plot, const Scene& scene) {
    plotOccupancy(
        plot, scene,
        {qi18n("registers a thread"), 1, maxRegistersPerThread, 1, scene.run.launch.resources.registers, 1,
         [](KernelResources& kernel, Shape&, std::int64_t count) { kernel.registers = static_cast<int>(count); }},
        64);
}

void occupancyBySharedChart(QCustomPlot& plot, const Scene& scene) {
    const Launch& launch = scene.run.launch;
    const std::int64_t most = std::clamp<std::int64_t>(scene.run.trace.device.sharedPerBlock, 1024, 1 << 20);
    plotOccupancy(plot, scene,
                  {qi18n("KiB of shared memory a block"), 0, most, 256,
                   launch.resources.sharedBytes + launch.shape.sharedBytes, 1024,
                   [](KernelResources& kernel, Shape& shape, std::int64_t bytes) {
                       kernel.sharedBytes = 0, shape.sharedBytes = bytes;
                   }},
                  most > 128 * 1024 ? 48 : 16);
}

} // namespace gg
