#include "app/figures/figures.h"
#include "core/analysis/narration.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

namespace gg {
namespace {

/// Gives a text such as "24 of 228 KiB".
QString shareText(std::int64_t usedBytes, std::int64_t allBytes) {
    return qi18n("{:.3g} of {} KiB", static_cast<double>(usedBytes) / 1024, allBytes / 1024);
}

std::int64_t bytesCopied(const Run& run) {
    std::int64_t bytes = 0;
    for (const auto* copy : run.trace.all<Copy>()) bytes += copy->bytes;
    return bytes;
}

struct CopyTotal {
    std::int64_t bytes = 0, durationNs = 0;
};

CopyTotal copiesTowards(const Run& run, Direction direction) {
    CopyTotal total;
    for (const auto* copy : run.trace.all<Copy>()) {
        if (copy->direction != direction) continue;
        total.bytes += copy->bytes;
        total.durationNs += copy->durationNs;
    }
    return total;
}

std::int64_t longestStep(const Run& run) {
    return std::max({run.schedule.durationNs(), copiesTowards(run, Direction::HostToDevice).durationNs,
                     copiesTowards(run, Direction::DeviceToHost).durationNs});
}

std::int64_t widestFlow(const Run& run) {
    const auto& it = run.traffic;
    return std::max(bytesCopied(run),
                    it ? std::max({it->shared, it->local, it->constant, it->texture, it->global}) : 0);
}

/// Draws the levels from the SM down to the host. It is laid out for its least size, and scaled and spaced to fit.
class HierarchyPainter {
public:
    explicit HierarchyPainter(const Scene& scene)
        : scene_(scene), theme_(scene.theme), device_(scene.run.trace.device), schedule_(scene.run.schedule),
          traffic_(scene.run.traffic) {
        constexpr QSizeF least(284, 440);
        const double fit = std::min(scene.size.width() / least.width(), scene.size.height() / least.height());
        list_.scale = fit < 1 ? fit : std::max(1.0, fit / 1.15);
        width_ = std::floor(scene.size.width() / list_.scale);
        spare_ = std::floor(std::min(24.0, (scene.size.height() / list_.scale - least.height()) / 10));

        const auto [waiting, running, done] = schedule_.countsAt(scene.view.playheadNs);
        moved_ = ratioOf(2 * done + running, 2 * schedule_.blockCount());
        copied_ = bytesCopied(scene.run);
        mostBytes_ = std::max(widestFlow(scene.run), scene.other ? widestFlow(*scene.other) : 0);
        longestNs_ = std::max(longestStep(scene.run), scene.other ? longestStep(*scene.other) : 0);
    }

    DrawList draw() && {
        drawSm();
        const QRectF toL2 =
            connect(38 + spare_, bytesOf(&MemoryTraffic::l2), translated("L1's misses and all stores (modelled)"));
        step(toL2.adjusted(0, 0, 0, -toL2.height() / 2).translated(0, 2), 2, translated("Launch, on all SMs"),
             schedule_.durationNs());
        caption(toL2.adjusted(0, toL2.height() / 2, 0, 0), &MemoryTraffic::l2, translated("past L1"));
        level(translated("L2 cache"), bytesText(device_.l2Bytes),
              traffic_ ? hitText(traffic_->l2HitRate) : translated("shared by all SMs"), &Measurements::l2,
              translated(
                  "All SMs share L2, and every access to global memory that misses L1 goes through it. It is warm: the "
                  "launch has run before."));
        caption(
            connect(22 + spare_, bytesOf(&MemoryTraffic::dram), translated("What a warm L2 does not hold (modelled)")),
            &MemoryTraffic::dram, translated("past a warm L2"));
        level(translated("Global memory"), bytesText(device_.memoryBytes), translated("seen by every thread"),
              &Measurements::global,
              translated("The GPU's own DRAM. It also backs local, constant and texture memory."));
        drawCopySteps();
        level(translated("Host memory"), translated("over PCIe"), translated("seen by the CPU"), &Measurements::pcie,
              translated("Kernels get their data from here through copies."));
        return std::move(list_);
    }

private:
    using Flow = std::int64_t MemoryTraffic::*;
    using Level = Measurements::Level Measurements::*;

    std::int64_t bytesOf(Flow flow) const { return traffic_ ? *traffic_.*flow : 0; }
    static QString hitText(double rate) { return qi18n("≈ {}% hits", qRound(100 * rate)); }
    QString measured(Level which, const QString& before = "") const {
        const auto& found = scene_.run.trace.measurements;
        return found ? before + qt(levelText(*found.*which)) : "";
    }

