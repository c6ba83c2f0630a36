#include "app/figures/steps/step_figures.h"

#include "app/figures/steps/step_place.h"
#include "app/figures/text.h"
#include "core/base/error.h"

namespace gg {
namespace {

QString codeNote(const StepScene& scene) {
    const steps::Script& script = scene.replay.script;
    QStringList parts{blockText(scene.replay.stage.shape, scene.replay.block.block),
                      qt(threadName(scene.replay, scene.thread))};
    if (const int function = script.functionOf(scene.spot.scope); function >= 0 && scene.spot.depth > 0)
        parts.prepend(qi18n("in {}", script.scopes[function].function));
    if (scene.spot.file != 0) parts.prepend(qt(script.files[scene.spot.file].name));
    return parts.join(" · ");
}

QString variablesNote(const StepScene& scene) {
    return scene.view.pick ? qi18n("a column for each thread") : qi18n("click any value to see where it came from");
}

QString arraysNote(const StepScene&) { return qi18n("as this block sees it · the wheel zooms"); }
QString historyNote(const StepScene&) { return qi18n("a row for each round · the wheel zooms"); }
QString originNote(const StepScene&) { return {}; }

/// The steps at which the figure changes most, thinned out if they are too many.
std::vector<double> stepFrames(const SteppedBlock& block, const StepFigureKind* kind) {
    constexpr std::size_t mostFrames = 61;
    constexpr steps::Time mostSearched = 20'000;
    const steps::Timeline& timeline = block.replay.timeline;
    const steps::Time last = timeline.length() - 1;
    std::set<steps::Time> stops{0, last};
    if (kind == &figures::history) {
        for (const auto& row : block.history.rows) stops.insert(std::max<steps::Time>(row.lastStep, 0));
    } else {
        for (steps::Time step = 0; step < last; step += 1 + last / mostSearched) {
            bool counts = kind != &figures::arrays;
            timeline.forEachEffect(
                step, [&](steps::Index effect) { counts = counts || block.replay.block.effects[effect].isOfMemory(); });
            if (counts) stops.insert(step);
        }
    }

    const std::vector all(stops.begin(), stops.end());
    const std::size_t count = std::min(all.size(), mostFrames);
    std::vector<double> frames;
    for (std::size_t k = 0; k < count; ++k)
        frames.push_back(playheadOf({all[k * (all.size() - 1) / std::max<std::size_t>(count - 1, 1)]}));
    return frames;
}

void drawStepPage(Canvas& canvas, const QRectF& box, const Stepped& stepped, const StepView& view) {
    const double memoryShare = view.pick ? 0.74 : 1;
    drawStepCard(canvas, partOf(box, 0, 0.4, 0, 0.6), figures::code, stepped, view, false);
    drawStepCard(canvas, partOf(box, 0, 0.4, 0.6, 1), figures::variables, stepped, view, false);
    drawStepCard(canvas, partOf(box, 0.4, 1, 0, memoryShare), view.showsHistory ? figures::history : figures::arrays,
                 stepped, view, true);
    if (view.pick) drawStepCard(canvas, partOf(box, 0.4, 1, memoryShare, 1), figures::origin, stepped, view, false);
}

} // namespace

namespace figures {

const StepFigureKind code{"code", forTranslation("Code"), codeFigure, codeNote, {900, 620}};
const StepFigureKind variables{"variables", forTranslation("Variables"), variablesFigure, variablesNote, {1000, 460}};
const StepFigureKind arrays{"arrays", forTranslation("Memory"), arraysFigure, arraysNote, {1100, 820}};
const StepFigureKind history{"history", forTranslation("History"), historyFigure, historyNote, {1100, 760}};
const StepFigureKind origin{"origin", forTranslation("Where it came from"), originFigure, originNote, {900, 340}};

bool isOfSteps(std::string_view id) { return id == stepPage || stepFigureNamed(id); }

const StepFigureKind* stepFigureNamed(std::string_view id) {
    const auto* found = std::ranges::find(ofSteps, id, &StepFigureKind::id);
    return found == ofSteps.end() ? nullptr : *found;
}

} // namespace figures

double playheadOf(const steps::Position& position) {
    return static_cast<double>(position.step) + (position.hasRun ? 0.5 : 0);
}

steps::Position positionOf(double playhead) {
    return {static_cast<steps::Time>(playhead), playhead != std::floor(playhead)};
}

SteppedSight::SteppedSight(const steps::Steps& steps, std::int64_t block) {
    if (!steps.find(block)) throw Refusal("the launch faults before block {} runs", block);
    stepped = std::make_shared<const Stepped>(std::make_shared<const SteppedBlock>(steps, block), steps);
    view = {.block = block, .showsHistory = suitsHistory(*stepped->block)};
    if (const auto& fault = replay().block.fault) view.thread = std::max(fault->thread, 0);
}

void drawStepCard(Canvas& canvas, const QRectF& box, const StepFigureKind& kind, const Stepped& stepped,
                  const StepView& view, bool saysPosition) {
    // The last part of a note is a hint for the pointer, which a file does not have.
    QStringList notes = kind.note({stepped, view, canvas.theme, {}}).split(" · ", Qt::SkipEmptyParts);
    if (&kind != &figures::code && !notes.empty()) notes.removeLast();
    if (saysPosition) notes << positionText(stepped.block->replay, view);
    const QRect inside = canvas.card(box, kind.title(), notes.join(" · "));
    canvas.draw(kind.draw({stepped, view, canvas.theme, inside.size()}), inside.topLeft());
}

Sheet stepSheet(const std::shared_ptr<const Stepped>& stepped, const StepFigureKind* kind, const StepView& view,
                const std::string& kernel) {
    const steps::Replay& replay = stepped->block->replay;
    const QSize size = kind ? kind->exportSize : QSize(1600, 900);
    QStringList remarks{blockText(replay.stage.shape, replay.block.block), view.headline, stepped->block->limitText()};
    remarks.removeAll("");
    return {.id = kind ? kind->id : figures::stepPage,
            .size = size,
            .leastSize = kind ? size * 0.6 : QSize(1000, 600),
            .launch = qt(kernel + chevronText(replay.stage.shape)),
            .origin = qi18n("Values from the simulator"),
            .remarks = remarks.join(" · "),
            .playheadNs = playheadOf(view.position),
            .frames = kind == &figures::origin ? std::vector<double>() : stepFrames(*stepped->block, kind),
            .goesByEvents = true,
            .draw = [stepped, kind, view](Canvas& canvas, const QRectF& box, double playhead) {
                StepView now = view;
                now.position = positionOf(playhead);
                if (!kind) return drawStepPage(canvas, box, *stepped, now);
                drawStepCard(canvas, box, *kind, *stepped, now, kind != &figures::origin);
            }};
}

} // namespace gg
