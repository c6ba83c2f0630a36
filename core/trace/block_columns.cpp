#include "core/trace/block_columns.h"

#include "core/base/error.h"

#include <algorithm>
#include <utility>

namespace gg {
namespace {

[[noreturn]] void refuseRecords() { throw Refusal("it is damaged: its block records do not match its grid"); }

/// Signed numbers as zigzag varints: small ones take one byte.
void appendVarint(std::string& bytes, std::int64_t value) {
    auto bits = static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63);
    for (; bits >= 0x80; bits >>= 7) bytes += static_cast<char>(bits | 0x80);
    bytes += static_cast<char>(bits);
}

std::int64_t takeVarint(std::string_view& bytes) {
    std::uint64_t bits = 0;
    for (int shift = 0; shift < 49 && !bytes.empty(); shift += 7) {
        const auto byte = static_cast<std::uint8_t>(bytes.front());
        bytes.remove_prefix(1);
        bits |= std::uint64_t{byte & 0x7fU} << shift;
        if (byte < 0x80) return static_cast<std::int64_t>(bits >> 1) ^ -static_cast<std::int64_t>(bits & 1);
    }
    refuseRecords();
}

} // namespace

/// One column after another, since like values compress best together.
std::string encodeBlocks(const std::vector<BlockRecord>& blocks) {
    std::string bytes;
    std::int64_t previous = 0;
    for (const auto& block : blocks) appendVarint(bytes, block.startNs - std::exchange(previous, block.startNs));
    for (const auto& block : blocks) appendVarint(bytes, block.durationNs());
    for (const auto& block : blocks) appendVarint(bytes, block.sm);
    for (const auto& block : blocks) appendVarint(bytes, block.exitSm - block.sm);
    return bytes;
}

std::vector<BlockRecord> decodeBlocks(std::string_view bytes, std::int64_t count) {
    if (std::ssize(bytes) < 4 * count) refuseRecords();
    // This limit lies far beyond any true value, and keeps a damaged value from overflowing or wrapping into range.
    const auto time = [](std::int64_t value) { return std::clamp<std::int64_t>(value, -1, std::int64_t{1} << 48); };
    const auto sm = [](std::int64_t value) { return static_cast<int>(std::clamp<std::int64_t>(value, -1, 1 << 30)); };
    std::vector<BlockRecord> blocks(count);
    std::int64_t previous = 0;
    for (auto& block : blocks) previous = block.startNs = time(previous + takeVarint(bytes));
    for (auto& block : blocks) block.endNs = block.startNs + takeVarint(bytes);
    for (auto& block : blocks) block.sm = sm(takeVarint(bytes));
    for (auto& block : blocks) block.exitSm = sm(block.sm + takeVarint(bytes));
    if (!bytes.empty()) refuseRecords();
    return blocks;
}

} // namespace gg
