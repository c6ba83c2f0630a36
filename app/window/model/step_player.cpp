#include "app/window/model/step_player.h"

#include "app/figures/text.h"
#include "app/window/model/sentence.h"

namespace gg {

StepPlayer::StepPlayer(const Document& document, View& view, const Stepping& stepping)
    : view_(view), stepping_(stepping), search_(document) {
    connect(&stepping, &Stepping::changed, this, [this] { say({}); });
}

void StepPlayer::say(const QString& remark) {
    if (std::exchange(remark_, remark) != remark) emit remarkChanged();
}

bool StepPlayer::step(int direction) {
    const auto stepped = stepping_.current();
    if (!stepped) return false;
    search_.cancel();
    say({});
    const steps::Replay& replay = stepped->block->replay;
    const StepView& view = view_.state().step;
    const steps::Position from = view.position;
    steps::Stop to{nextPosition(replay, from, view.gait, direction), view.thread, view.otherThread};
    std::optional<steps::Stop> hit;
    try {
        hit = nextBreak(replay, from, to.position, view.breakpoints);
    } catch (const Refusal& refusal) {
        say(asSentence(refusal.what()));
    }
    view_.change([&](ViewState& state) { state.step.goTo(hit.value_or(to)); });
    return !hit && to.position != from;
}

void StepPlayer::resume(int direction) { search(direction, false); }

void StepPlayer::rewindIfAtEnd() {
    if (const auto stepped = stepping_.current();
        stepped && view_.state().step.position == endOf(stepped->block->replay))
        view_.change([](ViewState& state) { state.step.goTo(steps::Position()); });
}

/// If it wraps, a search that finds nothing ahead begins again at the start.
void StepPlayer::search(int direction, bool wraps) {
    const auto stepped = stepping_.current();
    if (!stepped) return;
    say({});
    search_.submit([this, block = stepped->block, view = view_.state().step, direction,
                    wraps](const std::stop_token& stop) -> LatestJob::Finish {
        const steps::Replay& replay = block->replay;
        const steps::Position end = direction > 0 ? endOf(replay) : steps::Position();
        try {
            auto hit = nextBreak(replay, view.position, end, view.breakpoints, stop);
            if (!hit && wraps) hit = nextBreak(replay, {}, end, view.breakpoints, stop);
            if (stop.stop_requested()) return nullptr;
            return [this, block, hit, end, wraps, hasBreakpoints = !view.breakpoints.isEmpty()] {
                if (!stepping_.current() || stepping_.current()->block != block) return;
                view_.change([&](ViewState& state) {
                    if (hit)
                        state.step.goTo(*hit);
                    else if (!wraps)
                        state.step.goTo(end);
                    if (hit && hit->cell) state.step.choose(pickOf(block->replay, *hit->cell, hit->position.time()));
                });
                if (!hit && hasBreakpoints)
                    say(wraps ? qi18n("No thread of this block meets that breakpoint.")
                              : qi18n("No further breakpoint was met."));
            };
        } catch (const Refusal& refusal) {
            return [this, why = asSentence(refusal.what())] { say(why); };
        }
    });
}

void StepPlayer::runToCursor(int direction) {
    const auto stepped = stepping_.current();
    const StepView& view = view_.state().step;
    if (!stepped || !view.cursor) return;
    const steps::Position to =
        nextPosition(stepped->block->replay, view.position, steps::Gait::Cursor, direction, *view.cursor);
    const steps::Spot& spot = stepped->block->replay.timeline.spotOf(to.step);
    if (to.hasRun || steps::SourceLine{spot.file, spot.line} != view.cursor)
        return say(direction > 0 ? qi18n("This block does not come to line {} from here on.", view.cursor->line)
                                 : qi18n("This block has not run line {} before.", view.cursor->line));
    say({});
    view_.change([&](ViewState& state) { state.step.goTo(to); });
}

void StepPlayer::breakAtCursor(const std::string& condition) {
    const auto stepped = stepping_.current();
    const auto line = view_.state().step.cursor;
    if (!stepped || !line) return;
    try {
        checkCondition(stepped->block->replay, *line, condition);
    } catch (const Refusal& refusal) {
        return say(asSentence(refusal.what()));
    }
    view_.change([&](ViewState& state) { state.step.breakpoints.lines[*line] = condition; });
    search(1, true);
}

} // namespace gg
