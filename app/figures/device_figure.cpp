#include "app/figures/figures.h"
#include "core/base/text.h"
#include "core/device/limits.h"

#include <fmt/core.h>

#include <cmath>

namespace gg {
namespace {

struct Facts {
    const char* title;
    std::vector<std::pair<std::string, std::string>> rows;
};

std::string limitsText(const Dim3& most) {
    return fmt::format("{} × {} × {}", grouped(most.x), grouped(most.y), grouped(most.z));
}

std::string architectureName(const DeviceInfo& device) {
    switch (device.major) {
    case 7: return device.minor < 5 ? "Volta" : "Turing";
    case 8: return device.minor < 9 ? "Ampere" : "Ada Lovelace";
    case 9: return "Hopper";
    case 10:
    case 11:
    case 12: return "Blackwell";
    default: return "not known";
    }
}

std::vector<Facts> factsOf(const Run& run) {
    const DeviceInfo& device = run.trace.device;
    std::vector<Facts> facts{
        {"The whole GPU",
         {{"Architecture", architectureName(device)},
          {"Compiled for", fmt::format("sm_{}", device.compiledArchitecture())},
          {"Streaming multiprocessors", grouped(device.smCount)},
          {"Resident threads", grouped(std::int64_t{device.smCount} * device.threadsPerSm)},
          {"Top clock", grouped(device.clockMhz) + " MHz"}}},
        {"One SM",
         {{"Threads", grouped(device.threadsPerSm)},
          {"Warps", fmt::format("{} of {} threads", device.warpsPerSm(), threadsPerWarp)},
          {"Blocks", grouped(device.blocksPerSm)},
          {"32-bit registers", grouped(device.registersPerSm)},
          {"Shared memory", bytesText(device.sharedPerSm)}}},
        {"Memory",
         {{"Global memory", bytesText(device.memoryBytes)},
          {"Peak bandwidth", grouped(std::llround(device.memoryGbPerSecond)) + " GB/s"},
          {"L2 cache", bytesText(device.l2Bytes)},
          {"L1 and shared, per SM (published)", device.l1Bytes > 0 ? bytesText(device.l1Bytes) : "not known"},
          {"Constant memory", bytesText(device.constantBytes)}}},
        {"One block",
         {{"Threads", grouped(maxThreadsPerBlock)},
          {"Size", limitsText(maxBlock)},
          {"Shared memory", bytesText(std::int64_t{48} * 1024)},
          {"Shared memory, opted in", bytesText(device.sharedPerBlock)},
          {"Reserved by the driver", bytesText(device.sharedReservedPerBlock)}}},
        {"One launch",
         {{"Blocks in x", grouped(maxGrid.x)},
          {"Blocks in y", grouped(maxGrid.y)},
          {"Blocks in z", grouped(maxGrid.z)},
          {"Registers a thread", "255"},
          {"Blocks that Gridglass records", grouped(maxRecordedBlocks)}}}};
    if (!device.isPreset())
        facts.push_back({"Driver",
                         {{"Device", device.id},
                          {"CUDA version", device.driverVersion},
                          {"Copy engines", grouped(device.copyEngines)},
                          {"Watchdog on kernels", device.hasWatchdog ? "yes" : "no"},
                          {"Timer step (measured)", timeText(static_cast<double>(run.launch.probes.timerStepNs))}}});
    return facts;
}

} // namespace

DrawList deviceFigure(const Scene& scene) {
    const Theme& theme = scene.theme;
    const DeviceInfo& device = scene.run.trace.device;
    constexpr QSizeF design(1080, 520);
    DrawList list;
    list.scale = std::min(scene.size.width() / design.width(), scene.size.height() / design.height());
    const double left = std::floor((scene.size.width() / list.scale - design.width()) / 2);
    list.text({left + 4, 14, design.width(), 36}, qt(device.name), {theme.ink, 26, true});
    list.text({left + 4, 52, design.width(), 22},
              qt(fmt::format(
                  "Compute capability {}: the version of the SM, which fixes its instructions and the limits below.",
                  device.computeCapability())),
              {theme.muted, 14});

    constexpr QSizeF pitch(364, 212);
    for (int k = 0; const auto& [title, rows] : factsOf(scene.run)) {
        const auto [line, column] = std::div(k++, 3);
        const QRectF box(left + column * pitch.width(), 94 + line * pitch.height(), pitch.width() - 12,
                         pitch.height() - 12);
        list.panel(box, theme.tile, theme.border, 10);
        QRectF row(box.left() + 16, box.top() + 10, box.width() - 32, 30);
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
