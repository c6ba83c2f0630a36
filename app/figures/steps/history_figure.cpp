// A row for each round of writes, and an arrow for each flow of data.
#include "app/figures/focus.h"
#include "app/figures/magnify.h"
#include "app/figures/steps/history_layout.h"
#include "app/figures/steps/step_figures.h"
#include "app/figures/text.h"

#include <ranges>

namespace gg {
namespace {

using steps::History;
using steps::Index;

/// What a row shows in one of its subject's columns.
struct HistoryCell {
    HistoryCell(const SteppedBlock& block, Index number, Index column, steps::Time now) {
        const steps::Replay& replay = block.replay;
        const History::Row& row = block.history.rows[number];
        const std::int64_t index = block.history.indexAt(row.subject, column);
        for (const History::Write& candidate :
             std::ranges::equal_range(row.writes, column, {}, &History::Write::column))
            if (replay.timeline.stepOf(candidate.node.effect) < now) write = &candidate;
        // An element that this row leaves alone has the value that it had when the row began.
        time = write ? replay.timeline.stepOf(write->node.effect) + 1 : std::max<steps::Time>(row.firstStep, 0);
        if (row.subject.isVariable) {
            named = {{steps::Location::Kind::Variable, row.subject.target, 0, static_cast<int>(index)},
                     replay.script.variables[replay.block.holders[row.subject.target].variable].type};
            pick = {replay.read(named.location, 1, time).writer};
            name = qi18n("{} in {}", nameOf(replay, named.location), threadName(replay, named.location.thread));
        } else {
            named = elementAt(replay, row.subject.target, index);
            pick = pickOf(replay, {row.subject.target, index}, time);
        }
        isEmpty = row.firstStep >= now ||
                  (!pick.node && (row.subject.isVariable || !replay.memory.isInput(row.subject.target)));
    }

    const History::Write* write = nullptr; ///< Null unless the row has written it by now
    steps::Named named;
    steps::Time time = 0;
    Pick pick;
    QString name; ///< For a variable
    bool isEmpty = false;
};

class HistoryPainter {
public:
    explicit HistoryPainter(const StepScene& scene)
        : scene_(scene), block_(*scene.stepped.block), replay_(scene.replay), history_(block_.history),
          theme_(scene.theme), colours_(scene.theme), layout_(history_, scene.view, scene.time, scene.size) {}

    DrawList draw() && {
        findLit();
        drawColumnNumbers();
        for (Index row = layout_.firstRow; row < layout_.firstRow + layout_.rows; ++row) {
            drawLabel(row);
            drawCells(row);
        }
        drawArrows();
        drawTags();
        drawLegend();
        answerPointer();
        return std::move(list_);
    }

private:
    auto rowsInSight() const { return std::views::iota(layout_.firstRow, layout_.firstRow + layout_.rows); }
    bool isDone(const History::Write& write) const { return replay_.timeline.stepOf(write.node.effect) < scene_.time; }
    bool hasNumbers() const { return layout_.cell.width() >= 13; }
    QRectF boxOf(const History::Place& place) const {
        return layout_.boxOf(place.row, std::int64_t{place.column} - history_.rows[place.row].firstColumn);
    }

    /// With nothing picked, the selected thread's latest write stands in, so that the picture explains itself.
    void findLit() {
        const steps::Ancestry* ancestry = scene_.ancestry();
        if (ancestry) litName_ = qt(nameOfNode(*scene_.view.pick->node));
        for (Index number = layout_.firstRow + layout_.rows; number-- > layout_.firstRow;) {
            const History::Row& row = history_.rows[number];
            for (const History::Write& write : row.writes) {
                if (!isDone(write)) continue;
                const bool standsIn =
                    !scene_.view.pick && litName_.isEmpty() && replay_.timeline.threadOf(write.node) == scene_.thread;
                if (standsIn) litName_ = qt(nameOfNode(write.node));
                if (!standsIn && !(ancestry ? ancestry->has(write.node) : lit_.contains({number, write.column})))
                    continue;
                litWrites_.insert(&write);
                lit_.insert({number, write.column});
                lit_.insert(write.sources.begin(), write.sources.end());
            }
            for (auto at = lit_.lower_bound({number, 0});
                 row.above != steps::none && at != lit_.end() && at->row == number; ++at)
                if (!HistoryCell(block_, number, at->column, scene_.time).write) lit_.insert({row.above, at->column});
        }
    }

