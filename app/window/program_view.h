#pragma once

#include "app/window/session.h"

namespace gg {

/// The timeline of the session's whole program.
QWidget* makeProgramView(Session& session);

} // namespace gg
