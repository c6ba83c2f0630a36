#include "app/figures/figures.h"
#include "core/base/text.h"

#include <cmath>

namespace gg {
namespace {

/// "24 of 228 KiB"
QString shareText(std::int64_t usedBytes, std::int64_t allBytes) {
    return QString("%1 of %2 KiB").arg(static_cast<double>(usedBytes) / 1024, 0, 'g', 3).arg(allBytes / 1024);
}

/// Draws the levels from the SM down to the host. It is laid out for its least size, and scaled and spaced to fit.
class HierarchyPainter {
public:
    explicit HierarchyPainter(const Scene& scene)
        : scene_(scene), theme_(scene.theme), device_(scene.run.trace.device) {
        constexpr QSizeF least(268, 365);
        const double fit = std::min(scene.size.width() / least.width(), scene.size.height() / least.height());
        list_.scale = fit < 1 ? fit : std::max(1.0, fit / 1.15);
        width_ = std::floor(scene.size.width() / list_.scale);
        spare_ = std::floor(std::min(20.0, (scene.size.height() / list_.scale - least.height()) / 10));
    }

    DrawList draw() && {
        drawSm();
        drawLaunchStep();
        level("L2 cache", bytesText(device_.l2Bytes), "shared by all SMs",
              "Every access to global memory goes through L2.");
        connect(8 + spare_);
        level("Global memory", bytesText(device_.memoryBytes), "seen by every thread of the grid",
              "The GPU's own DRAM. It also backs local, constant and texture memory.");
        drawCopySteps();
        level("Host memory", "", "seen by the CPU", "Kernels get their data from here through copies.");
        list_.pick = [tips = tips_, scale = list_.scale](QPointF point) {
            const auto found =
                std::ranges::find_if(tips, [&](const auto& tip) { return tip.first.contains(point / scale); });
            return found == tips.end() ? Hit() : Hit{{}, {}, found->second};
        };
        return std::move(list_);
    }

private:
    void drawSm() {
        const Schedule& schedule = scene_.run.schedule;
        const KernelResources& kernel = scene_.run.launch.resources;
        const int sm = scene_.view.selection.sm.value_or(schedule.sms().front());
        const int resident = schedule.residentOn(sm, scene_.view.playheadNs);
        const double meterHeight = 46 + spare_;
        const double cacheHeight = 44 + spare_;
        const QRectF box(0, 0, width_, 24 + 2 * (meterHeight + 4) + cacheHeight + 6);
        list_.panel(box, theme_.tile, theme_.border, 8);
        heading({10, 3, width_ - 20, 19}, QString("SM %1").arg(sm), qt(counted(resident, "resident block")));

        y_ = 24;
        meter(meterHeight, "Registers", "private to a thread", QString("%1 each").arg(kernel.registers),
              4 * schedule.occupancy().registersPerBlock * resident, 4 * std::int64_t{device_.registersPerSm},
              "Counted from the resident blocks. A warp gets its registers in units of 256.");
        meter(meterHeight, "Shared memory · L1", "shared by a block",
              device_.l1Bytes > 0 ? qt(bytesText(device_.l1Bytes)) + " with L1" : "",
              schedule.occupancy().sharedPerBlock * resident, device_.sharedPerSm,
              QString("Counted from the resident blocks, with the %1 that the driver reserves for each.\nL1 gets what "
                      "shared memory leaves, and serves the whole SM.")
                  .arg(qt(bytesText(device_.sharedReservedPerBlock))));

        const double pitch = std::floor((width_ - 8) / 3);
        const auto cache = [&](int column, const QString& name, const QString& size, const QString& tip) {
            const QRectF cell(6 + column * pitch, y_, pitch - 4, cacheHeight);
            list_.panel(cell, theme_.card, theme_.border, 6);
            const QRectF line(cell.left() + 1, cell.center().y() - 20, cell.width() - 2, 14);
            list_.text(line, name, {theme_.ink, 11, true}, Qt::AlignHCenter);
            list_.text(line.translated(0, 13), "read-only cache", {theme_.muted, 9}, Qt::AlignHCenter);
            list_.text(line.translated(0, 25), size, {theme_.muted, 9}, Qt::AlignHCenter);
            tips_.emplace_back(cell, tip);
        };
        cache(0, "Constant", "for " + qt(bytesText(device_.constantBytes)),
              QString("Caches constant memory, which every thread can read: %1 in all, of which this kernel's "
                      "variables take %2.")
                  .arg(qt(bytesText(device_.constantBytes)), qt(bytesText(kernel.constantBytes))));
        cache(1, "Texture", "part of L1",
              "Textures, which every thread can read, are cached in the same memory as L1.");
        cache(2, "Instruction", "size unlisted",
              "Holds the kernel's code for all warps of the SM. The driver does not report its size.");
        y_ = box.bottom();
    }

