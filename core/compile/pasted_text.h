#pragma once

#include "core/launch/spec.h"

namespace gg {

/// Names what came along when the source was pasted: characters that only look like C++, and a notebook's own lines.
/// Each message has the form of a compiler's error. Ask only about a source that a compiler has refused.
std::vector<std::string> pastingMistakesIn(const Source& source);

} // namespace gg
