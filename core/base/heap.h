#pragma once

#include <malloc.h>

namespace gg {

/// Every move of a slider takes and frees the same few megabytes. Handed back to the system, each of their pages would
/// have to be faulted in and cleared again.
inline void keepFreedMemory() {
    ::mallopt(M_MMAP_THRESHOLD, 16 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 48 << 20);
}

} // namespace gg
