#include "core/sim/updates.h"

namespace gg::sim {

Updates::~Updates() {
    if (!batches_.empty()) pass(INT64_MAX);
}

void Updates::startBatch(std::int64_t first, std::int64_t next) {
    if (!batches_.empty()) batches_.back().end = count_;
    batches_.push_back({first, next});
    catchUp(false);
}

void Updates::finish() {
    if (!batches_.empty()) batches_.back().end = count_;
    catchUp(true);
}

void Updates::catchUp(bool waits) {
    for (; !batches_.empty(); batches_.pop_front()) {
        const Batch& oldest = batches_.front();
        for (std::int64_t turn = 0; (turn = turn_.load()) < oldest.first; turn_.wait(turn))
            if (!waits) return;
        if (oldest.end == SIZE_MAX) break;
        makeUpTo(oldest.end);
        pass(oldest.next);
    }
    makeUpTo(count_);
    made_ = count_ = 0;
}

void Updates::makeUpTo(std::size_t end) {
    for (; made_ < end; ++made_) (*held_[made_].apply)(held_[made_]);
}

void Updates::pass(std::int64_t turn) {
    for (std::int64_t old = turn_; old < turn && !turn_.compare_exchange_weak(old, turn);) {
    }
    turn_.notify_all();
}

} // namespace gg::sim
