// One thread, followed from its block in the grid over its SM and its arithmetic to the element that it writes.
#include "app/figures/figures.h"
#include "app/figures/joined/arithmetic_card.h"
#include "app/figures/joined/block_band.h"
#include "app/figures/joined/data_band.h"
#include "app/figures/joined/time_band.h"
#include "app/figures/sm_board.h"
#include "core/base/text.h"

namespace gg {
namespace {

/// The SMs around the chosen block's, with no more slots among them than can be told apart.
std::vector<int> smsAround(const Run& run, BlockId block) {
    const std::vector<int>& all = run.shown.sms;
    const auto count = std::min<std::ptrdiff_t>(std::clamp(32 / run.shown.slotCount, 1, 8), std::ssize(all));
    const auto own = std::ranges::find(all, run.launch.blocks[block].sm) - all.begin();
    const auto first = all.begin() + std::min(own / count * count, std::ssize(all) - count);
    return {first, first + count};
}

class JoinedPainter {
public:
    /// Without the GPU there is no time either, and the figure shows the launch once it has ended.
    JoinedPainter(const Scene& scene, bool showsGpu)
        : view_(bySm(scene.view)), scene_{scene.run, view_, scene.theme, scene.size}, run_(scene.run),
          shape_(run_.launch.shape), theme_(scene.theme), colours_(scene_), block_(shownBlock(run_, view_)),
          sms_(smsAround(run_, block_)), work_(run_.work(view_)),
          thread_(work_ ? work_->thread : shownThread(run_, view_)), showsGpu_(showsGpu),
          isPlane_(shape_.dimensions() > 1) {
        list_.scale = scaleIn(scene.size);
        left_ = QRectF({}, scene.size / list_.scale).adjusted(5, 5, -5, -2);
    }

    DrawList draw() && {
        if (work_) card_.emplace(*work_, !showsGpu_, left_.width());
        if (isPlane_)
            drawSideBySide();
        else
            drawOneUnderAnother();
        list_.pick = [cards = cards_, time = time_, scale = list_.scale, &run = run_](QPointF pixel) {
            for (const auto& [card, block] : cards)
                if (card.box().contains(pixel / scale)) return threadHit(run, block, card.threadAt(pixel / scale));
            return time ? time->hitAt(pixel / scale) : Hit();
        };
        return std::move(list_);
    }

private:
    static constexpr double captionHeight = 24, arrowRoom = 26;

    static ViewState bySm(ViewState view) {
        view.colouring = Colouring::Sm;
        return view;
    }

    static Hit threadHit(const Run& run, BlockId block, std::optional<std::int64_t> thread) {
        const Shape& shape = run.launch.shape;
        const auto number = static_cast<int>(thread.value_or(0));
        Selection selection = selectionOf(run, block);
        selection.pickThread(number);
        return {.block = block,
                .tip = qi18n("Click to follow {}",
                             shape.grid.volume() == 1 ? threadText(shape, number) : threadText(shape, number, block)),
                .act = [selection](ViewState& view) { view.selection = selection; }};
    }

    /// In little room, the figure first shows fewer blocks and elements, and only then smaller type.
    double scaleIn(QSizeF room) const {
        const bool isPhone = room.width() < 480 && room.height() > 1.5 * room.width();
        if (showsGpu_) return timesItFits({isPhone ? 440.0 : 860.0, isPlane_ ? 760.0 : 610.0}, room);
        const QSizeF roomy(740, isPlane_ ? 520 : 440), tight(isPlane_ ? 460 : 390, 370);
        return std::max(timesItFits(roomy, room), std::min(timesItFits(tight, room), 1.0));
    }

    /// Takes a band off the top of the room that is left.
    QRectF take(double height) {
        const QRectF band(left_.topLeft(), QSizeF(left_.width(), height));
        left_.setTop(band.bottom());
        return band;
    }

    double cardHeight() const { return card_ ? card_->size().height() : 32; }