    std::string nameOfNode(steps::Node node) const {
        const steps::Location place = replay_.locationOf(node);
        return place.kind == steps::Location::Kind::Nowhere ? translated("the value") : nameOf(replay_, place);
    }

    void drawColumnNumbers() {
        const auto stride =
            static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(std::ceil(26 / layout_.pitch.x()))));
        for (auto column = roundUp(layout_.firstColumn, stride); layout_.shows(column); column += stride)
            list_.text({layout_.boxOf(0, column).center().x() - 20, 0, 40, HistoryLayout::headHeight - 2},
                       QString::number(column), {theme_.muted, 11}, Qt::AlignHCenter);
    }

    QString remarkOn(Index number) const {
        const History::Row& row = history_.rows[number];
        const auto space =
            row.subject.isVariable ? steps::Array::Space::Heap : replay_.stage.arrays[row.subject.target].space;
        QStringList parts;
        if (const QString counters = qt(history_.countersOf(row)); !counters.isEmpty())
            parts << (counters.size() > 18 ? counters.section(", ", -1) : counters);
        else if (!row.isInput)
            parts << qi18n("line {}", replay_.timeline.spotOf(row.firstStep).line);
        // The columns are numbered from 0, so a row that starts elsewhere says where.
        if (const std::int64_t first = history_.indexAt(row.subject, row.firstColumn); first != 0)
            parts << qi18n("from [{}]", first);
        if (parts.size() < 2 && !parts.value(0).contains('='))
            parts.prepend(row.subject.isVariable                 ? qi18n("variable")
                          : space == steps::Array::Space::Shared ? qi18n("shared")
                                                                 : qi18n("global"));
        return parts.join(" · ");
    }

    void drawLabel(Index number) {
        const History::Row& row = history_.rows[number];
        const std::string& name =
            row.subject.isVariable ? replay_.script.variables[replay_.block.holders[row.subject.target].variable].name
                                   : replay_.looks[row.subject.target].name;
        const double middle = layout_.boxOf(number, 0).center().y();
        const QRectF title(0, middle - 16, HistoryLayout::labelWidth - 4, 17);
        const bool isToCome = number > layout_.now;
        list_.text(title, qt(name), {isToCome ? theme_.muted : theme_.ink, 13, true, true});
        const QString remark = remarkOn(number);
        list_.text(title.translated(0, 16), remark, {theme_.muted, remark.size() > 18 ? 9 : 11});
        if (number == layout_.now && !row.isInput && !layout_.isPast)
            list_.text(title.adjusted(0, 0, -4, 0), qi18n("now"), {theme_.caution, 11, true}, Qt::AlignRight);
        list_.target(title.adjusted(0, 0, 0, 16),
                     {.tip = qi18n("{} · {}\nClick to go to this round", name, remark),
                      .act = [step = std::max<steps::Time>(row.lastStep, 0)](ViewState& view) {
                          view.step.goTo(steps::Position{step});
                      }});
    }

