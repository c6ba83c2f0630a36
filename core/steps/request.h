#pragma once

#include "core/steps/code_map.h"
#include "core/steps/steps.h"

/// What the simulator is asked to record, and its answer.
namespace gg::steps {

/// Some bytes of one of the launch's buffers.
struct Watched {
    int array = 0;
    std::int64_t offset = 0, bytes = 0;
    GG_FIELDS(array, offset, bytes)
};

struct Request {
    CodeMap code;
    std::vector<std::int64_t> blocks; ///< Those to record, in rising order
    /// If not, the launch stops when those have ended, and blocks before them run only if they may matter.
    bool runsAll = false;
    std::optional<Watched> watched;
    std::int64_t mostBytes = mostRecordBytes; ///< For all the blocks together
    GG_FIELDS(code, blocks, runsAll, watched, mostBytes)
};

struct Answer {
    std::vector<Array> arrays; ///< Without their types and shapes, which only the source knows
    std::vector<BlockSteps> blocks;
    std::vector<Outcome> outcomes;            ///< If all blocks ran
    std::vector<std::int64_t> watchedWriters; ///< The blocks that wrote the watched bytes, in rising order
    std::optional<Finding> fault;             ///< The launch stopped here. Its block is set.
    GG_FIELDS(arrays, blocks, outcomes, watchedWriters, fault)
};

} // namespace gg::steps
