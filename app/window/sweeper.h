#pragma once

#include "app/window/session.h"
#include "core/run/sweep.h"

namespace gg {

/// Sweeps the session's launch in the background. It has a worker of its own, so the sliders stay live.
class Sweeper : public QObject {
    Q_OBJECT

public:
    explicit Sweeper(Session& session) : session_(session) {}

    /// Takes "NAME=V1,V2,…". Throws Refusal, and then keeps the sweep before.
    void start(const std::string& variation);
    /// The points that are done stay.
    void cancel();
    /// Shows that point's run in the session.
    void open(std::size_t point);

    /// Null before the first.
    std::shared_ptr<const Sweep> sweep() const { return sweep_; }
    bool isBusy() const { return job_.isBusy(); }
    double shareDone() const { return shareDone_; }
    /// The point whose run the session shows.
    std::optional<std::size_t> openPoint() const { return opened_.lock() == session_.run() ? point_ : std::nullopt; }

signals:
    void pointsChanged();
    void progressed();

private:
    Session& session_;
    Runner runner_;
    std::shared_ptr<Sweep> sweep_;
    double shareDone_ = 0;
    std::weak_ptr<const Run> opened_;
    std::optional<std::size_t> point_;
    LatestJob job_; ///< Last, so that its thread ends before what it uses
};

} // namespace gg