    void drawCells(Index number) {
        const History::Row& row = history_.rows[number];
        const int fontSize = layout_.cell.width() >= 44 && layout_.cell.height() >= 20 ? 16
                             : layout_.cell.width() >= 30                              ? 12
                                                                                       : 9;
        const auto characters = static_cast<int>((layout_.cell.width() - 1) / characterWidth(fontSize));
        const double radius = hasNumbers() ? std::min(6.0, layout_.cell.width() / 6) : 0;
        const auto stride = static_cast<std::int64_t>(std::ceil(1.5 / layout_.pitch.x()));
        constexpr std::size_t mostTags = 2;
        std::vector<std::pair<QRectF, QString>> unlabelled;
        for (auto own = layout_.firstColumn; layout_.shows(own) && own < row.columns; own += stride) {
            const auto column = static_cast<Index>(row.firstColumn + own);
            const HistoryCell cell(block_, number, column, scene_.time);
            QRectF box = layout_.boxOf(number, own);
            if (stride > 1) box.setWidth(layout_.pitch.x() * static_cast<double>(stride));
            const bool isLit = !cell.isEmpty && lit_.contains({number, column});
            const bool isCarried = !cell.write && !row.isInput;

            QColor fill = row.isInput                           ? colours_.input
                          : number == layout_.now && cell.write ? colours_.changed
                                                                : colours_.plain;
            if (isCarried) fill = mixed(theme_.card, colours_.plain, cell.isEmpty ? 0.6 : 0.45);
            // Without a number or a frame, a cell has only its colour to speak with.
            if (!hasNumbers() && !isCarried)
                fill = isLit ? mixed(theme_.card, theme_.selection, 0.7)
                             : mixed(fill,
                                     row.isInput             ? theme_.series[0]
                                     : number == layout_.now ? colours_.write
                                                             : theme_.muted,
                                     0.3);
            if (isLit && hasNumbers()) list_.fill(box.adjusted(-1, -1, 1, 1), theme_.selection, radius + 1);
            list_.fill(isLit && hasNumbers() ? box.adjusted(1, 1, -1, -1) : box, fill, radius);
            if (isLit && !hasNumbers() && unlabelled.size() <= mostTags)
                unlabelled.emplace_back(box, fittedText(replay_, cell.named, cell.time, 12));
            // An element has a cell in many rows, and a note goes to those that have written it.
            if (hasNumbers() && !isCarried && cell.pick.cell)
                list_.place(Subject::element(replay_.looks[cell.pick.cell->array].name, cell.pick.cell->index), box);
            if (cell.isEmpty || !hasNumbers()) continue;

            QString text = fittedText(replay_, cell.named, cell.time, characters);
            int size = fontSize;
            if (text.isEmpty())
                text = fittedText(replay_, cell.named, cell.time,
                                  static_cast<int>(box.width() / characterWidth(size = 9)));
            if (text.isEmpty()) hidesNumbers_ = true;
            if (text.isEmpty() && isLit) unlabelled.emplace_back(box, fittedText(replay_, cell.named, cell.time, 12));
            list_.text(box, text, {isCarried ? theme_.muted : theme_.ink, size, false, true}, Qt::AlignHCenter);
            if (isCarried && row.above != steps::none)
                addArrow(isLit ? litArrows_ : carries_, {row.above, column}, {number, column});
        }
        if (unlabelled.size() <= mostTags) tags_.insert(tags_.end(), unlabelled.begin(), unlabelled.end());
    }

    /// A lit value that is too long for its cell stands on a tag below it.
    void drawTags() {
        QRectF before;
        for (const auto& [cell, text] : tags_) {
            QRectF tag(cell.bottomLeft() + QPointF(cell.width() / 2 + 3, 2),
                       QSizeF(characterWidth(10) * static_cast<double>(text.size()) + 6, 13));
            if (tag.bottom() > layout_.area.bottom()) tag.moveTopLeft({cell.right() + 3, cell.center().y() - 6});
            tag.moveRight(std::min(tag.right(), scene_.size.width()));
            if (text.isEmpty() || tag.intersects(before)) continue;
            QPainterPath ground;
            ground.addRoundedRect(before = tag, 3, 3);
            list_.add(Outline{ground, Qt::NoPen, theme_.card});
            list_.text(tag, text, {theme_.selection, 10, true, true}, Qt::AlignHCenter);
        }
    }

