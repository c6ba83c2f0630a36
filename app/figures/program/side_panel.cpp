#include "app/figures/program/side_panel.h"

namespace gg {

QRectF SidePanel::open(const QRectF& box, const QString& title, const QString& note) {
    list.clipTo({});
    list.panel(box, theme.tile, theme.border, 8);
    const QRectF head(box.left() + 12, box.top() + 6, box.width() - 24, 18);
    list.text(head, title, {theme.ink, 12, true});
    list.text(head.translated(0, 16), note, {theme.muted, 11});
    return box.adjusted(12, 46, -12, -8);
}

QColor colourOfOperation(const ProgramTimeline& timeline, std::size_t operation, const Theme& theme) {
    const bool isCopy = std::holds_alternative<Copy>(timeline.trace.operations[operation].work);
    if (isCopy && timeline.streams.size() == 1) return mixed(theme.muted, theme.card, 0.5);
    const auto number = static_cast<std::size_t>(timeline.colours[operation]);
    const QColor own = mixed(theme.series[number % 4], theme.ink, number / 4 % 2 == 0 ? 0 : 0.4);
    return isCopy ? mixed(own, theme.card, 0.55) : own;
}

} // namespace gg
