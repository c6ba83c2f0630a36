#pragma once

#include "app/window/model/runs.h"
#include "core/run/sweep.h"

namespace gg {

/// Sweeps the document's launch in the background. It has a worker of its own, so the sliders stay live.
class Sweeper : public QObject {
    Q_OBJECT

public:
    Sweeper(Document& document, Runs& runs);

    /// Takes "NAME=V1,V2,…". If it throws Refusal, the sweep before stays.
    void start(const std::string& variation);
    /// The points that are done stay.
    void cancel();
    /// Makes that point's run the current one.
    void open(std::size_t point);

    /// Null until this document, with this kernel, has been swept.
    std::shared_ptr<const Sweep> sweep() const { return document_.results().sweep; }
    bool isBusy() const { return queue_.isBusy(); }
    double shareDone() const { return shareDone_; }
    /// The point whose run is the current one.
    std::optional<std::size_t> openPoint() const;

signals:
    void pointsChanged();
    void progressed();

private:
    void runPoints(const Sweep& plan, RunOptions options, const std::stop_token& stop);

    Document& document_;
    Runs& runs_;
    Runner runner_;
    double shareDone_ = 0;
    std::weak_ptr<const Run> openedRun_;
    std::size_t openedPoint_ = 0;
    DocumentJob queue_; ///< It comes last, so that its thread ends before what it uses.
};

} // namespace gg
