#include "app/window/widgets/drawing.h"

#include "app/render/paint.h"

#include <QThreadPool>

namespace gg {

Drawing::Drawing(const FigureKind& kind, Portrayed shown, const Theme& theme, QSize size, double ratio,
                 std::optional<QPointF> pointer)
    : portrayed(std::move(shown)), scene{*portrayed.run, portrayed.state, theme, size, pointer}, pixelRatio(ratio),
      kind_(kind) {
    setAutoDelete(false);
    // A deferred future runs on the first thread that waits for it.
    list_ = std::async(std::launch::deferred, [this] {
        const auto unchanged = scene.run.holdStill();
        return kind_.draw(scene);
    });
    image_ = std::async(std::launch::deferred,
                        [this, size, list = list_] { return imageOf(list.get(), size, pixelRatio, scene.theme.card); });
}

Drawing::~Drawing() {
    if (isStarted_ && !QThreadPool::globalInstance()->tryTake(this)) ended_.wait();
}

void Drawing::start() {
    if (std::exchange(isStarted_, true)) return;
    QThreadPool& threads = *QThreadPool::globalInstance();
    threads.setExpiryTimeout(-1); // A new thread would have to load its fonts again.
    threads.start(this);
}

void Drawing::run() {
    std::shared_future(image_).wait();
    std::promise(std::move(end_)).set_value(); // This object may be gone before the call returns.
}

} // namespace gg