    void drawOneUnderAnother() {
        const double tallest = showsGpu_ ? 84 : std::min(left_.height() - cardHeight() - 170, 150.0);
        const double blocksHeight = BlockBand(shape_, block_, {{}, QSizeF(left_.width(), tallest)}).bounds().height();
        const double dataHeight = (showsGpu_ ? 42 : 64) + DataBand::footHeight;
        const QString folded = foldedText(run_, std::ssize(sms_));
        const double boardHeight =
            SmBoard(run_, sms_, {{}, QSizeF(left_.width(), 132)}, 128).bounds().height() + (folded.isEmpty() ? 0 : 22);

        double spare = left_.height() - blocksHeight - cardHeight() - 2 * arrowRoom - dataHeight;
        if (showsGpu_) spare -= captionHeight + arrowRoom + boardHeight + 14;
        const double timeHeight = showsGpu_ ? std::min(TimeBand::tallestFor(run_, sms_.size()), spare) : 0;
        const std::vector<steps::Index> inputs = inputsThatFit(showsGpu_ ? 0 : spare / dataHeight);
        spare -= timeHeight + static_cast<double>(inputs.size()) * dataHeight;
        const double air = std::clamp(spare / 5, 0.0, 30.0);
        take(std::max(spare - (showsGpu_ ? 4 : 2) * air, 0.0) / 2);

        const BlockBand band(shape_, block_, take(blocksHeight + 1));
        QPointF from = drawBlocks(band, showsGpu_);
        if (showsGpu_) {
            from = {band.boxOf(block_).value().center().x(), take(captionHeight).bottom()};
            take(arrowRoom + air);
            from = drawGpu(take(boardHeight), from);
        }
        take(arrowRoom + air);
        const QRectF cardRow = take(cardHeight());
        take(arrowRoom + air);
        const QRectF dataRow = take(dataHeight);
        if (const auto output = outputArray()) {
            const DataBand data = drawData(*output, dataRow);
            drawArithmetic(cardRow, from, data);
            for (const steps::Index input : inputs) drawData(input, take(dataHeight));
        } else {
            drawWhyNoData(dataRow | cardRow);
        }
        take(14 + air);
        if (showsGpu_) time_.emplace(scene_, sms_, take(timeHeight)).draw(list_, scene_, colours_);
        drawTravellers(band);
    }

    /// A grid with rows stands beside its matrix, so that the two can be held against each other.
    void drawSideBySide() {
        constexpr double between = 50;
        const QRectF top = take(left_.height() - cardHeight() - 12 - (showsGpu_ ? 340 : 0));
        const double half = (top.width() - between) / 2;
        const BlockBand band(shape_, block_, top.adjusted(0, 0, -half - between, -DataBand::footHeight));
        drawBlocks(band, false);
        list_.text({top.left(), band.bounds().bottom() + 21, half, 20},
                   qi18n("a grid of {} blocks", sizeText(shape_.grid)), {theme_.ink, 14, true}, Qt::AlignHCenter);
        take(10);
        const QRectF cardRow = take(cardHeight());
        if (const auto output = outputArray()) {
            drawData(*output, top.adjusted(half + between, 0, 0, 0));
            QRectF box({}, card_.value().size());
            box.moveCenter(cardRow.center());
            card_->draw(list_, theme_, box);
        } else {
            drawWhyNoData(top.adjusted(half + between, 0, 0, 0));
        }
        if (!showsGpu_) return;
        take(16);
        drawGpu(take(156), std::nullopt);
        take(16);
        time_.emplace(scene_, sms_, left_).draw(list_, scene_, colours_);
        drawTravellers(band);
    }

    /// Returns the point under the chosen thread.
    QPointF markThread(const BlockCard& card, bool marksBlock = true) {
        if (marksBlock) card.mark(list_, theme_, thread_);
        if (!card.showsThreads()) return {card.box().center().x(), card.box().bottom() + 2};
        const QRectF cell = card.threadBox(thread_);
        if (!marksBlock) list_.frame(cell, theme_.selection, 3.5, std::min(cell.width(), cell.height()) / 6);
        const bool isInLastRow = BlockCard::threadTableOf(shape_.block).height() == 1;
        return {cell.center().x(), isInLastRow ? cell.bottom() : card.box().bottom() + 2};
    }

