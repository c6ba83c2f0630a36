#pragma once

#include "core/sim/checks/shadow.h"

namespace gg::sim {

/// A use of another block's shared memory.
struct Guest {
    Stamp stamp;
    bool writes = false;
    const std::string* variable = nullptr;
};

/// Why the block whose memory a guest uses may not be there.
enum class Absence { NotStarted, Exited };

Finding absentBlockFinding(const Program& program, const Guest& guest, std::int64_t owner, Absence absence);

} // namespace gg::sim
