#include "core/base/byte_ranges.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace gg {

void ByteRanges::append(ByteRange range) {
    if (range.size() <= 0) return;
    if (!ranges_.empty() && range.begin <= ranges_.back().end)
        ranges_.back().end = std::max(ranges_.back().end, range.end);
    else
        ranges_.push_back(range);
}

void ByteRanges::add(const ByteRanges& other) {
    std::vector<ByteRange> both;
    std::ranges::merge(ranges_, other.ranges_, std::back_inserter(both), {}, &ByteRange::begin, &ByteRange::begin);
    ranges_.clear();
    for (const ByteRange range : both) append(range);
}

void ByteRanges::remove(const ByteRanges& other) {
    if (other.empty() || !firstMeeting(other.hull())) return;
    for (ByteRange left : std::exchange(ranges_, {})) {
        for (auto gap = other.firstEndingAfter(left.begin); gap != other.ranges_.end() && gap->begin < left.end;
             ++gap) {
            append({left.begin, gap->begin});
            left.begin = gap->end;
        }
        append(left);
    }
}

std::vector<ByteRange>::const_iterator ByteRanges::firstEndingAfter(std::int64_t byte) const {
    return std::ranges::upper_bound(ranges_, byte, {}, &ByteRange::end);
}

std::optional<ByteRange> ByteRanges::firstMeeting(ByteRange range) const {
    const auto found = firstEndingAfter(range.begin);
    return found != ranges_.end() && found->begin < range.end ? std::optional(*found) : std::nullopt;
}

ByteRanges ByteRanges::sharedWith(const ByteRanges& other) const {
    if (other.ranges_.size() < ranges_.size()) return other.sharedWith(*this);
    ByteRanges shared;
    for (const ByteRange own : ranges_)
        for (auto it = other.firstEndingAfter(own.begin); it != other.ranges_.end() && it->begin < own.end; ++it)
            shared.append({std::max(own.begin, it->begin), std::min(own.end, it->end)});
    return shared;
}

ByteRanges ByteRanges::movedBy(std::int64_t distance) const {
    ByteRanges moved = *this;
    for (ByteRange& range : moved.ranges_) range = {range.begin + distance, range.end + distance};
    return moved;
}

std::int64_t ByteRanges::bytes() const {
    std::int64_t total = 0;
    for (const ByteRange range : ranges_) total += range.size();
    return total;
}

} // namespace gg
