#include "app/page/storyboard.h"

#include "app/figures/focus.h"
#include "app/figures/stops.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/run/trace_steps.h"

namespace gg::page {
namespace {

constexpr std::int64_t mostInMenu = 32;

bool showsAnyBlock(const FigureKind* kind) {
    return kind == &figures::grid || kind == &figures::gpu || kind == &figures::timeline || kind == &figures::placement;
}

int narrowHeightOf(const FigureKind& kind, const Run& run) {
    if (&kind == &figures::joined) return 640;
    if (&kind == &figures::device) return 1120;
    if (&kind == &figures::hierarchy || &kind == &figures::data) return 560;
    if (&kind == &figures::occupancy || &kind == &figures::coalescing || kind.isChart) return 320;
    if (&kind == &figures::requests) return 170;
    return &kind == &figures::threads || (&kind == &figures::grid && run.isSmall()) ? 400 : 460;
}

Panel panelOf(const RunSight& sight, const FigureKind& kind, const QRectF& share) {
    return {[sight, &kind](Canvas& canvas, const QRectF& box, const ViewState& view) {
                RunSight{sight.run, &kind, view, sight.earlier}.sheet().draw(canvas, box, view.playheadNs);
            },
            sight.earlier ? std::max(2 * narrowHeightOf(kind, *sight.run), 800) : narrowHeightOf(kind, *sight.run),
            share, !sight.earlier && (&kind == &figures::grid || &kind == &figures::timeline)};
}

QString launchMoment(const ViewState& view) { return qt(timeText(view.playheadNs)); }

/// The player marks the picked block, so one film serves for all of them.
void leaveBlocksToPlayer(Storyboard& board, const SharedRun& run) {
    board.marked = run;
    const std::vector<int>& sms = run->shown.sms;
    if (const auto sm = board.start.selection.sm)
        board.start.timeline.firstRow = static_cast<int>(std::ranges::find(sms, *sm) - sms.begin());
    board.start.selection = {};
}

/// The menu has the warps of the shown block, and the other blocks whose lanes were recorded.
void followWarps(Storyboard& board, const SharedRun& run) {
    const Shape& shape = run->launch.shape;
    const BlockId shown = shownBlock(*run, board.start);
    board.clock = Storyboard::Clock::Warp;
    board.caption = [run](const ViewState& view) {
        const auto focus = focusOf(*run, view);
        const int line = focus ? focus->step().line : 0;
        return Caption{line > 0 ? qi18n("line {}", line) : "", line};
    };
    board.nameOf = [run](const ViewState& view) {
        return qi18n("warp {} of {}", view.selection.warp, blockText(run->launch.shape, shownBlock(*run, view)));
    };
    for (int warp = 0; warp < shape.warpsPerBlock(); ++warp)
        board.others.emplace_back(board.start).selection.warp = warp;
    if (!run->launch.detail) return;
    for (const BlockDetail& lanes : run->launch.detail->blocks)
        if (lanes.block != shown) board.others.emplace_back(board.start).selection = selectionOf(*run, lanes.block);
}

/// Any thread can be clicked, and the steps of its block are recorded when it is drawn.
void followThreads(Storyboard& board, const std::shared_ptr<Run>& run, Stepper& stepper) {
    board.caption = [run](const ViewState& view) {
        Caption caption{launchMoment(view)};
        if (const ThreadWork* work = run->work(view))
            for (const ThreadWork::Result& result : work->results)
                if (result.line > 0) caption.values.try_emplace(result.line, result.text());
        return caption;
    };
    board.admits = [](const ViewState& view) { return view.selection.block.has_value(); };
    board.prepare = [run, &stepper](const ViewState& view) {
        const std::int64_t block = shownBlock(*run, view);
        if (run->launch.steps.find(block)) return true;
        if (!run->isSmall() && std::ssize(run->launch.steps.blocks) >= mostInMenu / 4) return false;
        try {
            recordSteps(run->trace, {&block, 1}, stepper);
        } catch (const Refusal&) {
            return false; // A click on that block then only names it.
        }
        return run->launch.steps.find(block) != nullptr;
    };
}

std::vector<double> lineStops(const steps::Replay& replay) {
    constexpr std::size_t mostStops = 1 << 16;
    const steps::Position end = endOf(replay);
    std::vector<double> stops;
    for (steps::Position at; at < end && stops.size() < mostStops; at = nextPosition(replay, at, steps::Gait::Line, 1))
        stops.push_back(playheadOf(at));
    stops.push_back(playheadOf(end));
    return stops;
}

} // namespace

Storyboard groupedStoryboard(const QString& id, const QString& title, const RunSight& first,
                             const std::vector<PlacedFigure>& figures, Stepper& stepper) {
    const FigureKind& kind = *figures.front().first;
    const RunSight sight{first.run, &kind, first.view, first.earlier};
    Storyboard board{.id = id, .title = title, .start = sight.view, .callouts = sight.sheet().callouts};
    for (const auto& [figure, share] : figures) board.panels.push_back(panelOf(sight, *figure, share));
    if (kind.stride)
        board.playheads = [sight](const ViewState& view) {
            return RunSight{sight.run, sight.kind, view, sight.earlier}.sheet().frames;
        };
    board.caption = [](const ViewState& view) { return Caption{launchMoment(view)}; };
    if (kind.needsLanes && kind.stride) followWarps(board, sight.run);
    if (sight.earlier) return board; // A block could be of either run.

    // A beginner meets that figure before the SMs and the times of a block's tip.
    if (&kind != &figures::threads) board.picks = Storyboard::Picks::Blocks;
    if (showsAnyBlock(&kind)) leaveBlocksToPlayer(board, sight.run);
    if (kind.needsValues || &kind == &figures::pictures) followThreads(board, sight.run, stepper);
    return board;
}

Storyboard storyboardOf(const RunSight& sight, Stepper& stepper) {
    if (sight.kind)
        return groupedStoryboard(sight.sheet().id, sight.earlier ? qi18n("Before and after") : sight.kind->title(),
                                 sight, {{sight.kind, {0, 0, 1, 1}}}, stepper);
    return groupedStoryboard("schedule", qi18n("Schedule"), sight,
                             {{&figures::grid, {0, 0, 0.46, 0.56}},
                              {&figures::gpu, {0.46, 0, 0.54, 0.56}},
                              {&figures::timeline, {0, 0.56, 1, 0.44}}},
                             stepper);
}

Storyboard storyboardOf(const ValuesSight& sight, const LaunchSpec& spec) {
    const auto stepped = sight.values.stepped;
    const steps::Replay& replay = sight.values.replay();
    Storyboard board{.id = sight.kind ? sight.kind->id : figures::stepPage,
                     .title = sight.kind ? sight.kind->title() : qi18n("Step"),
                     .start = {.step = sight.values.view},
                     .clock = Storyboard::Clock::Steps,
                     .callouts = calloutsOf(spec)};
    const auto add = [&](const StepFigureKind& kind, int narrowHeight, const QRectF& share) {
        board.panels.push_back({[stepped, &kind](Canvas& canvas, const QRectF& box, const ViewState& view) {
                                    drawStepCard(canvas, box, kind, *stepped, view.step, false);
                                },
                                narrowHeight, share});
    };
    if (sight.kind) {
        add(*sight.kind, 520, {0, 0, 1, 1});
    } else {
        add(figures::code, std::min(90 + 30 * static_cast<int>(stepped->block->sources.at(0).size()), 360),
            {0, 0, 0.44, 0.6});
        add(figures::variables, 210, {0, 0.6, 0.44, 0.4});
        add(sight.values.view.showsHistory ? figures::history : figures::arrays, 460, {0.44, 0, 0.56, 0.72});
        add(figures::origin, 220, {0.44, 0.72, 0.56, 0.28});
    }
    board.playheads = [stops = lineStops(replay)](const ViewState&) { return stops; };
    board.caption = [stepped, &replay](const ViewState& view) {
        const steps::Spot& spot = StepScene(*stepped, view.step, Theme::light(), {}).spot;
        return Caption{positionText(replay, view.step), spot.file == 0 ? spot.line : 0};
    };
    board.admits = [](const ViewState&) { return true; };
    board.nameOf = [stepped, &replay](const ViewState& view) { return qt(threadName(replay, view.step.thread)); };
    for (int thread = 0; thread < std::min<int>(replay.threadCount(), mostInMenu); ++thread) {
        StepView& other = board.others.emplace_back(board.start).step;
        other.choose({});
        other.selectThread(thread);
    }
    return board;
}

Storyboard storyboardOf(const ProgramSight& sight, const std::set<std::size_t>& launches) {
    const auto draw = [sight, launches](Canvas& canvas, const QRectF& box, const ViewState&) {
        const QRect inside = canvas.card(box, qi18n("Program"), programSummary(*sight.timeline));
        const ProgramFigure figure(*sight.timeline, sight.view, canvas.theme, inside.size());
        DrawList list = figure.draw();
        list.pick = [figure, launches, &timeline = *sight.timeline](QPointF point) {
            const auto operation = figure.findingAt(point) ? std::nullopt : figure.operationAt(point);
            const auto launch = operation ? timeline.launchAt(*operation) : std::nullopt;
            Hit hit{.tip = figure.tipAt(point)};
            if (launch && launches.contains(*launch)) hit.block = *launch;
            return hit;
        };
        canvas.draw(std::move(list), inside.topLeft());
    };
    return {.id = "program", .title = qi18n("Program"), .panels = {{draw, 420}}, .picks = Storyboard::Picks::Launches};
}

Storyboard storyboardOf(const std::shared_ptr<const Sweep>& sweep) {
    const auto chart = [&](const std::string& fact, const QRectF& share) {
        return Panel{[sheet = sweepSheet(sweep, {fact})](Canvas& canvas, const QRectF& box, const ViewState&) {
                         sheet.draw(canvas, box, 0);
                     },
                     340, share};
    };
    return {.id = "sweep",
            .title = qi18n("Sweep"),
            .panels = {chart("time", {0, 0, 1, 0.6}), chart("occupancy", {0, 0.6, 1, 0.4})}};
}

} // namespace gg::page
