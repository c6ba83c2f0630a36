#include "app/page/launch_views.h"

#include "app/figures/matrix_instruction.h"
#include "app/figures/stops.h"
#include "core/run/trace_steps.h"

namespace gg::page {

LaunchViews::LaunchViews(Trace launch, std::optional<std::int64_t> block, Colouring colouring, Stepper& stepper)
    : trace(std::move(launch)), stepper_(stepper), block_(block) {
    const std::int64_t count = trace.launch().shape.grid.volume();
    if (block && (*block < 0 || *block >= count))
        throw Refusal("there is no block {}: the grid has {}, counted from 0", *block, count);
    if (trace.launch().fault()) return;
    if (trace.launch().blocks.empty()) {
        exhibit.notes.emplace_back(translated("The blocks of this launch were not kept, so they cannot be drawn."));
        return;
    }
    exhibit.run = run_ = std::make_shared<Run>(trace);
    exhibit.block = block;
    view_ = firstViewOf(*run_);
    view_.colouring = colouring;
    view_.timeline.rows = trace.device.smCount;
    if (!block) return;
    view_.selection = selectionOf(*run_, *block);
    view_.playheadNs = run_->launch.blocks[*block].middleNs();
}

std::vector<std::string> LaunchViews::usualIds() const {
    if (!run_) return {figures::stepPage};
    const auto isPicture = [](const Argument& it) { return it.spec.starts_with('@') && !it.spec.ends_with(".npy"); };
    std::vector<std::string> ids{"schedule", figures::stepPage};
    // A block of many threads has no room to show them.
    if (run_->isSmall() && run_->launch.shape.block.volume() <= 64) ids.insert(ids.begin(), figures::joined.id);
    if (std::ranges::any_of(trace.spec.arguments, isPicture)) ids.emplace_back(figures::pictures.id);
    if (run_->launch.detail) ids.insert(ids.end(), {"lanes", "memory"});
    ids.insert(ids.end(), {figures::hierarchy.id, "limits", figures::device.id});
    return ids;
}

void LaunchViews::add(const std::string& id, double effort) {
    try {
        exhibit.views.push_back({storyboardNamed(id), effort});
    } catch (const Refusal& refusal) {
        note(whyNoSteps_ == refusal.what()
                 ? i18n("This page cannot step through the kernel's values: {}", refusal.what())
                 : i18n("A view is missing ({}): {}", id, refusal.what()));
    }
}

void LaunchViews::note(const std::string& sentence) {
    if (std::ranges::count(exhibit.notes, sentence) == 0) exhibit.notes.push_back(sentence);
}

void LaunchViews::needSteps(std::int64_t block) {
    try {
        // A launch that has faulted leaves nothing, and one that never ends would take until the timeout again.
        if (trace.launch().fault() && !trace.launch().steps.find(block))
            merge(trace.launch().steps,
                  stepper_.record(stepper_.bind(trace.spec, trace.device), {.blocks = {block}}).steps);
        else if (whyNoSteps_.empty())
            recordSteps(trace, {&block, 1}, stepper_);
    } catch (const Refusal& refusal) {
        whyNoSteps_ = refusal.what();
    }
    // The block's own steps are enough, if only the run of the whole launch was refused.
    if (!trace.launch().steps.find(block) && !whyNoSteps_.empty()) throw Refusal("{}", whyNoSteps_);
    if (run_) run_->setSteps(trace.launch().steps);
}

/// It opens where the first mistake shows, and otherwise at the end, where all values can be seen and clicked.
ValuesSight LaunchViews::valuesSight(const StepFigureKind* kind) {
    const Launch& launch = trace.launch();
    const auto mistake =
        std::ranges::find_if(launch.findings, [](const Finding& it) { return !it.isAdvice() && it.block >= 0; });
    const bool hasMistake = mistake != launch.findings.end() && block_.value_or(mistake->block) == mistake->block;
    const std::int64_t recorded = launch.steps.blocks.empty() ? 0 : launch.steps.blocks.front()->block;
    const std::int64_t block = hasMistake ? mistake->block : block_.value_or(recorded);
    needSteps(block);
    SteppedSight values(launch.steps, block);
    if (const QString limit = values.stepped->block->limitText(); !limit.isEmpty()) note(limit.toStdString());
    values.view.goTo(endOf(values.replay()));
    if (const auto stop = hasMistake ? stopFor(values.replay(), *mistake) : std::nullopt) values.view.goTo(*stop);
    return {values, kind};
}

Storyboard LaunchViews::storyboardNamed(const std::string& id) {
    if (figures::isOfSteps(id)) return storyboardOf(valuesSight(figures::stepFigureNamed(id)), trace.spec);
    if (!run_)
        throw trace.launch().fault() ? Refusal("the launch faulted, so only the tab Step has something to show")
                                     : Refusal("the launch has no blocks to draw");
    const FigureKind* kind = figures::named(id);
    if (isGroupOfViews(id)) return groupNamed(id);
    if (kind && kind->needsLanes && !focusOf(*run_, view_)) throw Refusal("{}", whyNoFocus(*run_, view_));
    if (kind && (kind->needsValues || kind == &figures::pictures)) needSteps(shownBlock(*run_, view_));
    Storyboard board = storyboardOf({run_, kind, view_}, stepper_);
    if (kind == &figures::joined) board.title = qi18n("Overview");
    return board;
}

Storyboard LaunchViews::groupNamed(const std::string& id) {
    ViewState view = view_;
    const auto group = [&](const QString& title, const std::vector<PlacedFigure>& placed) {
        return groupedStoryboard(qt(id), title, {run_, nullptr, view}, placed, stepper_);
    };
    if (id == "limits")
        return group(qi18n("Occupancy"), {{&figures::occupancy, {0, 0, 0.5, 0.5}},
                                          {&figures::occupancyByBlock, {0.5, 0, 0.5, 0.5}},
                                          {&figures::occupancyByRegisters, {0, 0.5, 0.5, 0.5}},
                                          {&figures::occupancyByShared, {0.5, 0.5, 0.5, 0.5}}});

    if (!focusOf(*run_, view)) view = firstViewOf(*run_);
    seekEvidence(*run_, {id == "lanes" ? FindingKind::Divergence : FindingKind::Uncoalesced}, view);
    if (id == "lanes" && run_->counters && run_->counters->launch.tensorFlops > 0) {
        seekProduct(*run_, view);
        return group(qi18n("Warps"), {{&figures::warps, {0, 0, 0.48, 0.55}},
                                      {&figures::source, {0.48, 0, 0.52, 0.55}},
                                      {&figures::fragments, {0, 0.55, 1, 0.45}}});
    }
    if (id == "lanes")
        return group(qi18n("Warps"), {{&figures::warps, {0, 0, 0.48, 0.62}},
                                      {&figures::source, {0.48, 0, 0.52, 0.62}},
                                      {&figures::latency, {0, 0.62, 1, 0.38}}});
    if (!run_->counters || run_->counters->launch.sharedRequests() == 0)
        return group(qi18n("Memory"), {{&figures::coalescing, {0, 0, 0.56, 0.66}},
                                       {&figures::requests, {0, 0.66, 0.56, 0.34}},
                                       {&figures::data, {0.56, 0, 0.44, 1}}});
    return group(qi18n("Memory"), {{&figures::coalescing, {0, 0, 0.56, 0.48}},
                                   {&figures::banks, {0, 0.48, 0.56, 0.52}},
                                   {&figures::data, {0.56, 0, 0.44, 1}}});
}

} // namespace gg::page