    QPointF drawBlocks(const BlockBand& band, bool hasCaptions) {
        // One block alone is only its threads, which a beginner meets before the word.
        const bool isAlone = !showsGpu_ && shape_.grid.volume() == 1;
        for (const BlockId block : band.blocks()) {
            const BlockCard& card =
                cards_.emplace_back(BlockCard(shape_.block, band.boxOf(block).value()), block).first;
            card.draw(list_, scene_, block,
                      {showsGpu_ ? QColor(colours_.now(block)) : theme_.series[0],
                       isAlone ? qt(counted(shape_.block.volume(), "thread")) : "", showsGpu_ && !hasCaptions});
            list_.place(Subject::block(block), card.box());
            const TextStyle style{theme_.muted, card.box().width() < 70 ? 10 : 13};
            if (hasCaptions)
                list_.text({card.box().left() - 5, card.box().bottom() + 5, card.box().width() + 10, 18},
                           stateText(run_, block, view_.playheadNs), style, Qt::AlignHCenter);
        }
        band.drawEllipses(list_, theme_);
        const QRectF chosen = band.boxOf(block_).value();
        list_.anchor = QRectF(chosen.topLeft() * list_.scale, chosen.size() * list_.scale);
        return markThread(BlockCard(shape_.block, chosen), !isAlone);
    }

    /// Returns the point where the line to the data goes on.
    QPointF drawGpu(QRectF room, std::optional<QPointF> from) {
        const QString folded = foldedText(run_, std::ssize(sms_));
        const QRectF foot(room.left(), room.bottom() - 18, room.width(), 18);
        if (!folded.isEmpty()) room.setBottom(foot.top() - 3);
        const SmBoard& board = board_.emplace(run_, sms_, room.adjusted(0, 0, 0, 1), 128);
        board.draw(list_, scene_, colours_);
        // A block's threads can be clicked on its SM too.
        std::erase_if(list_.targets, [](const auto& target) { return target.second.sm.has_value(); });
        for (const auto& [subject, box] : list_.places)
            if (subject.kind == Subject::Kind::Block && room.contains(box.center()))
                cards_.emplace_back(BlockCard(shape_.block, box), subject.index);

        const QRectF sm = board.smBox(run_.launch.blocks[block_].sm).value();
        const QRectF slot = board.slotOf(block_).value();
        const double x = std::min(std::max(slot.center().x(), sm.left() + board.nameWidth() + 8), slot.right() - 4);
        // The line passes over no other slot.
        QPointF onward = isResident() ? markThread(BlockCard(shape_.block, slot)) : QPointF(x, sm.bottom());
        if (sm.bottom() - slot.bottom() > slot.height()) onward.setY(sm.bottom());
        const bool isInFirstRow = run_.schedule.slot(block_) == 0 || slot.top() - sm.top() < 0.4 * slot.width();
        if (from)
            drawLink(*from, {x, sm.top()}, isResident() && isInFirstRow ? slot.top() - 3 : sm.top(), isResident(),
                     true);

        // The words keep clear of the line that goes on from here.
        const TextStyle style{theme_.muted, 13};
        const bool isAtLeft = onward.x() > foot.center().x();
        const double width = isAtLeft ? onward.x() - foot.left() : foot.right() - onward.x();
        list_.text(foot, style.shortened(folded, width - 12), style, isAtLeft ? Qt::AlignLeft : Qt::AlignRight);
        return onward;
    }

    bool isResident() const { return run_.schedule.state(block_, view_.playheadNs) == BlockState::Running; }

    void drawTravellers(const BlockBand& band) {
        if (board_) board_->drawTravellers(list_, scene_, colours_, [&](BlockId block) { return band.boxOf(block); });
    }

