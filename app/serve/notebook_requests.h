#pragma once

#include "app/serve/channel.h"
#include "core/run/runner.h"
#include "core/run/stepper.h"

/// What a notebook asks for, besides the requests that any script makes.
namespace gg::serve {

/// The page of a run, and unless it is for a slider, a PNG of its first view. If the request has `moved` sliders, the
/// launch first runs again with those, on its kept arguments. Throws Refusal.
Message pageOf(const Trace& trace, const Json& request, Runner& runner, Stepper& stepper, const std::stop_token& stop);

/// The player's script, and the same as a module for anywidget.
Message playerScripts();

} // namespace gg::serve
