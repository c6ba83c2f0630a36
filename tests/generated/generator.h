#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// Random CUDA C++ that the host can run too. The same seed gives the same source on every computer.
namespace gg::test::generated {

constexpr int functionCount = 8, threadCount = 64;
/// A thread's input holds so many words of integers, then of floats, and then of doubles.
constexpr int inputsOfEachKind = 16, inputsPerThread = 3 * inputsOfEachKind;

/// A line of the source that leaves one word in each thread's results.
struct Observation {
    std::string line;
    bool isApproximate = false; ///< Functions such as sinf are only close to the host's.
};

struct Batch {
    /// It holds the kernel `generated(in, out)`, with a block for each function, and for the host `runOnHost(in, out)`.
    std::string source;
    std::vector<std::uint64_t> inputs;
    std::vector<Observation> observations;
};

Batch generate(std::uint64_t seed);

} // namespace gg::test::generated
