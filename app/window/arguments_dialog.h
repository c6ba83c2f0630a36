#pragma once

#include "app/window/session.h"

class QWidget;

namespace gg {

/// Asks for the kernel's name and its arguments, and runs the launch with them.
void askForArguments(Session& session, QWidget* parent);

} // namespace gg
