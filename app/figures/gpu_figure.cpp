// The GPU's SMs with their resident blocks, and the queue of those that wait.
#include "app/figures/figures.h"
#include "app/figures/gpu_tiles.h"
#include "app/figures/sm_board.h"
#include "core/base/text.h"

namespace gg {
namespace {

/// The tray in which the waiting blocks stand, the next one first.
class QueueTray {
public:
    QueueTray(const Scene& scene, const QRectF& box, QSizeF widest)
        : scene_(scene), box_(box), waiting_(scene.run.schedule.waitingAt(scene.view.playheadNs)),
          style_{scene.theme.muted, std::clamp(static_cast<int>(box.height() / 7), 11, 20), true},
          room_(box.adjusted(10, 1.9 * style_.size, -10, -8)) {
        // The size suits all blocks beyond the first wave, so it stays the same while the queue gets shorter.
        const auto longest = std::max<std::int64_t>(scene.run.schedule.blockCount() - scene.run.schedule.capacity(), 1);
        const double aspect = widest.width() / widest.height();
        const double width = std::min({std::max(room_.width() / static_cast<double>(longest) - gap, 44.0),
                                       widest.width(), aspect * room_.height()});
        card_ = {width, std::min(room_.height(), std::max(width / aspect, 24.0))};
    }

    QRectF boxAt(double place) const {
        return {
            QPointF(room_.left() + place * (card_.width() + gap), room_.center().y() - card_.height() / 2).toPoint(),
            card_.toSize()};
    }

    void draw(DrawList& list, const BlockColours& colours) const {
        const Run& run = scene_.run;
        list.panel(box_, scene_.theme.tile, scene_.theme.border, 10);
        const QRectF head(room_.left(), box_.top() + 2, room_.width(), 1.8 * style_.size);
        list.text(head,
                  waiting_.empty() ? translated("No block is waiting")
                                   : qi18n("{} waiting", counted(std::ssize(waiting_), "block")),
                  style_);
        if (const auto done = run.schedule.countsAt(scene_.view.playheadNs).done; done > 0)
            list.text(head, qi18n("{} done", grouped(done)), {style_.colour, style_.size}, Qt::AlignRight);

        double place = 0;
        for (const BlockId block : waiting_) {
            // Those behind a block that is leaving move up.
            const double share = travelledShare(scene_, block);
            const QRectF box = boxAt(std::exchange(place, place + 1 - share));
            if (share > 0) continue;
            if (box.right() > room_.right() - (block == waiting_.back() ? -1 : 16))
                return list.text({box.left(), box.top(), 24, box.height()}, "…", style_);
            const BlockCard card(run.launch.shape.block, box);
            card.draw(list, scene_, block, {colours.now(block)});
            if (block == scene_.view.selection.block) card.mark(list, scene_.theme, {});
            list.place(Subject::block(block), box);
            list.target(box, blockHit(run, block));
        }
    }

private:
    static constexpr double gap = 7;

    const Scene& scene_;
    QRectF box_;
    std::span<const BlockId> waiting_;
    TextStyle style_;
    QRectF room_;
    QSizeF card_;
};

} // namespace

DrawList gpuFigure(const Scene& scene) {
    constexpr double narrowestSlot = 30, widestSlot = 260;
    const Run& run = scene.run;
    if (!run.isSmall() && !run.trace.device.isToy()) return gpuTiles(scene);

    QStringList remarks{gpcText(run), foldedText(run, std::ssize(run.shown.sms))};
    remarks.removeAll(QString());
    const QString folded = remarks.join(" · ");
    const TextStyle remark{scene.theme.muted, std::clamp(static_cast<int>(scene.size.width() / 52), 11, 18)};
    const QRectF foot(0, scene.size.height() - 1.8 * remark.size, scene.size.width(), 1.8 * remark.size);
    // Where all blocks fit at once, they stand in the queue for a moment at most.
    const double share = run.schedule.waveCount() > 1 || run.trace.device.isToy() ? 0.3 : 0;
    const QRectF tray(3, 1, scene.size.width() - 6, std::round(std::clamp(share * scene.size.height(), 54.0, 170.0)));
    const QRectF room(tray.bottomLeft() + QPointF(2, 4 + tray.height() / 7),
                      QPointF(tray.right() - 2, (folded.isEmpty() ? foot.bottom() : foot.top()) - 6));
    const SmBoard board(run, run.shown.sms, room, widestSlot);
    if (board.slotSize().width() < narrowestSlot) return gpuTiles(scene);

    DrawList list;
    const BlockColours colours(scene);
    const QueueTray queue(scene, tray, board.slotSize());
    queue.draw(list, colours);
    board.draw(list, scene, colours);
    list.text(foot, remark.shortened(folded, foot.width()), remark, Qt::AlignHCenter);

    const auto& [block, sm, warp, lane, element] = scene.view.selection;
    if (const auto box = sm ? board.smBox(*sm) : std::nullopt) {
        list.anchor = box->adjusted(-4, -4, 4, 4);
        list.frame(*list.anchor, scene.theme.selection, 1.8, std::min(board.slotSize().width() / 9 + 6, 20.0));
        if (block && run.schedule.state(*block, scene.view.playheadNs) == BlockState::Running)
            BlockCard(run.launch.shape.block, board.slotOf(*block).value()).mark(list, scene.theme, {});
    }
    board.drawTravellers(list, scene, colours, [&](BlockId) { return queue.boxAt(0); });
    return list;
}

} // namespace gg
