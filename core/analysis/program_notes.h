#pragma once

#include "core/trace/trace.h"

namespace gg {

/// "copy in", "fill"
const char* nameOf(Direction direction);
const char* nameOf(const Copy& copy);
/// "copy in 4 MiB, d_a", "cublasSgemm 64×64×64", or a kernel's name
std::string labelOf(const Operation& operation);
/// "thread 0 of block 2", and its stream if that is a special one: ", tail". The operation must have a parent.
std::string launcherText(const Operation& child, const Trace& trace);

/// Which of a program's calls failed, what was not checked, and how it ended.
std::vector<std::string> programNotes(const Trace& trace);

} // namespace gg