    void drawSm() {
        const KernelResources& kernel = scene_.run.launch.resources;
        const int sm = scene_.view.selection.sm.value_or(schedule_.sms().front());
        // An empty SM would say nothing about a launch that is over.
        const bool isOver = scene_.view.playheadNs >= static_cast<double>(schedule_.durationNs());
        int resident = schedule_.residentOn(sm, scene_.view.playheadNs);
        while (isOver && !schedule_.lane(sm, resident).empty()) ++resident;
        const QRectF registers(6, 22, width_ - 12, 44 + spare_);
        const QRectF caches(6, registers.bottom() + 50 + 2 * spare_, width_ - 12, 66 + spare_);
        const QRectF box(0, 0, width_, caches.bottom() + 18);
        list_.panel(box, theme_.tile, theme_.border, 8);
        heading({10, 2, width_ - 20, 19}, qi18n("SM {}", sm),
                isOver ? qi18n("at its fullest, {}", counted(resident, "block"))
                       : qt(counted(resident, "resident block")));

        list_.panel(registers, theme_.card, theme_.border, 6);
        const QRectF row(registers.left() + 8, std::round(registers.center().y() - 20), registers.width() - 16, 16);
        const std::int64_t all = 4 * std::int64_t{device_.registersPerSm};
        // A block whose warps have begun to leave holds less than its share.
        const std::int64_t used = std::min(all, 4 * schedule_.occupancy().registersPerBlock * resident);
        heading(row, translated("Registers"), shareText(used, all));
        meter({row.left(), row.bottom() + 2, row.width(), 6}, used, all);
        list_.text(row.translated(0, 24), qi18n("{}, private to a thread", kernel.registers), {theme_.muted, 10});
        if (traffic_)
            list_.text(row.translated(0, 24), qi18n("≈ {} moved", bytesText(traffic_->registers)), {theme_.ink, 10},
                       Qt::AlignRight);
        list_.target(
            registers,
            {.tip = translated(
                 "Counted from the resident blocks. A warp gets its registers in units of 256.\nThe bytes are the "
                 "operands of all PTX instructions, of which the GPU needs fewer.")});
        drawCaches(caches, registers.bottom(), resident);
        list_.text({10, caches.bottom() + 1, width_ - 20, 15}, translated("Instruction cache"), {theme_.muted, 9});
        if (traffic_)
            list_.text({10, caches.bottom() + 1, width_ - 20, 15}, translated("arrows: all SMs · ≈ modelled"),
                       {theme_.muted, 9}, Qt::AlignRight);
        y_ = box.bottom();
    }

