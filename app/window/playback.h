#pragma once

#include "app/window/session.h"

#include <QAction>
#include <QElapsedTimer>
#include <QTimer>

namespace gg {

/// Moves the playhead. Its actions serve both the menu and the timeline's buttons.
class Playback : public QObject {
    Q_OBJECT

public:
    /// At a speed of 1, any launch takes this long to play.
    static constexpr double secondsPerLaunch = 8;
    static constexpr std::array speeds{0.125, 0.25, 0.5, 1.0, 2.0, 4.0};

    explicit Playback(Session& session);

    QList<QAction*> transport() const { return {toStart_, back_, play_, forward_, toEnd_}; }
    int speedIndex() const { return speedIndex_; }
    void setSpeedIndex(int index);
    /// Stops playing, and goes to a time.
    void seek(double timeNs);
    bool isPlaying() const { return timer_.isActive(); }
    void setPlaying(bool playing);
    void step(int direction);

    /// With any stride but blocks, the playhead keeps to the shown block, and 1× plays that.
    void setStride(Stride stride) { stride_ = stride; }

signals:
    void speedChanged(int index);

private:
    void advance();
    void refreshActions();
    std::pair<double, double> spanNs() const;

    Session& session_;
    QTimer timer_;
    QElapsedTimer sinceFrame_;
    int speedIndex_ = 3;
    Stride stride_ = Stride::Blocks;
    QAction *toStart_, *back_, *play_, *forward_, *toEnd_;
};

} // namespace gg
