#include "app/window/playback.h"

#include "app/window/style.h"

namespace gg {

Playback::Playback(Session& session) : session_(session) {
    const auto action = [&](const QString& name, const QString& text, const QKeySequence& key,
                            const std::function<void()>& act) {
        auto* made = new QAction(text, this);
        made->setObjectName(name);
        made->setShortcut(key);
        made->setToolTip(text + " (" + key.toString() + ")");
        connect(made, &QAction::triggered, this, [this, act] {
            if (session_.run()) act();
        });
        return made;
    };
    toStart_ = action("toStart", "Go to the start", QKeySequence("Ctrl+Home"), [this] { seek(0); });
    back_ = action("back", "Step back to the last start or end of a block", Qt::Key_Comma,
                   [this] { seek(session_.run()->schedule.previousEvent(session_.view().playheadNs)); });
    play_ = action("play", "Play or pause", Qt::Key_Space, [this] { setPlaying(!timer_.isActive()); });
    forward_ = action("forward", "Step to the next start or end of a block", Qt::Key_Period,
                      [this] { seek(session_.run()->schedule.nextEvent(session_.view().playheadNs)); });
    toEnd_ = action("toEnd", "Go to the end", QKeySequence("Ctrl+End"), [this] { seek(durationNs()); });

    timer_.setTimerType(Qt::PreciseTimer);
    timer_.setInterval(16);
    connect(&timer_, &QTimer::timeout, this, &Playback::advance);
    connect(&session, &Session::themeChanged, this, &Playback::refreshActions);
    refreshActions();
}

void Playback::setSpeedIndex(int index) {
    speedIndex_ = std::clamp(index, 0, static_cast<int>(speeds.size()) - 1);
    emit speedChanged(speedIndex_);
}

void Playback::seek(double timeNs) {
    setPlaying(false);
    session_.changeView([&](ViewState& view) { view.playheadNs = timeNs; });
}

void Playback::setPlaying(bool playing) {
    if (playing == timer_.isActive()) return;
    if (playing && session_.view().playheadNs >= durationNs()) seek(0);
    if (playing)
        timer_.start();
    else
        timer_.stop();
    sinceFrame_.start();
    refreshActions();
}

void Playback::advance() {
    const double share = static_cast<double>(sinceFrame_.restart()) / 1000 * speeds[speedIndex_] / secondsPerLaunch;
    session_.changeView([&](ViewState& view) { view.playheadNs += share * durationNs(); });
    if (session_.view().playheadNs >= durationNs()) setPlaying(false);
}

void Playback::refreshActions() {
    const QColor& colour = session_.theme().accent;
    toStart_->setIcon(glyphIcon(Glyph::Start, colour));
    back_->setIcon(glyphIcon(Glyph::Back, colour));
    play_->setIcon(glyphIcon(timer_.isActive() ? Glyph::Pause : Glyph::Play, colour));
    forward_->setIcon(glyphIcon(Glyph::Forward, colour));
    toEnd_->setIcon(glyphIcon(Glyph::End, colour));
}

double Playback::durationNs() const { return static_cast<double>(session_.run()->schedule.durationNs()); }

} // namespace gg