    void drawCaches(const QRectF& row, double arrowsTop, int resident) {
        const auto part = [&](double from, double to) {
            const double left = std::round(row.left() + from * (row.width() + 4));
            return QRectF(left, row.top(), std::round(row.left() + to * (row.width() + 4)) - left - 4, row.height());
        };
        const auto cache = [&](const QRectF& cell, const QString& name, const QStringList& lines, const QString& tip) {
            list_.panel(cell, theme_.card, theme_.border, 6);
            QRectF line(cell.left() + 1, std::round(cell.center().y() - 30), cell.width() - 2, 14);
            list_.text(line, name, {theme_.ink, 11, true}, Qt::AlignHCenter);
            for (line.translate(0, 2); const auto& text : lines)
                list_.text(line = line.translated(0, 11), text, {theme_.muted, 9}, Qt::AlignHCenter);
            list_.target(cell, {.tip = tip});
        };
        const std::int64_t shared = std::min(device_.sharedPerSm, schedule_.occupancy().sharedPerBlock * resident);
        const QStringList sharedSpeed = measured(&Measurements::shared).split(" · ");
        cache(part(0, 0.3), translated("Shared"),
              QStringList{translated("by a block"), shareText(shared, device_.sharedPerSm)} + sharedSpeed,
              qi18n("Counted from the resident blocks, with the {} that the driver reserves for each.",
                    bytesText(device_.sharedReservedPerBlock)) +
                  measured(&Measurements::shared, '\n' + qi18n("Measured") + ": "));
        if (sharedSpeed.size() < 2)
            meter(part(0, 0.3).adjusted(7, row.height() - 14, -7, -8), shared, device_.sharedPerSm);
        cache(part(0.3, 0.78), translated("L1 · texture"),
              {translated("by the whole SM"),
               device_.l1Bytes > 0 ? qi18n("{} with shared", bytesText(device_.l1Bytes)) : "",
               traffic_ && scene_.run.counters->launch.globalLoadRequests > 0 ? hitText(traffic_->l1HitRate) : "",
               measured(&Measurements::l1)},
              translated("L1 gets what shared memory leaves, and caches textures too. The hit rate is modelled, and is "
                         "of global "
                         "loads."));
        cache(part(0.78, 1), translated("Constant"),
              {translated("read-only"), translated("cache for"), qt(bytesText(device_.constantBytes))},
              qi18n("Caches constant memory, which every thread can read. This kernel's variables take {} of it.",
                    bytesText(scene_.run.launch.resources.constantBytes)));

        const auto path = [&](const QRectF& cell, const QString& name, Flow flow, const QString& tip) {
            const QRectF lane(cell.left() - 4, arrowsTop, cell.width() + 8, row.top() - arrowsTop);
            const bool isUsed = bytesOf(flow) > 0;
            // Spills do not show in the PTX, so they are not among the bytes that were counted.
            const bool spills = flow == &MemoryTraffic::local && scene_.run.launch.resources.spillBytes > 0;
            QString amount = traffic_ ? translated("none") : "";
            if (spills) amount = translated("spills");
            if (isUsed) amount = qt(bytesText(bytesOf(flow)));
            const QColor& ink = isUsed ? theme_.ink : theme_.muted;
            list_.text({lane.left(), lane.top() + 2, lane.width(), 11}, name, {theme_.muted, 9}, Qt::AlignHCenter);
            list_.text({lane.left(), lane.top() + 13, lane.width(), 11}, amount,
                       {spills ? theme_.bad : ink, 9, isUsed || spills}, Qt::AlignHCenter);
            arrow(lane.adjusted(0, 26, 0, -1), bytesOf(flow), moved_, tip);
        };
        path(part(0, 0.3), translated("shared"), &MemoryTraffic::shared,
             translated("Asked of shared memory (counted)"));
        path(part(0.3, 0.47), translated("global"), &MemoryTraffic::global,
             translated("Whole sectors of global memory (counted)"));
        path(part(0.47, 0.62), translated("local"), &MemoryTraffic::local,
             translated("Whole sectors of local memory, without spills (counted)"));
        path(part(0.62, 0.78), translated("texture"), &MemoryTraffic::texture,
             translated("At 4 bytes a fetch (modelled)"));
        path(part(0.78, 1), translated("constant"), &MemoryTraffic::constant,
             translated("Asked of constant memory (counted)"));
    }

    void heading(const QRectF& row, const QString& name, const QString& figure) {
        list_.text(row, name, {theme_.ink, 12, true});
        list_.text(row, figure, {theme_.muted, 11}, Qt::AlignRight);
    }

    void meter(const QRectF& bar, std::int64_t used, std::int64_t all) {
        list_.fill(bar, theme_.track, 3);
        list_.fill({bar.topLeft(), QSizeF(bar.width() * ratioOf(used, all), bar.height())}, theme_.accent, 3);
    }

    /// An arrow's width grows with the square root of its bytes. Its darker core shows how much has moved so far, and
    /// the core's stripes travel with the playhead.
    void arrow(const QRectF& room, std::int64_t bytes, double moved, const QString& tip) {
        const double x = std::round(room.center().x());
        if (bytes == 0) return list_.fill({x - 0.5, room.top(), 1, room.height()}, theme_.border);
        const double half = std::max(1.0, 14 * std::sqrt(std::min(1.0, ratioOf(bytes, mostBytes_))));
        const double head = std::min(7.0, room.height() / 4);
        const QRectF shaft(x - half, room.top() + head, 2 * half, room.height() - 2 * head);
        const QColor pale = mixed(theme_.accent, theme_.card, 0.62);
        list_.fill(shaft, pale);
        const double core = half * std::sqrt(moved);
        for (double y = shaft.top() - std::fmod(moved * 400, 6); y < shaft.bottom(); y += 6)
            list_.fill(QRectF(x - core, y, 2 * core, moved < 1 ? 4 : 6) & shaft, theme_.accent);
        QPainterPath heads;
        heads.addPolygon(QPolygonF({{x - half - 4, shaft.top()}, {x, room.top()}, {x + half + 4, shaft.top()}}));
        heads.addPolygon(
            QPolygonF({{x - half - 4, shaft.bottom()}, {x, room.bottom()}, {x + half + 4, shaft.bottom()}}));
        list_.add(Outline{heads, QPen(Qt::NoPen), moved < 1 ? pale : theme_.accent});
        list_.target(room,
                     {.tip = qi18n("{}: {}\nAbout {:.0f}% of it by the playhead", tip, bytesText(bytes), 100 * moved)});
    }

