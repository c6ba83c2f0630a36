// A graph's nodes, and the gaps between its kernels.
#include "app/figures/program/graph_layout.h"
#include "app/figures/program/side_panel.h"
#include "core/base/text.h"

#include <cmath>

namespace gg {
namespace {

int shownGraph(const SidePanel& panel) {
    if (panel.picked)
        if (const auto& node = panel.timeline.trace.operations[*panel.picked].node) return node->graph;
    return std::ranges::max_element(
               panel.timeline.graphs, {},
               [](const auto& entry) { return entry.second.launches * std::ssize(entry.second.operations); })
        ->first;
}

/// Takes its room from the bottom of the box.
void drawGapBars(SidePanel& panel, QRectF& room) {
    const LaunchGaps& gaps = panel.timeline.gaps;
    if (gaps.inGraphs.count == 0 || room.height() < 130) return;
    std::vector<std::pair<QString, std::int64_t>> bars{{qi18n("in a graph"), gaps.inGraphs.medianNs}};
    if (gaps.oneByOne.count > 0) bars.insert(bars.begin(), {qi18n("one by one"), gaps.oneByOne.medianNs});
    const auto saved = gaps.savedNs();
    const bool saves = saved && *saved > 0;
    constexpr double pitch = 17, nameWidth = 72, timeWidth = 54;
    room.setHeight(room.height() - pitch * static_cast<double>(bars.size() + (saves ? 2 : 1)) - 10);
    QRectF line(room.left(), room.bottom() + 10, room.width(), pitch);
    const TextStyle style{panel.theme.ink, 11};
    if (panel.timeline.trace.origin == Origin::Measured)
        panel.items.push_back(
            {line.adjusted(0, 0, 0, 3 * pitch), std::nullopt,
             qi18n("A gap outside a graph includes the time that Gridglass takes to note the launch.")});
    panel.list.fill({line.left(), line.top() - 4, line.width(), 1}, panel.theme.border);
    panel.list.text(line, qi18n("The usual gap between two kernels"), {panel.theme.muted, 11});
    const auto longest =
        static_cast<double>(std::max({gaps.inGraphs.medianNs, gaps.oneByOne.medianNs, std::int64_t{1}}));
    for (const auto& [name, ns] : bars) {
        line.translate(0, pitch);
        const QRectF bar(line.left() + nameWidth, line.top() + 5,
                         std::max(1.0, (line.width() - nameWidth - timeWidth) * static_cast<double>(ns) / longest), 7);
        panel.list.text(line, name, style);
        panel.list.fill(bar, gapColour(panel.theme), 2);
        panel.list.text(QRectF(QPointF(bar.right() + 6, line.top()), line.bottomRight()), qt(timeText(ns)), style);
    }
    if (saves)
        panel.list.text(line.translated(0, pitch),
                        qi18n("That saves {} in {}.", timeText(*saved), counted(gaps.inGraphs.count, "gap")), style);
}

class GraphDrawing {
public:
    GraphDrawing(SidePanel& panel, int number, const QRectF& room)
        : panel_(panel), graph_(panel.timeline.trace.program.value().graphs[number]),
          use_(panel.timeline.graphs.at(number)), layout_(graph_), room_(room) {
        constexpr double leastPitch = 24, mostPitch = 52;
        shownLevels_ = std::ssize(layout_.levels);
        if (static_cast<double>(shownLevels_) * leastPitch > room.height())
            shownLevels_ = static_cast<std::int64_t>(room.height() / leastPitch) - 1;
        pitch_ =
            std::clamp(std::floor(room.height() / static_cast<double>(layout_.levels.size())), leastPitch, mostPitch);
        height_ = std::clamp(std::round(0.5 * pitch_), 15.0, 24.0);
    }

    void draw() const {
        std::int64_t leftOut = 0;
        for (const auto& box : layout_.boxes)
            for (const int earlier : box.after)
                if (box.level < shownLevels_) drawEdge(placeOf(layout_.boxes[earlier]), placeOf(box));
        panel_.list.clipTo({}); // The boxes lie over the lines.
        for (const auto& box : layout_.boxes) {
            if (box.level < shownLevels_)
                drawBox(box);
            else
                leftOut += std::ssize(box.nodes);
        }
        if (leftOut > 0 && shownLevels_ >= 0)
            panel_.list.text(
                {room_.left(), room_.top() + pitch_ * static_cast<double>(shownLevels_), room_.width(), 16},
                qi18n("and {} more", grouped(leftOut)), {panel_.theme.muted, 11}, Qt::AlignHCenter);
    }

private:
    QString labelOf(const GraphLayout::Box& box) const {
        const std::string& label = graph_.nodes[box.nodes[0]].label;
        if (box.nodes.size() == 1) return qt(label);
        return box.isChain ? qi18n("{}, {} in a row", label, box.nodes.size())
                           : qi18n("{}, {} side by side", label, box.nodes.size());
    }

