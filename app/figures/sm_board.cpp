#include "app/figures/sm_board.h"

#include "core/base/text.h"

#include <QEasingCurve>

namespace gg {
namespace {

// An SM's parts, as shares of a slot's width
constexpr double paddingShare = 0.11, headShare = 0.32, plainGapShare = 0.16, gpcRimShare = 0.09;

} // namespace

SmBoard::SmBoard(const Run& run, std::vector<int> sms, const QRectF& room, double widestSlot)
    : run_(&run), sms_(std::move(sms)) {
    const auto count = static_cast<int>(sms_.size());
    const int slotCount = run.shown.slotCount;
    const double slotHeight = 1 / std::clamp(BlockCard::aspectOf(run.launch.shape.block), 1.0, 2.8);
    const auto smSize = [&](int slotColumns) {
        return QSizeF(slotColumns * (1 + paddingShare) + paddingShare,
                      headShare + ceilDiv(slotCount, slotColumns) * (slotHeight + paddingShare));
    };
    const double rimShare = run.shown.gpcs.empty() ? 0 : gpcRimShare;
    const double gapShare = plainGapShare + 2 * rimShare;
    std::vector<SmTable> tables;
    for (int columns = count; columns >= 1; --columns)
        tables.emplace_back(run, sms_, rimShare > 0 ? columns : ceilDiv(count, ceilDiv(count, columns)));
    double width = 0;
    // Long rows come first, and give way only to an arrangement that is clearly larger.
    for (int slotColumns = slotCount; slotColumns >= 1; --slotColumns) {
        for (const SmTable& table : tables) {
            const QSizeF one = smSize(slotColumns) + QSizeF(gapShare, gapShare);
            const double fit =
                std::min({room.width() / (table.columns * one.width() - gapShare + 2 * rimShare),
                          room.height() / (table.rows * one.height() - gapShare + 2 * rimShare), widestSlot});
            if (fit <= 1.08 * width) continue;
            width = fit;
            table_ = table;
            slotColumns_ = ceilDiv(slotCount, ceilDiv(slotCount, slotColumns));
        }
    }
    slot_ = {width, width * slotHeight};
    sm_ = smSize(slotColumns_) * width;
    padding_ = paddingShare * width;
    head_ = headShare * width;
    gap_ = gapShare * width;
    rim_ = rimShare * width;
    const QSizeF all(table_.columns * (sm_.width() + gap_) - gap_, table_.rows * (sm_.height() + gap_) - gap_);
    corner_ = room.center() - QPointF(all.width(), all.height()) / 2;
}

QRectF SmBoard::boxAt(QPoint cell) const {
    return QRectF(corner_ + QPointF(cell.x() * (sm_.width() + gap_), cell.y() * (sm_.height() + gap_)), sm_).toRect();
}

QRectF SmBoard::rimmed(const QRect& cells) const {
    return (boxAt(cells.topLeft()) | boxAt(cells.bottomRight())).adjusted(-rim_, -rim_, rim_, rim_);
}

QRectF SmBoard::slotBox(const QRectF& sm, int slot) const {
    const auto [down, across] = std::div(slot, slotColumns_);
    const QPointF offset(padding_ + across * (slot_.width() + padding_), head_ + down * (slot_.height() + padding_));
    return {(sm.topLeft() + offset).toPoint(), slot_.toSize()};
}

std::optional<QRectF> SmBoard::smBox(int sm) const {
    const auto found = std::ranges::find(sms_, sm);
    return found == sms_.end() ? std::nullopt : std::optional(boxOfRow(static_cast<int>(found - sms_.begin())));
}

std::optional<QRectF> SmBoard::slotOf(BlockId block) const {
    const auto sm = smBox(run_->launch.blocks[block].sm);
    return sm ? std::optional(slotBox(*sm, run_->schedule.slot(block))) : std::nullopt;
}

TextStyle SmBoard::nameStyle(const QColor& colour) const {
    return {colour, std::clamp(static_cast<int>(0.52 * head_), std::min(10, static_cast<int>(head_)), 28), true};
}

double SmBoard::nameWidth() const { return padding_ + nameStyle({}).widthOf(qi18n("SM {}", sms_.back())); }

void SmBoard::draw(DrawList& list, const Scene& scene, const BlockColours& colours) const {
    const Theme& theme = scene.theme;
    const double now = scene.view.playheadNs;
    const double radius = std::min(padding_ + 2, 16.0);
    for (const auto& gpc : table_.gpcs) list.fill(rimmed(gpc), gpcShade(theme), radius + rim_ / 2);
    for (int row = 0; const int sm : sms_) {
        const QRectF box = boxOfRow(row++);
        const QColor colour = colours.ofSm(sm);
        list.fill(box, mixed(theme.card, colour, 0.05), radius);
        list.frame(box, colour, std::clamp(head_ / 16, 1.0, 2.5), radius);
        list.text({box.left() + padding_, box.top() + 1, box.width() - padding_, head_ - 1}, qi18n("SM {}", sm),
                  nameStyle(mixed(colour, theme.ink, 0.15)));
        list.place(Subject::sm(sm), box);
        for (int slot = 0; slot < run_->shown.slotCount; ++slot) {
            const QRectF cell = slotBox(box, slot);
            if (const auto block = run_->schedule.blockAt(sm, slot, now)) {
                BlockCard(run_->launch.shape.block, cell)
                    .draw(list, scene, *block, {.colour = colours.now(*block), .namesCluster = true});
                if (const double out = padding_ / 3; run_->launch.shape.hasClusters())
                    list.frame(cell.adjusted(-out, -out, out, out), colours.ofCluster(*block),
                               std::clamp(0.7 * out, 1.2, 3.0), std::min(cell.height() / 8, 12.0) + out);
                list.place(Subject::block(*block), cell);
                list.target(cell, blockHit(*run_, *block));
            } else if (slot < run_->schedule.occupancy().blocksPerSm) {
                QPainterPath outline;
                outline.addRoundedRect(cell.adjusted(1, 1, -1, -1), cell.height() / 8, cell.height() / 8);
                list.add(Outline{outline, QPen(mixed(theme.card, theme.muted, 0.45), 1.2, Qt::DashLine), Qt::NoBrush});
                const TextStyle style{theme.muted, std::clamp(static_cast<int>(cell.width() / 8), 10, 20)};
                if (const QString free = translated("free slot"); style.widthOf(free) < cell.width() - 6)
                    list.text(cell, free, style, Qt::AlignHCenter);
            }
        }
        list.target(box, smHit(*run_, sm, now));
    }
}

void SmBoard::drawTravellers(DrawList& list, const Scene& scene, const BlockColours& colours,
                             const std::function<std::optional<QRectF>(BlockId)>& origin) const {
    for (const BlockId block : run_->schedule.waitingAt(scene.view.playheadNs)) {
        const double share = travelledShare(scene, block);
        if (share == 0) return;
        const auto to = slotOf(block);
        const auto from = to ? origin(block) : std::nullopt;
        if (!to || !from) continue;
        const QRectF box(from->topLeft() + share * (to->topLeft() - from->topLeft()),
                         from->size() + share * (to->size() - from->size()));
        const QColor colour = mixed(colours.now(block), colours.running(block), std::min(1.0, 2 * share));
        BlockCard(run_->launch.shape.block, box).draw(list, scene, block, {.colour = colour, .isFloating = true});
    }
}

double travelledShare(const Scene& scene, BlockId block) {
    if (!scene.view.isMoving) return 0;
    const Schedule& schedule = scene.run.schedule;
    const auto startNs = static_cast<double>(scene.run.launch.blocks[block].startNs);
    const double travelNs = std::min(
        {0.07 * static_cast<double>(schedule.durationNs()), 0.3 * static_cast<double>(schedule.shortestNs()), startNs});
    const double left = startNs - scene.view.playheadNs;
    if (left <= 0 || left >= travelNs) return 0;
    // It gathers speed, and so hardly covers the block that is about to leave its slot.
    return QEasingCurve(QEasingCurve::InQuad).valueForProgress(1 - left / travelNs);
}

QString foldedText(const Run& run, std::int64_t smsShown) {
    const std::int64_t others = std::ssize(run.schedule.sms()) - smsShown;
    QStringList parts;
    if (others > 0 && smsShown == std::ssize(run.shown.sms))
        parts << qi18n("{} got no block", counted(others, "other SM"));
    else if (others > 0)
        parts << qi18n("{} not shown", counted(others, "other SM"));
    if (const int room = run.schedule.occupancy().blocksPerSm; room > run.shown.slotCount)
        parts << qi18n("each SM has room for {} of these blocks", room);
    return parts.join(" · ");
}

} // namespace gg
