#include "app/window/playback.h"

#include "app/figures/stops.h"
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
    toStart_ =
        action("toStart", translated("Go to the start"), QKeySequence("Ctrl+Home"), [this] { seek(spanNs().first); });
    back_ = action("back", translated("Step back"), Qt::Key_Comma, [this] { step(-1); });
    play_ = action("play", translated("Play or pause"), Qt::Key_Space, [this] { setPlaying(!timer_.isActive()); });
    forward_ = action("forward", translated("Step"), Qt::Key_Period, [this] { step(1); });
    toEnd_ = action("toEnd", translated("Go to the end"), QKeySequence("Ctrl+End"), [this] { seek(spanNs().second); });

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
    if (playing == timer_.isActive() || !session_.run()) return;
    if (playing && session_.view().playheadNs >= spanNs().second) seek(spanNs().first);
    if (playing)
        timer_.start();
    else
        timer_.stop();
    sinceFrame_.start();
    refreshActions();
}

void Playback::advance() {
    const double share = static_cast<double>(sinceFrame_.restart()) / 1000 * speeds[speedIndex_] / secondsPerLaunch;
    const auto [from, to] = spanNs();
    const double next = std::clamp(session_.view().playheadNs + share * (to - from), from, to);
    session_.changeView([&](ViewState& view) { view.playheadNs = next; });
    if (next >= to) setPlaying(false);
}

void Playback::refreshActions() {
    const QColor& colour = session_.theme().accent;
    toStart_->setIcon(glyphIcon(Glyph::Start, colour));
    back_->setIcon(glyphIcon(Glyph::Back, colour));
    play_->setIcon(glyphIcon(timer_.isActive() ? Glyph::Pause : Glyph::Play, colour));
    forward_->setIcon(glyphIcon(Glyph::Forward, colour));
    toEnd_->setIcon(glyphIcon(Glyph::End, colour));
}

void Playback::step(int direction) { seek(nextStop(*session_.run(), session_.view(), stride_, direction)); }

std::pair<double, double> Playback::spanNs() const {
    const Run& run = *session_.run();
    if (stride_ == Stride::Blocks) return {0, session_.lengthNs()};
    const BlockRecord& block = run.launch.blocks[shownBlock(run, session_.view())];
    return {block.startNs, block.endNs};
}

} // namespace gg
