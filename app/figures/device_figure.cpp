#include "app/figures/figures.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/device/limits.h"

#include <fmt/core.h>

#include <cmath>

namespace gg {
namespace {

struct Section {
    const char* title;
    std::vector<std::pair<std::string, std::string>> rows;
};

std::string limitsText(const Dim3& most) {
    return fmt::format("{} × {} × {}", grouped(most.x), grouped(most.y), grouped(most.z));
}

std::string architectureName(const DeviceInfo& device) {
    if (device.isToy()) return translated("made up");
    switch (device.major) {
    case 7: return device.minor < 5 ? "Volta" : "Turing";
    case 8: return device.minor < 9 ? "Ampere" : "Ada Lovelace";
    case 9: return "Hopper";
    case 10:
    case 11:
    case 12: return "Blackwell";
    default: return translated("not known");
    }
}

std::vector<Section> sectionsOf(const Run& run) {
    const DeviceInfo& device = run.trace.device;
    std::vector<Section> sections{
        {translated("The whole GPU"),
         {{translated("Architecture"), architectureName(device)},
          {translated("Compiled for"), fmt::format("sm_{}", device.compiledArchitecture())},
          {translated("Streaming multiprocessors"), grouped(device.smCount)},
          {translated("Resident threads"), grouped(std::int64_t{device.smCount} * device.threadsPerSm)},
          {translated("Top clock"), grouped(device.clockMhz) + " MHz"}}},
        {translated("One SM"),
         {{translated("Threads"), grouped(device.threadsPerSm)},
          {translated("Warps"), i18n("{} of {} threads", device.warpsPerSm(), threadsPerWarp)},
          {translated("Blocks"), grouped(device.blocksPerSm)},
          {translated("32-bit registers"), grouped(device.registersPerSm)},
          {translated("Shared memory"), bytesText(device.sharedPerSm)}}},
        {translated("Memory"),
         {{translated("Global memory"), bytesText(device.memoryBytes)},
          {translated("Peak bandwidth"), grouped(std::llround(device.memoryGbPerSecond)) + " GB/s"},
          {translated("L2 cache"), bytesText(device.l2Bytes)},
          {device.isToy() ? translated("L1 and shared, per SM") : translated("L1 and shared, per SM (published)"),
           device.l1Bytes > 0 ? bytesText(device.l1Bytes) : translated("not known")},
          {translated("Constant memory"), bytesText(device.constantBytes)}}},
        {translated("One block"),
         {{translated("Threads"), grouped(maxThreadsPerBlock)},
          {translated("Size"), limitsText(maxBlock)},
          {translated("Shared memory"), bytesText(usualSharedBytes)},
          {translated("Shared memory, opted in"), bytesText(device.sharedPerBlock)},
          {translated("Shared memory that CUDA reserves"), bytesText(device.sharedReservedPerBlock)}}},
        {translated("One launch"),
         {{translated("Blocks in x"), grouped(maxGrid.x)},
          {translated("Blocks in y"), grouped(maxGrid.y)},
          {translated("Blocks in z"), grouped(maxGrid.z)},
          {translated("Registers a thread"), grouped(maxRegistersPerThread)},
          {translated("Blocks that Gridglass records"), grouped(maxRecordedBlocks)}}}};
    if (!device.isPreset())
        sections.push_back(
            {translated("Driver"),
             {{translated("Device"), device.id},
              {translated("CUDA version"), device.driverVersion},
              {translated("Copy engines"), grouped(device.copyEngines)},
              {translated("Watchdog on kernels"), device.hasWatchdog ? translated("yes") : translated("no")},
              {translated("Timer step (measured)"), timeText(run.launch.probes.timerStepNs)}}});
    return sections;
}

} // namespace

DrawList deviceFigure(const Scene& scene) {
    const Theme& theme = scene.theme;
    const DeviceInfo& device = scene.run.trace.device;
    QSizeF pitch(344, 176);
    constexpr double headHeight = 78;
    const auto sections = sectionsOf(scene.run);
    const auto sizeWith = [&](int columns) {
        return QSizeF(columns * pitch.width() - 12,
                      headHeight + ceilDiv(static_cast<int>(sections.size()), columns) * pitch.height() - 12);
    };
    const auto scaleWith = [&](int columns) { return timesItFits(sizeWith(columns), scene.size); };
    const int columns = std::ranges::max({3, 2, 1}, {}, scaleWith);
    DrawList list;
    list.scale = scaleWith(columns);
    pitch.setWidth(std::min(460.0, std::floor((scene.size.width() / list.scale + 12) / columns)));
    const double width = sizeWith(columns).width();
    const double left = std::floor((scene.size.width() / list.scale - width) / 2);
    list.text({left + 4, 4, width, 36}, qt(device.name), {theme.ink, 26, true});
    const TextStyle remark{theme.muted, columns > 2 ? 14 : 12};
    list.text(
        {left + 4, 42, width, 22},
        device.isToy()
            ? qi18n("No such GPU exists. Its figures are made up, so that a launch on it is easy to follow.")
            : qi18n("Compute capability {}: the version of the SM, which fixes its instructions and the limits below.",
                    device.computeCapability()),
        remark);

    for (int k = 0; const auto& [title, rows] : sections) {
        const auto [line, column] = std::div(k++, columns);
        const QRectF box(left + column * pitch.width(), headHeight + line * pitch.height(), pitch.width() - 12,
                         pitch.height() - 12);
        list.panel(box, theme.tile, theme.border, 10);
        QRectF row(box.left() + 12, box.top() + 4, box.width() - 24, 26);
        list.text(row, title, {theme.accent, 14, true});
        for (const auto& [name, value] : rows) {
            row.translate(0, row.height());
            list.fill({row.topLeft(), QSizeF(row.width(), 1)}, theme.border);
            list.text(row, qt(name), {theme.muted, 13});
            list.text(row, qt(value), {theme.ink, 13}, Qt::AlignRight);
        }
    }
    return list;
}

} // namespace gg
