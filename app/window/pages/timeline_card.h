#pragma once

#include "app/window/widgets/card.h"

#include <QToolButton>

namespace gg {

/// The timeline with its transport buttons, its scroll bar, and the chart of resident blocks under it.
class TimelineCard : public Card {
public:
    explicit TimelineCard(Session& session);

    FigureView& view() const { return *view_; }

private:
    FigureView* view_ = nullptr;
};

QToolButton* makeAllSmsButton(Session& session);

} // namespace gg
