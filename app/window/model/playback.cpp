#include "app/window/model/playback.h"

#include "app/figures/stops.h"

namespace gg {

Playback::Playback(View& view, const Runs& runs) : view_(view), runs_(runs) {
    timer_.setTimerType(Qt::PreciseTimer);
    timer_.setInterval(16);
    connect(&timer_, &QTimer::timeout, this, &Playback::advance);
}

void Playback::setSpeedIndex(int index) {
    speedIndex_ = std::clamp(index, 0, static_cast<int>(speeds.size()) - 1);
    emit speedChanged(speedIndex_);
}

void Playback::setPlaying(bool playing) {
    if (playing == isPlaying() || (playing && !runs_.current())) return;
    if (playing) {
        if (view_.state().playheadNs >= span().toNs) goToStart();
        timer_.start();
        sinceFrame_.start();
    } else {
        timer_.stop();
    }
    emit playingChanged();
}

void Playback::seek(double timeNs) {
    setPlaying(false);
    view_.change([&](ViewState& state) { state.playheadNs = timeNs; });
}

void Playback::step(int direction) {
    if (const auto run = runs_.current()) seek(nextStop(*run, view_.state(), view_.needs().stride, direction));
}

Playback::Span Playback::span() const {
    const auto run = runs_.current();
    if (!run) return {};
    if (view_.needs().stride == Stride::Blocks) return {0, view_.lengthNs()};
    const BlockRecord& block = run->launch.blocks[shownBlock(*run, view_.state())];
    return {static_cast<double>(block.startNs), static_cast<double>(block.endNs)};
}

void Playback::advance() {
    const double share = static_cast<double>(sinceFrame_.restart()) / 1000 * speeds[speedIndex_] / secondsPerLaunch;
    const auto [from, to] = span();
    const double next = std::clamp(view_.state().playheadNs + share * (to - from), from, to);
    view_.change([&](ViewState& state) { state.playheadNs = next; });
    if (next >= to) setPlaying(false);
}

} // namespace gg