    QRectF placeOf(const GraphLayout::Box& box) const {
        const double share = room_.width() / static_cast<double>(layout_.levels[box.level].size());
        const double width =
            std::min(std::max(share - 6, 0.7 * share), std::max(72.0, TextStyle{{}, 11}.widthOf(labelOf(box)) + 20));
        const double left =
            std::clamp(room_.left() + box.x * room_.width() - width / 2, room_.left(), room_.right() - width);
        return {std::round(left), room_.top() + pitch_ * box.level + 2, std::round(width), height_};
    }

    void drawEdge(const QRectF& from, const QRectF& to) const {
        const QColor colour = panel_.theme.muted;
        const QPointF start(from.center().x(), from.bottom());
        const QPointF tip(std::clamp(start.x(), to.center().x() - to.width() / 4, to.center().x() + to.width() / 4),
                          to.top());
        const QPointF bend(0, (tip.y() - start.y()) / 2);
        const QPointF neck = tip - QPointF(0, 5);
        QPainterPath line(start);
        line.cubicTo(start + bend, neck - bend, neck);
        panel_.list.add(Outline{line, QPen(colour, 1.2)});
        QPainterPath head;
        head.addPolygon(QPolygonF({tip, neck + QPointF(3.5, 0), neck - QPointF(3.5, 0)}));
        panel_.list.add(Outline{head, Qt::NoPen, colour});
    }

    /// The picked operation if it is one of the box's, or else its first.
    std::optional<std::size_t> operationOf(const GraphLayout::Box& box) const {
        std::optional<std::size_t> first;
        for (const int node : box.nodes) {
            const auto ran = use_.operations.find(node);
            if (ran == use_.operations.end()) continue;
            if (panel_.picked && std::ranges::binary_search(ran->second, *panel_.picked)) return panel_.picked;
            first = first.value_or(ran->second[0]);
        }
        return first;
    }

    bool hasMistake(const GraphLayout::Box& box) const {
        for (const Finding& finding : panel_.timeline.findings)
            for (const std::int64_t operation : finding.operations)
                if (const auto& place = panel_.timeline.trace.operations[operation].node;
                    place && !finding.isAdvice() && &panel_.timeline.graphs.at(place->graph) == &use_ &&
                    std::ranges::count(box.nodes, place->node) > 0)
                    return true;
        return false;
    }

    void drawBox(const GraphLayout::Box& box) const {
        const Theme& theme = panel_.theme;
        const QRectF place = placeOf(box);
        const auto operation = operationOf(box);
        const QColor colour = operation ? colourOfOperation(panel_.timeline, *operation, theme) : theme.card;
        if (box.nodes.size() > 1)
            panel_.list.fill(place.translated(3, -3), mixed(operation ? colour : theme.muted, theme.tile, 0.55), 4);
        panel_.list.panel(place, colour, operation ? colour : theme.muted, 4);
        if (place.width() > 30)
            panel_.list.text(place.adjusted(3, 0, -3, 0), labelOf(box), {operation ? inkOn(colour) : theme.ink, 11},
                             Qt::AlignHCenter);
        if (operation && operation == panel_.picked) panel_.list.frame(place.adjusted(-1, -1, 1, 1), theme.ink, 2, 4);
        if (hasMistake(box)) panel_.list.frame(place.adjusted(-1, -1, 1, 1), theme.bad, 2, 4);
        panel_.items.push_back({place, operation, labelOf(box)});
    }

    SidePanel& panel_;
    const GraphRecord& graph_;
    const ProgramTimeline::GraphUse& use_;
    GraphLayout layout_;
    QRectF room_;
    std::int64_t shownLevels_ = 0;
    double pitch_ = 0, height_ = 0;
};

} // namespace

void drawGraph(SidePanel& panel, const QRectF& box) {
    const int number = shownGraph(panel);
    const GraphRecord& graph = panel.timeline.trace.program.value().graphs[number];
    const auto& all = panel.timeline.graphs;
    QString note =
        qi18n("{} · launched {}", counted(std::ssize(graph.nodes), "node"), counted(all.at(number).launches, "time"));
    if (all.size() > 1) note += qi18n(" · one of {} graphs", all.size());
    QRectF room = panel.open(box, qi18n("The graph '{}'", graph.name), note);
    drawGapBars(panel, room);
    GraphDrawing(panel, number, room).draw();
}

} // namespace gg