    void level(const QString& name, const std::string& size, const QString& remark, Level which, const QString& tip) {
        const QRectF box(0, y_, width_, 36 + spare_);
        list_.panel(box, theme_.card, theme_.border, 8);
        const QRectF row(10, std::round(box.center().y() - 15), width_ - 20, 16);
        heading(row, name, qt(size));
        list_.text(row.translated(0, 15), remark, {theme_.muted, 10});
        list_.text(row.translated(0, 15), measured(which), {theme_.good, 10}, Qt::AlignRight);
        list_.target(box, {.tip = tip + measured(which, '\n' + qi18n("Measured") + ": ")});
        y_ = box.bottom();
    }

    /// Draws the arrow to the next level, and returns the room beside it.
    QRectF connect(double height, std::int64_t bytes, const QString& tip, std::optional<double> moved = {}) {
        arrow({6, y_ + 1, 40, height - 2}, bytes, moved.value_or(moved_), tip);
        y_ += height;
        return {52, y_ - height, width_ - 62, height};
    }

    void caption(const QRectF& row, Flow flow, const QString& where) {
        if (traffic_) list_.text(row, "≈ " + qt(bytesText(bytesOf(flow))) + " " + where, {theme_.ink, 10});
    }

    void step(const QRectF& row, int number, const QString& name, std::int64_t timeNs) {
        const QRectF badge(row.left(), std::round(row.center().y() - 7.5), 15, 15);
        list_.fill(badge, theme_.accent, 7.5);
        list_.text(badge, QString::number(number), {theme_.card, 10, true}, Qt::AlignHCenter);
        if (const double length = (row.width() - 15) * ratioOf(timeNs, longestNs_); timeNs > 0)
            list_.fill({row.left() + 18, badge.top(), std::max(length, 1.0), badge.height()},
                       mixed(theme_.accent, theme_.card, 0.78), 2);
        list_.text(row.adjusted(20, 0, -52, 0), name, {theme_.ink, 11});
        list_.text(row, timeNs > 0 ? qt(timeText(timeNs)) : "", {theme_.ink, 11, true}, Qt::AlignRight);
        list_.target(
            row,
            {.tip = (scene_.run.trace.origin == Origin::Measured ? translated("Measured") : translated("Modelled")) +
                    QString(number == 2
                                ? translated(" from the first block's start to the last block's end, with warm caches.")
                                : translated(", with pinned host memory. Every buffer is copied in, and those that the "
                                             "kernel can write are copied out."))});
    }

    void drawCopySteps() {
        const CopyTotal in = copiesTowards(scene_.run, Direction::HostToDevice);
        const CopyTotal out = copiesTowards(scene_.run, Direction::DeviceToHost);
        const QRectF room = connect(46 + spare_, copied_, translated("Copied over PCIe, before and after the launch"),
                                    moved_ < 1 ? ratioOf(in.bytes, copied_) : 1);
        const auto copyStep = [&](double top, int number, const QString& name, const CopyTotal& total) {
            step({room.left(), top, room.width(), 20}, number,
                 name + ' ' + (total.bytes > 0 ? qt(bytesText(total.bytes)) : translated("nothing")), total.durationNs);
        };
        copyStep(room.center().y() - 20, 1, translated("Copy in"), in);
        copyStep(room.center().y(), 3, translated("Copy out"), out);
    }

    const Scene& scene_;
    const Theme& theme_;
    const DeviceInfo& device_;
    const Schedule& schedule_;
    const std::optional<MemoryTraffic>& traffic_;
    DrawList list_;
    double width_ = 0;
    double spare_ = 0; ///< Height to add to each part
    double y_ = 0;
    double moved_ = 0; ///< The share of the traffic that is done at the playhead
    std::int64_t copied_ = 0, mostBytes_ = 0, longestNs_ = 0;
};

} // namespace

DrawList hierarchyFigure(const Scene& scene) { return HierarchyPainter(scene).draw(); }

} // namespace gg
