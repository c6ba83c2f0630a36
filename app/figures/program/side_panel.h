#pragma once

#include "app/figures/draw_list.h"
#include "app/figures/theme.h"
#include "core/analysis/program_timeline.h"

namespace gg {

/// What stands beside a program's timeline.
struct SidePanel {
    /// Something that answers the pointer, as its operation does or else with its own tip.
    struct Item {
        QRectF box;
        std::optional<std::size_t> operation;
        QString tip;
    };

    const ProgramTimeline& timeline;
    std::optional<std::size_t> picked; ///< An operation
    const Theme& theme;
    DrawList& list;
    std::vector<Item> items;

    /// Draws a panel with its heading, and returns the room inside it.
    QRectF open(const QRectF& box, const QString& title, const QString& note);
};

/// The graph of the picked launch, or else the one that has done most, and the gaps that it saves.
void drawGraph(SidePanel& panel, const QRectF& box);
/// Which thread has launched which grid, in the family of the picked launch or else in the first.
void drawFamily(SidePanel& panel, const QRectF& box);

/// The panels and the timeline share these.
QColor colourOfOperation(const ProgramTimeline& timeline, std::size_t operation, const Theme& theme);
inline QColor gapColour(const Theme& theme) { return mixed(theme.selection, theme.card, 0.25); }

} // namespace gg