    /// A curve between two points, and from there straight down to `end`.
    void drawLink(QPointF from, QPointF to, double end, bool isSolid, bool hasHead) {
        constexpr double head = 9;
        const QPointF tip(to.x(), end);
        if (hasHead) to.setY(std::min(to.y(), end - head));
        const QPointF bend(0, 0.6 * (to.y() - from.y()));
        QPainterPath path(from);
        path.cubicTo(from + bend, to - bend, to);
        path.lineTo(tip - QPointF(0, hasHead ? head - 1 : 0));
        list_.add(Outline{path, QPen(theme_.selection, 2.2, isSolid ? Qt::SolidLine : Qt::DashLine, Qt::FlatCap),
                          Qt::NoBrush});
        QPainterPath arrow(tip);
        arrow.lineTo(tip + QPointF(-5, -head));
        arrow.lineTo(tip + QPointF(5, -head));
        if (hasHead) list_.add(Outline{arrow, QPen(Qt::NoPen), theme_.selection});
    }

    /// The buffer that the thread writes first, or else one that any thread writes.
    std::optional<steps::Index> outputArray() const {
        if (!work_) return std::nullopt;
        if (work_->firstWrite) return work_->firstWrite->array;
        const auto outcomes = run_.outcomes();
        const auto written =
            std::ranges::find_if(outcomes, [](const steps::Outcome& it) { return !it.writers.empty(); });
        if (outcomes.empty()) return std::nullopt;
        return written == outcomes.end() ? 0 : written - outcomes.begin();
    }

    /// The other buffers that the block reads, unless they are more than there is room for.
    std::vector<steps::Index> inputsThatFit(double rows) const {
        std::vector<steps::Index> inputs;
        for (steps::Index array = 0; work_ && array < run_.outcomes().size(); ++array)
            if (array != outputArray() && run_.replay(block_)->memory.isInput(array)) inputs.push_back(array);
        if (static_cast<double>(inputs.size()) > rows) inputs.clear();
        return inputs;
    }

    DataBand drawData(steps::Index array, const QRectF& room) {
        DataBand data(scene_, *run_.replay(block_), *work_, array, room, isPlane_);
        data.draw(list_, showsGpu_ ? std::optional(view_.playheadNs) : std::nullopt);
        return data;
    }

    void drawWhyNoData(const QRectF& room) {
        list_.text(room, work_ ? translated("This kernel has no buffer.") : translated("The values are not at hand."),
                   {theme_.muted, 14}, Qt::AlignHCenter);
    }

    void drawArithmetic(const QRectF& row, QPointF from, const DataBand& data) {
        std::vector<QPointF> ends;
        for (const steps::Cell& cell : work_->writes)
            if (const auto element = data.boxOf(cell)) ends.emplace_back(element->center().x(), element->top() - 2);
        QRectF box({}, card_.value().size());
        const double middle = ends.empty() ? from.x() : (2 * from.x() + ends.front().x() + ends.back().x()) / 4;
        box.moveTopLeft(
            {std::clamp(middle - box.width() / 2, row.left(), std::max(row.left(), row.right() - box.width())),
             row.top()});
        card_->draw(list_, theme_, box);

        const auto within = [&](double x) { return std::clamp(x, box.left() + 14, box.right() - 14); };
        const bool isSolid = !showsGpu_ || isResident();
        // It leaves the GPU straight down, past the words under that.
        const QPointF bend(from.x(), showsGpu_ ? std::max(from.y(), row.top() - arrowRoom) : from.y());
        if (bend != from) drawLink(from, bend, bend.y(), isSolid, false);
        drawLink(bend, {within(from.x()), box.top()}, box.top(), isSolid, false);
        for (const QPointF& end : ends) drawLink({within(end.x()), box.bottom()}, end, end.y(), isSolid, true);
    }

    const ViewState view_;
    const Scene scene_;
    const Run& run_;
    const Shape& shape_;
    const Theme& theme_;
    const BlockColours colours_;
    const BlockId block_;
    const std::vector<int> sms_;
    const ThreadWork* work_;
    const int thread_;
    const bool showsGpu_, isPlane_;
    QRectF left_; ///< The room that no band has taken yet
    std::optional<ArithmeticCard> card_;
    std::optional<SmBoard> board_;
    std::optional<TimeBand> time_;
    std::vector<std::pair<BlockCard, BlockId>> cards_;
    DrawList list_;
};

} // namespace

DrawList threadsFigure(const Scene& scene) { return JoinedPainter(scene, false).draw(); }

DrawList joinedFigure(const Scene& scene) { return JoinedPainter(scene, true).draw(); }

} // namespace gg
