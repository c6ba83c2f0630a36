#pragma once

#include "app/window/card.h"
#include "app/window/playback.h"

#include <QToolButton>

namespace gg {

/// The buttons that move the playhead, and its speed.
void addTransport(Card& card, Playback& playback);

/// The timeline with its transport buttons, its scroll bar, and the chart of resident blocks under it.
Card* makeTimelineCard(Session& session, Playback& playback);

QToolButton* makeAllSmsButton(Session& session);

} // namespace gg
