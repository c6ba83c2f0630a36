#pragma once

#include <malloc.h>

#include <chrono>

namespace gg::test {

inline double millisecondsSince(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

inline double heapBytes() { return static_cast<double>(::mallinfo2().uordblks + ::mallinfo2().hblkhd); }

} // namespace gg::test
