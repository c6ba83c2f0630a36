#include "app/figures/figures.h"
#include "app/figures/occupancy_text.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <cmath>

namespace gg {
namespace {

std::string reasonFor(const Limit& limit, const Run& run) {
    const DeviceInfo& device = run.trace.device;
    const Occupancy& occupancy = run.schedule.occupancy();
    if (limit.id == "warps")
        return i18n("A block has {}, and an SM holds {}.", counted(run.launch.shape.warpsPerBlock(), "warp"),
                    device.warpsPerSm());
    if (limit.id == "registers")
        return i18n("At {} a thread, a block takes {} of an SM's {} registers.", run.launch.resources.registers,
                    grouped(occupancy.registersPerBlock), grouped(device.registersPerSm));
    if (limit.id == "shared")
        return (qi18n("A block takes {} of an SM's {}.", bytesText(occupancy.sharedPerBlock),
                      bytesText(device.sharedPerSm)) +
                ' ' + reserveText(run))
            .trimmed()
            .toStdString();
    if (limit.id == "barriers") return i18n("A block uses {}.", counted(run.launch.resources.barriers, "barrier"));
    if (limit.blocks < device.blocksPerSm)
        return i18n("With clusters, an SM holds at most {} blocks.", limit.blocks.value_or(0));
    return i18n("An SM holds at most {} blocks, however small.", device.blocksPerSm);
}

void drawSum(DrawList& list, const Scene& scene, double width) {
    const Occupancy& occupancy = scene.run.schedule.occupancy();
    const Theme& theme = scene.theme;
    const int room = scene.run.trace.device.warpsPerSm();
    const double share = ratioOf(occupancy.warpsPerSm, room);
    const QRectF head(0, 0, width, 20);
    list.text(head,
              qi18n("{} × {} = {} of {} warps", counted(occupancy.blocksPerSm, "block"),
                    counted(scene.run.launch.shape.warpsPerBlock(), "warp"), occupancy.warpsPerSm, room),
              {theme.ink, 12, true});
    list.text(head, qi18n("{:.0f}%", 100 * share), {theme.ink, 12, true}, Qt::AlignRight);
    list.fill({0, 23, width, 12}, theme.track, 3);
    list.fill({0, 23, width * share, 12}, theme.series[0], 3);
    list.text({0, 44, width, 18}, translated("The blocks that each limit allows:"), {theme.muted, 11});
}

} // namespace

DrawList occupancyFigure(const Scene& scene) {
    const Occupancy& occupancy = scene.run.schedule.occupancy();
    const Theme& theme = scene.theme;
    auto limits = occupancy.limits;
    // Barriers so rarely limit a kernel that they get a row only when they do.
    std::erase_if(limits,
                  [&](const Limit& limit) { return limit.id == "barriers" && limit.blocks != occupancy.blocksPerSm; });

    DrawList list;
    list.scale =
        std::clamp(scene.size.height() / 180, 1.0, std::max(1.0, scene.size.width() / (scene.other ? 480 : 360)));
    const QSizeF size = scene.size / list.scale;
    // Where there is room, the sum that the limits come to stands above them.
    const double top = size.height() < 130 ? 0 : 62;
    if (top > 0) drawSum(list, scene, size.width());
    const TextStyle remark{theme.muted, 10};
    QStringList reserve = remark.wrapped(reserveText(scene.run).replace(" KiB", "\u00a0KiB"), size.width());
    if (size.height() - top - 13 * static_cast<double>(reserve.size()) < 17 * static_cast<double>(limits.size()) ||
        reserve.first().isEmpty())
        reserve.clear();
    const double bottom = size.height() - 13 * static_cast<double>(reserve.size());
    const double rowHeight = std::floor(std::min(44.0, (bottom - top) / static_cast<double>(limits.size())));
    const double fullScale =
        1.25 * std::max(scene.run.trace.device.blocksPerSm, scene.other ? scene.other->trace.device.blocksPerSm : 0);
    for (QRectF row(0, top, size.width(), rowHeight); const auto& limit : limits) {
        const bool limiting = limit.blocks == occupancy.blocksPerSm;
        list.text(row, qt(limit.label), {limiting ? theme.ink : theme.muted, 12});
        list.text(row, limit.blocks ? QString::number(*limit.blocks) : translated("any"),
                  {limiting ? theme.ink : theme.muted, 12, limiting}, Qt::AlignRight);
        const double share = std::min(1.0, limit.blocks ? *limit.blocks / fullScale : 1);
        list.fill({104, std::round(row.center().y() - 6), std::max(3.0, share * (row.width() - 134)), 12},
                  limiting ? theme.accent : mixed(theme.track, theme.muted, 0.18), 3);
        // The gap shows that the bar goes on.
        if (share == 1) list.fill({row.width() - 44, std::round(row.center().y() - 6), 3, 12}, theme.card);
        if (limit.id == "shared" && reserve.isEmpty() && takesOnlyReserve(scene.run))
            list.text(row.adjusted(108, 0, -30, 0), translated("CUDA's reserve"), {theme.ink, 9});
        row.translate(0, rowHeight);
    }
    for (QRectF row(0, top + rowHeight * static_cast<double>(limits.size()), size.width(), 13);
         const QString& line : reserve)
        list.text(std::exchange(row, row.translated(0, row.height())), line, remark);
    list.pick = [limits, top, rowHeight, scale = list.scale, &run = scene.run](QPointF point) {
        const auto row = static_cast<std::size_t>(std::max(0.0, (point.y() / scale - top) / rowHeight));
        return row < limits.size() ? Hit{{}, {}, qt(reasonFor(limits[row], run))} : Hit();
    };
    return list;
}

} // namespace gg
