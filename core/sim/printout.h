#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace gg::sim {

/// What the blocks of one launch print, in the order of the blocks. An endless loop must not fill the host's memory, so
/// only the first `mostBytes` are kept, whichever host thread gets there first.
class Printout {
public:
    static constexpr std::size_t mostBytes = 16 << 20;

    /// Any thread may call this.
    void add(std::int64_t block, std::string_view text);
    /// The text of the blocks up to and including `lastBlock`. It ends with a note if some of that was left out.
    std::string text(std::int64_t lastBlock) const;

private:
    std::mutex mutex_;
    std::map<std::int64_t, std::string> byBlock_;
    std::size_t bytes_ = 0;
    std::int64_t firstCutBlock_ = INT64_MAX;
};

} // namespace gg::sim
