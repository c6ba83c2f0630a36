#pragma once

#include "app/window/model/view.h"

#include <QRunnable>

#include <future>

namespace gg {

/// One figure on its way from a run to pixels. It is made on another thread once it is started, or else by whoever asks
/// for it first. So the figures of a frame are made side by side, while the UI thread lays out the rest of the window.
class Drawing : private QRunnable {
public:
    Drawing(const FigureKind& kind, Portrayed shown, const Theme& theme, QSize size, double ratio,
            std::optional<QPointF> pointer);
    ~Drawing() override;
    Drawing(const Drawing&) = delete;
    Drawing& operator=(const Drawing&) = delete;

    /// Not for a figure that reads steps, since the UI thread may change those at any time.
    void start();
    /// These two wait if need be.
    const DrawList& list() const { return list_.get(); }
    const QImage& image() const { return image_.get(); }

    const Portrayed portrayed;
    const Scene scene;
    const double pixelRatio;

private:
    void run() override;

    const FigureKind& kind_;
    std::shared_future<DrawList> list_;
    std::shared_future<QImage> image_;
    std::promise<void> end_;
    std::future<void> ended_ = end_.get_future();
    bool isStarted_ = false;
};

} // namespace gg
