#include "app/figures/steps/step_place.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/launch/element_text.h"
#include "core/replay/inspection.h"

namespace gg {
namespace {

steps::Cell cellNamed(const steps::Replay& replay, const std::string& text) {
    const ElementText element(text, {});
    const auto look = std::ranges::find(replay.looks, element.name, &steps::ArrayLook::name);
    if (look == replay.looks.end()) throw Refusal("the kernel has no buffer or shared array {}", element.name);
    const auto array = static_cast<steps::Index>(look - replay.looks.begin());
    const std::int64_t index = element.indexIn(replay.stage.arrays[array].shape);
    if (index < 0 || index >= look->count)
        throw Refusal("there is no {}: it has {}, counted from 0", text, counted(look->count, "element"));
    return {array, index};
}

} // namespace

void goToPlace(const steps::Replay& replay, const StepPlace& place, StepView& view) {
    if (place.thread && (*place.thread < 0 || *place.thread >= replay.threadCount()))
        throw Refusal("there is no thread {}: a block has {}, counted from 0", *place.thread, replay.threadCount());
    view.cameras = {.followsBlock = place.zooms};
    if (place.line != 0) {
        const steps::Inspection inspection(replay, {0, place.line}, place.pass);
        const auto& own = inspection.threads[place.thread.value_or(0)];
        if (!inspection.first)
            throw Refusal("no thread of block {} runs line {} {}", replay.block.block, place.line,
                          counted(place.pass, "time"));
        view.goTo(nextPosition(replay, {own ? own->time : *inspection.first, false}, steps::Gait::Line, 1));
    }
    if (!place.element.empty()) view.choose(pickOf(replay, cellNamed(replay, place.element), view.position.time()));
    const bool hasWriter = view.pick && view.pick->node;
    view.selectThread(place.thread.value_or(hasWriter ? replay.timeline.threadOf(*view.pick->node) : view.thread));
}

void goToLastWrite(const steps::Replay& replay, const steps::Cell& cell, StepView& view) {
    view.choose(pickOf(replay, cell, replay.timeline.length()));
    const auto writer = view.pick->node;
    view.goTo(steps::Position{writer ? replay.timeline.stepOf(writer->effect) : replay.timeline.length() - 1});
    if (writer) view.selectThread(replay.timeline.threadOf(*writer));
}

bool suitsHistory(const SteppedBlock& block) {
    constexpr std::ptrdiff_t fewestRounds = 4;
    return std::ranges::count(block.history.rows, false, &steps::History::Row::isInput) >= fewestRounds &&
           std::ranges::none_of(block.replay.looks, [](const steps::ArrayLook& look) { return look.width > 0; });
}

} // namespace gg