    /// An arrow that passes other rows runs down the gap beside their cells.
    void addArrow(QPainterPath& path, const History::Place& from, const History::Place& to) const {
        const QRectF source = boxOf(from);
        const QRectF target = boxOf(to);
        const double gap = layout_.pitch.y() - layout_.cell.height();
        const auto curveTo = [&](QPointF end) {
            const QPointF bend(0, gap / 2);
            if (end.x() == path.currentPosition().x() || !hasNumbers()) return path.lineTo(end);
            path.cubicTo(path.currentPosition() + bend, end - bend, end);
        };
        const double top = layout_.area.top() - gap;
        const double beside = source.right() + (layout_.pitch.x() - layout_.cell.width()) / 2;
        if (source.bottom() < top - 1) {
            path.moveTo(beside, top);
        } else {
            path.moveTo(source.center().x(), source.bottom());
            if (to.row > from.row + 1) curveTo({beside, source.bottom() + gap});
        }
        if (to.row > from.row + 1) path.lineTo(beside, target.top() - gap);
        curveTo({target.center().x(), target.top()});
    }

    void drawArrows() {
        constexpr int mostArrows = 1500;
        QPainterPath arrows;
        std::array<QPainterPath, 2> heads; // By whether they are lit
        std::int64_t wanted = 0;
        for (const Index number : rowsInSight())
            for (const History::Write& write : history_.rows[number].writes)
                wanted +=
                    layout_.shows(write.column - history_.rows[number].firstColumn) ? std::ssize(write.sources) : 0;
        // An odd stride does not fall in with the powers of two that these pictures are made of.
        const std::int64_t stride = wanted / mostArrows | 1;
        isThinned_ = stride > 1;

        for (std::int64_t seen = 0; const Index number : rowsInSight()) {
            for (const History::Write& write : history_.rows[number].writes) {
                const History::Place to{number, write.column};
                const bool isLit = litWrites_.contains(&write);
                if (!isDone(write) || write.sources.empty() ||
                    !layout_.shows(write.column - history_.rows[number].firstColumn))
                    continue;
                if (seen++ % stride != 0 && (!isLit || litWrites_.size() > 64)) continue;
                for (const History::Place& from : write.sources) addArrow(isLit ? litArrows_ : arrows, from, to);
                const QPointF tip(boxOf(to).center().x(), boxOf(to).top());
                const double size = isLit ? 4.5 : 3.5;
                if (hasNumbers())
                    heads[isLit].addPolygon(
                        QPolygonF({tip, tip + QPointF(-size, -1.5 * size), tip + QPointF(size, -1.5 * size), tip}));
            }
        }

        list_.clipTo(layout_.area.adjusted(-2, -4, 2, 0));
        list_.add(Outline{carries_, QPen(mixed(theme_.card, colours_.flow, 0.5), 1), Qt::NoBrush});
        list_.add(Outline{arrows, QPen(colours_.flow, layout_.columns <= 16 ? 1.4 : 1), Qt::NoBrush});
        list_.add(Outline{heads[0], Qt::NoPen, colours_.flow});
        list_.add(
            Outline{litArrows_, QPen(theme_.selection, hasNumbers() && litWrites_.size() <= 64 ? 2 : 1), Qt::NoBrush});
        list_.add(Outline{heads[1], Qt::NoPen, theme_.selection});
        list_.clipTo(std::nullopt);
    }

    void drawLegend() {
        std::vector<std::pair<QColor, QString>> keys;
        if (!litWrites_.empty()) keys.emplace_back(theme_.selection, qi18n("where {} came from", litName_));
        QStringList remarks;
        if (layout_.rows < history_.rows.size())
            remarks << qi18n("rows {} to {} of {}", layout_.firstRow + 1, layout_.firstRow + layout_.rows,
                             history_.rows.size());
        if (layout_.now < 0 || history_.rows[layout_.now].isInput) remarks << qi18n("step or play to fill the rows");
        if (hidesNumbers_ || !hasNumbers()) remarks << qi18n("too small for the numbers");
        if (history_.isCut) remarks << qi18n("later rounds are left out");
        if (isThinned_) remarks << qi18n("a sample of the arrows");
        list_.keys(
            {0, scene_.size.height() - HistoryLayout::legendHeight, scene_.size.width(), HistoryLayout::legendHeight},
            keys, remarks.join(" · "), theme_.muted);
    }

