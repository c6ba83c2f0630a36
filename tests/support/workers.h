#pragma once

#include <vector>

namespace gg::test {

/// The ids of this process's workers. Those that have ended but were not waited for are among them.
std::vector<int> workers();

/// Returns once it has ended, and leaves its status for its owner to find.
void killWorker(int id);

} // namespace gg::test
