#pragma once

#include "app/window/model/session.h"
#include "app/window/widgets/pointed_view.h"

namespace gg {

/// The timeline of the session's whole program.
PointedView* makeProgramView(Session& session);

} // namespace gg