    void answerPointer() {
        list_.pick = [&block = block_, layout = layout_, time = scene_.time](QPointF point) {
            const auto number =
                static_cast<Index>(layout.firstRow + std::floor((point.y() - layout.area.top()) / layout.pitch.y()));
            const auto own =
                layout.firstColumn + static_cast<std::int64_t>((point.x() - layout.area.left()) / layout.pitch.x());
            if (!layout.area.contains(point) || number >= layout.firstRow + layout.rows ||
                own >= block.history.rows[number].columns || point.y() > layout.boxOf(number, own).bottom())
                return Hit();
            const HistoryCell cell(block, number, block.history.rows[number].firstColumn + own, time);
            const QString name = cell.pick.cell
                                     ? qt(elementName(block.replay, cell.pick.cell->array, cell.pick.cell->index))
                                     : cell.name;
            if (cell.isEmpty) return Hit{.tip = qi18n("{} is not written yet", name)};
            return Hit{.tip = name + " = " + qt(textOf(block.replay, cell.named, cell.time)),
                       .act = picking(cell.pick)};
        };

        const auto scroll = [home = layout_.home, last = std::ssize(history_.rows) - layout_.rows](ViewState& view,
                                                                                                   std::int64_t to) {
            view.step.cameras.historyScroll = static_cast<int>(std::clamp<std::int64_t>(to, -home, last - home));
        };
        list_.turnWheel = [layout = layout_, scroll](ViewState& view, QPointF at, int notches, bool isSideways) {
            if (isSideways || at.x() < layout.area.left())
                return scroll(view, view.step.cameras.historyScroll - notches);
            const double share = std::min((at.x() - layout.area.left()) / layout.area.width(), 1.0);
            const auto span = std::clamp<std::int64_t>(
                static_cast<std::int64_t>(static_cast<double>(layout.columns) * std::pow(2.0, -notches)),
                std::min<std::int64_t>(8, layout.widest), layout.widest);
            const auto first =
                layout.firstColumn + static_cast<std::int64_t>(share * static_cast<double>(layout.columns - span));
            view.step.cameras.history = {span == layout.widest ? 0 : span, first + span / 2};
        };
        list_.drag = [layout = layout_, scroll](ViewState& view, const ViewState& before, QPointF from, QPointF to) {
            const std::int64_t centre =
                before.step.cameras.history.centre - std::llround((to.x() - from.x()) / layout.pitch.x());
            view.step.cameras.history.centre =
                std::clamp(centre, layout.columns / 2, layout.widest - (layout.columns - layout.columns / 2));
            scroll(view, before.step.cameras.historyScroll - std::llround((to.y() - from.y()) / layout.pitch.y()));
        };
    }

    const StepScene& scene_;
    const SteppedBlock& block_;
    const steps::Replay& replay_;
    const History& history_;
    const Theme& theme_;
    StepColours colours_;
    HistoryLayout layout_;
    std::set<History::Place> lit_;
    std::set<const History::Write*> litWrites_;
    QString litName_;
    QPainterPath carries_, litArrows_;
    std::vector<std::pair<QRectF, QString>> tags_;
    bool isThinned_ = false, hidesNumbers_ = false;
    DrawList list_;
};

} // namespace

DrawList historyFigure(const StepScene& scene) {
    if (scene.stepped.block->history.rows.empty())
        return noticeFigure(scene.theme, scene.size, qi18n("This block neither reads nor writes memory."));
    if (scene.size.width() < 200 || scene.size.height() < 100) return {};
    // The type grows only as far as all the rows stay in sight.
    const auto& rows = scene.stepped.block->history.rows;
    const auto columns = std::ranges::max_element(rows, {}, &History::Row::columns)->columns;
    const QSizeF needed(std::max(560.0, HistoryLayout::labelWidth + 36.0 * columns),
                        36 + 46 * static_cast<double>(std::max<std::size_t>(rows.size(), 5)));
    return drawMagnified(scene, needed, [](const StepScene& it) { return HistoryPainter(it).draw(); });
}

} // namespace gg
