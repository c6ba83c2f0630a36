#pragma once

#include "core/trace/trace.h"

namespace gg {

/// The bytes of a launch's DETL section.
std::string encodeDetail(const Detail& detail);

/// Throws Refusal or Json::exception unless every index in it is in range, since the views follow those unchecked.
void decodeDetail(std::string_view bytes, Launch& launch);

} // namespace gg