    void heading(const QRectF& row, const QString& name, const QString& figure) {
        list_.text(row, name, {theme_.ink, 12, true});
        list_.text(row, figure, {theme_.muted, 11}, Qt::AlignRight);
    }

    void meter(double height, const QString& name, const QString& scope, const QString& detail, std::int64_t used,
               std::int64_t all, const QString& tip) {
        used = std::min(used, all); // A block whose warps have begun to leave holds less than its share.
        const QRectF box(6, y_, width_ - 12, height);
        list_.panel(box, theme_.card, theme_.border, 6);
        const QRectF row(box.left() + 8, std::round(box.center().y() - 20), box.width() - 16, 16);
        heading(row, name, shareText(used, all));
        const QRectF bar(row.left(), row.bottom() + 2, row.width(), 7);
        list_.fill(bar, theme_.track, 3.5);
        list_.fill(
            {bar.topLeft(), QSizeF(bar.width() * static_cast<double>(used) / static_cast<double>(all), bar.height())},
            theme_.accent, 3.5);
        list_.text(row.translated(0, 25), scope, {theme_.muted, 10});
        list_.text(row.translated(0, 25), detail, {theme_.muted, 10}, Qt::AlignRight);
        tips_.emplace_back(box, tip);
        y_ += height + 4;
    }

    void level(const QString& name, const std::string& size, const QString& scope, const QString& tip) {
        const QRectF box(0, y_, width_, 36 + spare_);
        list_.panel(box, theme_.card, theme_.border, 8);
        const QRectF row(10, std::round(box.center().y() - 15), width_ - 20, 16);
        heading(row, name, qt(size));
        list_.text(row.translated(0, 15), scope, {theme_.muted, 10});
        tips_.emplace_back(box, tip);
        y_ = box.bottom();
    }

    /// Draws the line to the next level, and returns the room beside it.
    QRectF connect(double height) {
        list_.fill({19, y_, 4, height}, mixed(theme_.accent, theme_.card, 0.55));
        y_ += height;
        return {32, y_ - height, width_ - 42, height};
    }

    void step(const QRectF& row, int number, const QString& name, double timeNs) {
        const QRectF badge(row.left(), std::round(row.center().y() - 7.5), 15, 15);
        list_.fill(badge, theme_.accent, 7.5);
        list_.text(badge, QString::number(number), {theme_.card, 10, true}, Qt::AlignHCenter);
        list_.text(row.adjusted(20, 0, -52, 0), name, {theme_.ink, 11});
        list_.text(row, timeNs > 0 ? qt(timeText(timeNs)) : "", {theme_.ink, 11, true}, Qt::AlignRight);
    }

    QString timeOrigin() const { return scene_.run.trace.origin == Origin::Measured ? "Measured" : "Modelled"; }

    void drawLaunchStep() {
        const QRectF room = connect(24 + spare_);
        step(room, 2, "Launch, on all SMs", static_cast<double>(scene_.run.schedule.durationNs()));
        tips_.emplace_back(room,
                           timeOrigin() + " from the first block's start to the last block's end, with warm caches.");
    }

    void drawCopySteps() {
        QRectF room = connect(50 + 2 * spare_);
        list_.text({room.left(), room.top(), 32, room.height()}, "PCIe", {theme_.muted, 11});
        room.setLeft(room.left() + 32);
        const auto copyStep = [&](Direction direction, int number, const QString& name, double offset) {
            std::int64_t bytes = 0;
            std::int64_t timeNs = 0;
            for (const auto* copy : scene_.run.trace.all<Copy>()) {
                bytes += copy->direction == direction ? copy->bytes : 0;
                timeNs += copy->direction == direction ? copy->durationNs : 0;
            }
            step({room.left(), room.center().y() + offset, room.width(), 20}, number,
                 name + " " + (bytes > 0 ? qt(bytesText(bytes)) : "nothing"), static_cast<double>(timeNs));
        };
        copyStep(Direction::HostToDevice, 1, "Copy in", -20);
        copyStep(Direction::DeviceToHost, 3, "Copy out", 0);
        tips_.emplace_back(room, timeOrigin() + ", with pinned host memory. Every buffer is copied in, "
                                                "and those that the kernel can write are copied out.");
    }

    const Scene& scene_;
    const Theme& theme_;
    const DeviceInfo& device_;
    DrawList list_;
    std::vector<std::pair<QRectF, QString>> tips_;
    double width_ = 0;
    double spare_ = 0; ///< Height to add to each part
    double y_ = 0;
};

} // namespace

DrawList hierarchyFigure(const Scene& scene) { return HierarchyPainter(scene).draw(); }

} // namespace gg
