#include "app/window/model/latest_job.h"

#include <utility>

namespace gg {

LatestJob::LatestJob() : thread_([this](const std::stop_token& quit) { work(quit); }) {}

void LatestJob::submit(Job job) {
    const std::scoped_lock lock(mutex_);
    pending_ = std::move(job);
    ++submitted_;
    current_.request_stop();
    wake_.notify_one();
}

void LatestJob::cancel() {
    submit(nullptr);
    delivered_ = submitted_;
}

void LatestJob::tell(const std::stop_token& stop, std::function<void()> news) {
    QMetaObject::invokeMethod(this, [stop, news = std::move(news)] {
        if (!stop.stop_requested()) news();
    });
}

void LatestJob::work(const std::stop_token& quit) {
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, quit, [&] { return pending_ != nullptr; })) {
        const Job job = std::exchange(pending_, nullptr);
        const auto number = submitted_;
        current_ = {};
        const std::stop_token stop = current_.get_token();
        lock.unlock();
        QMetaObject::invokeMethod(this, [this, number, finish = job(stop)] {
            if (number <= delivered_) return;
            delivered_ = number;
            if (finish) finish();
        });
        lock.lock();
    }
}

} // namespace gg
