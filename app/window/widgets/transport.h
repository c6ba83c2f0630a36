#pragma once

#include "app/window/widgets/card.h"

class QMenu;

namespace gg {

/// Adds the buttons that move the playhead, and the choice of its speed.
void addTransport(Card& card, Session& session);

/// Adds the same moves to a menu, which is what gives them their keys.
void addTransport(QMenu& menu, Session& session);

} // namespace gg
