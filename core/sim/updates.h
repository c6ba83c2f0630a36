#pragma once

#include "core/base/lanes.h"

#include <atomic>
#include <deque>
#include <functional>
#include <vector>

namespace gg::sim {

/// One request of an atomic instruction whose result nothing reads.
struct Update { // NOLINT(*-member-init): each request fills the lanes that it has
    using Apply = std::function<void(const Update&)>;

    const Apply* apply = nullptr;
    Mask lanes = 0;
    Bits first = 0;
    Lanes<Bits> distances; ///< From the first lane's place in host memory
    Lanes<Bits> values;    ///< Those of 32 bits fill only the first half.
};

/// Lets blocks with such atomics run on all cores. A host thread holds its blocks' updates back until all earlier
/// blocks have made theirs, so even a sum of floats comes out as if one thread had run them all.
class Updates {
public:
    /// The threads share `turn`, which is the first block whose updates are yet to be made.
    explicit Updates(std::atomic<std::int64_t>& turn) : turn_(turn) {}
    Updates(const Updates&) = delete;
    Updates& operator=(const Updates&) = delete;
    /// A thread that has failed must not keep the others waiting.
    ~Updates();

    /// The thread is about to run the blocks from `first` up to `next`. Each block must be in one batch of some thread.
    void startBatch(std::int64_t first, std::int64_t next);
    /// `fill` is given a new update. Outside a batch that is made at once.
    void add(const auto& fill) {
        if (count_ == held_.size()) held_.resize(2 * count_ + 1);
        fill(held_[count_++]);
        catchUp(count_ >= mostHeld);
    }
    /// Waits for its turn, and makes all that are left.
    void finish();

private:
    static constexpr std::size_t mostHeld = 1 << 13;
    struct Batch {
        std::int64_t first = 0, next = 0;
        std::size_t end = SIZE_MAX; ///< Among the held updates, once its blocks have run
    };
    void catchUp(bool waits);
    void makeUpTo(std::size_t end);
    void pass(std::int64_t turn);

    std::atomic<std::int64_t>& turn_;
    std::deque<Batch> batches_;
    std::vector<Update> held_;
    std::size_t made_ = 0, count_ = 0;
};

} // namespace gg::sim
