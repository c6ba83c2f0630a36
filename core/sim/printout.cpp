#include "core/sim/printout.h"

#include "core/base/i18n.h"
#include "core/base/text.h"

#include <algorithm>

namespace gg::sim {

void Printout::add(std::int64_t block, std::string_view text) {
    const std::scoped_lock lock(mutex_);
    if (block >= firstCutBlock_ || text.empty()) return;
    byBlock_[block] += text;
    bytes_ += text.size();
    while (bytes_ > mostBytes) {
        auto& [lastBlock, lastText] = *byBlock_.rbegin();
        const std::size_t excess = std::min(bytes_ - mostBytes, lastText.size());
        lastText.resize(lastText.size() - excess);
        bytes_ -= excess;
        firstCutBlock_ = lastBlock;
        if (lastText.empty()) byBlock_.erase(firstCutBlock_);
    }
}

std::string Printout::text(std::int64_t lastBlock) const {
    std::string all;
    for (const auto& [block, printed] : byBlock_)
        if (block <= lastBlock) all += printed;
    if (firstCutBlock_ > lastBlock) return all;
    // A line that was cut short could show a wrong number.
    if (const auto lineEnd = all.rfind('\n'); lineEnd != std::string::npos) all.resize(lineEnd);
    return all + i18n("\n[The kernel printed more than {}. The rest is left out.]\n", bytesText(mostBytes));
}

} // namespace gg::sim
