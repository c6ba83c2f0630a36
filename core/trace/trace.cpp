#include "core/trace/trace.h"

#include "core/base/error.h"

#include <algorithm>

namespace gg {

std::int64_t Launch::durationNs() const {
    return blocks.empty() ? 0 : std::ranges::max(blocks, {}, &BlockRecord::endNs).endNs;
}

const Finding* Launch::fault() const { return blocks.empty() && !findings.empty() ? findings.data() : nullptr; }

const Launch& Trace::launch(std::size_t index) const {
    const auto launches = all<Launch>();
    if (index >= launches.size())
        throw Refusal("there is no launch {}: the trace holds {}, counted from 0", index, launches.size());
    return *launches[index];
}

} // namespace gg
