#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace gg {

/// The bytes from `begin` up to, but not including, `end`.
struct ByteRange {
    std::int64_t begin = 0, end = 0;

    std::int64_t size() const { return end - begin; }
    bool operator==(const ByteRange&) const = default;
};

/// A set of bytes, kept as sorted ranges that do not touch.
class ByteRanges {
public:
    ByteRanges() = default;
    explicit ByteRanges(ByteRange range) { append(range); }

    /// The range must not begin before the last one does.
    void append(ByteRange range);
    void add(const ByteRanges& other);
    void remove(const ByteRanges& other);

    bool empty() const { return ranges_.empty(); }
    std::int64_t bytes() const;
    const std::vector<ByteRange>& all() const { return ranges_; }
    /// From the first byte to the last. The set must not be empty.
    ByteRange hull() const { return {ranges_.front().begin, ranges_.back().end}; }
    /// The first of its ranges that shares a byte with this one, whole.
    std::optional<ByteRange> firstMeeting(ByteRange range) const;
    ByteRanges sharedWith(const ByteRanges& other) const;
    ByteRanges movedBy(std::int64_t distance) const;
    bool operator==(const ByteRanges&) const = default;

private:
    std::vector<ByteRange>::const_iterator firstEndingAfter(std::int64_t byte) const;

    std::vector<ByteRange> ranges_;
};

} // namespace gg
