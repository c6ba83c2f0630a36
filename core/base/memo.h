#pragma once

#include <algorithm>
#include <deque>
#include <future>
#include <mutex>
#include <string>

namespace gg {

/// Remembers the latest results of slow work. Threads that ask for the same key share one computation.
template <class Value> class Memo {
public:
    Value get(const std::string& key, const auto& compute) {
        std::unique_lock lock(mutex_);
        const auto known = std::ranges::find(entries_, key, &Entry::key);
        // A deferred future runs on the first thread that waits for it, and before `compute` goes out of scope.
        const auto result =
            known != entries_.end() ? known->result : std::async(std::launch::deferred, compute).share();
        if (known == entries_.end()) entries_.push_front({key, result});
        if (entries_.size() > capacity) entries_.pop_back();
        lock.unlock();
        return result.get();
    }

    void clear() {
        const std::scoped_lock lock(mutex_);
        entries_.clear();
    }

private:
    struct Entry {
        std::string key;
        std::shared_future<Value> result;
    };
    static constexpr std::size_t capacity = 128;
    std::mutex mutex_;
    std::deque<Entry> entries_;
};

} // namespace gg
