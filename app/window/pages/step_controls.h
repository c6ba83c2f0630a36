#pragma once

#include "app/window/model/session.h"

class QWidget;

namespace gg {

/// The foot of the Step page: the buttons and the slider that move through the steps, and the block and the thread.
QWidget* makeStepBar(Session& session);

/// What can be done with the line that was clicked. While none is, it holds a hint.
QWidget* makeCursorBar(Session& session);

} // namespace gg
