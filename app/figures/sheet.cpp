#include "app/figures/sheet.h"

#include "app/figures/block_colours.h"
#include "app/figures/focus.h"
#include "app/figures/sm_board.h"
#include "app/figures/stops.h"
#include "app/figures/sweep_chart.h"
#include "app/figures/timeline_layout.h"
#include "core/analysis/narration.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

namespace gg {
namespace {

/// Takes a row off the bottom of the box.
QRect cutOff(QRect& box, int height) {
    box.adjust(0, 0, 0, -height);
    return {box.left(), box.top() + box.height(), box.width(), height};
}

void drawBlockLegend(Canvas& canvas, const QRect& row, const Scene& scene, BlockColours::Strength strength) {
    if (row.isEmpty()) return;
    DrawList list;
    BlockColours(scene).drawLegend(list, row.translated(0, 2), strength);
    canvas.draw(std::move(list));
}

void drawTimeline(Canvas& canvas, QRect box, const QRect& legend, const Run& run, ViewState view, const Run* other) {
    const auto layoutOf = [&](const Run& it) { return TimelineLayout(it, box.size(), view.timeline); };
    const Run& partner = other && view.timeline.rows == 0 ? *other : run;
    const auto rows = [&] {
        // Two runs get as many rows each, unless one of them has fewer SMs to show.
        const int own = layoutOf(run).rows(), theirs = layoutOf(partner).rows();
        return theirs < std::ssize(partner.shown.sms) ? std::min(own, theirs) : own;
    };
    const auto hiddenSms = [&] { return std::ssize(run.schedule.sms()) - rows(); };
    const QRect chartBox = cutOff(box, TimelineLayout::chartHeight);
    const QRect rest = cutOff(box, hiddenSms() > 0 ? 14 : 0); // A sheet has no scroll bar to tell that there are more.
    view.timeline.rows = rows();
    if (view.selection.sm) view.timeline = layoutOf(run).showing(*view.selection.sm);

    const Scene scene{run, view, canvas.theme, box.size(), {}, other};
    DrawList list = timelineFigure(scene);
    list.clipTo(std::nullopt);
    if (!rest.isEmpty()) list.text(rest.translated(-box.topLeft()), foldedText(run, rows()), {canvas.theme.muted, 11});
    canvas.draw(std::move(list), box.topLeft());
    using enum BlockColours::Strength;
    drawBlockLegend(canvas, legend, scene, layoutOf(run).showsSlots() ? Started : Fullness);
    canvas.draw(residentFigure({run, view, canvas.theme, chartBox.size(), {}, other}), chartBox.topLeft());
}

/// Returns the figure's anchor, in the canvas's coordinates. On their own, some figures need the legend that the grid
/// has.
std::optional<Anchored> drawFigure(Canvas& canvas, QRect box, const FigureKind& kind, const Run& run,
                                   const ViewState& view, bool standsAlone = true, const Run* other = nullptr) {
    const bool namesColours = run.isSmall() && view.colouring == Colouring::Sm; // Each SM's name has its colour.
    const bool needsLegend = standsAlone && !namesColours && (&kind == &figures::timeline || &kind == &figures::gpu);
    const int roomForLegend = box.width() < 680 ? BlockColours::legendHeight : 20;
    const QRect legend = cutOff(box, needsLegend ? roomForLegend : 0);
    if (&kind == &figures::timeline) {
        drawTimeline(canvas, box, legend, run, view, other);
        return std::nullopt;
    }
    const Scene scene{run, view, canvas.theme, box.size(), {}, other};

    DrawList list = kind.draw(scene);
    const auto anchor = list.anchor;
    canvas.draw(std::move(list), box.topLeft());
    drawBlockLegend(canvas, legend, scene, BlockColours::Strength::State);
    return anchor ? std::optional(Anchored{box, anchor->translated(box.topLeft())}) : std::nullopt;
}

void drawSchedule(Canvas& canvas, const QRectF& box, const Run& run, const ViewState& view) {
    const auto card = [&](const FigureKind& kind, const QRectF& place) {
        return drawFigure(canvas, canvas.card(place, kind.title(), kind.note(run, view)), kind, run, view, false);
    };
    const auto inGrid = card(figures::grid, partOf(box, 0, 0.34, 0, 0.6));
    const auto onGpu = card(figures::gpu, partOf(box, 0.34, 0.75, 0, 0.6));
    card(figures::hierarchy, partOf(box, 0.75, 1, 0, 0.6));
    card(figures::timeline, partOf(box, 0, 1, 0.6, 1));
    if (inGrid && onGpu) canvas.draw(linkFigure({run, view, canvas.theme, box.size(), {}}, *inGrid, *onGpu));
}

/// A small launch needs little height.
QSize sheetSizeOf(const FigureKind& kind, const Run& run) {
    constexpr int width = 1000;
    if (!run.isSmall()) return kind.exportSize;
    if (&kind == &figures::grid && run.launch.shape.dimensions() == 1 && run.schedule.blockCount() <= 8)
        return {width, 300};
    if (&kind == &figures::gpu && run.shown.sms.size() <= 8) return {width, 480};
    const auto bars = static_cast<int>(run.shown.sms.size()) * run.shown.slotCount;
    return &kind == &figures::timeline ? QSize(width, std::min(230 + 44 * bars, 720)) : kind.exportSize;
}

QString launchLine(const Run& run) { return qt(run.launch.kernel + chevronText(run.launch.shape)); }

/// Names the variables that tell a run from the other. If none does, or if the kernels differ, it names the kernel.
QString titleBeside(const Run& run, const Run& other) {
    QStringList parts;
    for (const Variable& own : run.trace.spec.variables)
        if (const Variable* theirs = other.trace.spec.variable(own.name); theirs && theirs->value != own.value)
            parts << qt(own.name + " = " + own.value);
    if (parts.isEmpty() || run.launch.kernel != other.launch.kernel) parts.prepend(qt(run.launch.kernel));
    return parts.join(", ");
}

/// Carries the view of one run over to another. It shows the same time or, inside a block, the same stop of the
/// same warp.
ViewState carriedOver(ViewState view, const Run& from, const Run& to, const FigureKind& kind) {
    const auto focus = kind.needsLanes ? focusOf(from, view) : std::nullopt;
    const int warp = view.selection.warp;
    const bool keepsBlock = focus && from.launch.shape.grid == to.launch.shape.grid && to.story(shownBlock(from, view));
    view.selection = keepsBlock ? selectionOf(to, shownBlock(from, view)) : Selection();
    view.selection.warp = std::min(warp, static_cast<int>(to.launch.shape.warpsPerBlock()) - 1);
    view.fetchesDetail = false;
    const auto there = focus ? focusOf(to, view) : std::nullopt;
    if (!there) return view;

    // Each request counts once, however many wavefronts it takes.
    const auto stopsOf = [&](const Focus& it) {
        std::vector<const Moment*> stops;
        for (const Moment& moment : it.moments())
            if (moment.wavefront == 0 && (kind.stride != Stride::Requests || moment.event >= 0))
                stops.push_back(&moment);
        return stops;
    };
    const auto passed =
        std::ranges::count_if(stopsOf(*focus), [&](const Moment* stop) { return stop <= &focus->moment; });
    if (const auto stops = stopsOf(*there); !stops.empty())
        view.playheadNs = stops[std::clamp<std::ptrdiff_t>(passed - 1, 0, std::ssize(stops) - 1)]->timeNs;
    return view;
}

} // namespace

Sheet runSheet(const SharedRun& run, const FigureKind* kind, const ViewState& view) {
    const auto stride = kind ? kind->stride : Stride::Blocks;
    const std::string caveat = caveatText(run->launch);
    const QSize size = kind ? sheetSizeOf(*kind, *run) : QSize(1600, 900);
    Sheet sheet{
        .id = kind ? kind->id : "schedule",
        .size = size,
        .leastSize = kind ? size / 2 : QSize(1200, 700),
        .launch = launchLine(*run),
        .origin = qt(provenanceText(run->trace)),
        .remarks = qt(i18n("{} in all", timeText(run->schedule.durationNs())) + (caveat.empty() ? "" : " · " + caveat)),
        .playheadNs = view.playheadNs,
        .frames = stride ? framesOf(*run, view, *stride) : std::vector<double>(),
        .goesByEvents = kind && kind->needsLanes,
        .draw = [run, kind, view](Canvas& canvas, const QRectF& box, double playheadNs) {
            ViewState now = view;
            now.playheadNs = playheadNs;
            now.isMoving = view.isMoving || playheadNs != view.playheadNs; // Only an animation has other playheads.
            if (!kind) return drawSchedule(canvas, box, *run, now);
            drawFigure(canvas, canvas.card(box, kind->title(), kind->note(*run, now)), *kind, *run, now);
        }};
    sheet.annotate(run->trace.spec);
    return sheet;
}

Sheet comparisonSheet(const SharedRun& first, const SharedRun& second, const FigureKind& kind, const ViewState& view,
                      bool hasTable) {
    const Run& longer = first->schedule.durationNs() > second->schedule.durationNs() ? *first : *second;
    Sheet sheet = runSheet(second, &kind, view);
    if (kind.stride == Stride::Blocks) sheet.frames = framesOf(longer, view, Stride::Blocks);
    sheet.id = "compare-" + sheet.id;
    sheet.callouts.clear(); // They are about one run, and the other may have something else in their place.
    sheet.size = {hasTable ? 1500 : 1160, 860};
    sheet.leastSize = {hasTable ? 960 : 720, 620};
    sheet.launch = "A: " + launchLine(*first) + "  B: " + launchLine(*second);
    sheet.origin = qt(fmt::format("A: {} · B: {}", provenanceText(first->trace), provenanceText(second->trace)));
    sheet.remarks = qt(caveatText(first->launch) + ' ' + caveatText(second->launch)).trimmed();
    sheet.draw = [first, second, &kind, view, hasTable,
                  longest = longer.schedule.durationNs()](Canvas& canvas, const QRectF& box, double playheadNs) {
        const double tableWidth = std::clamp(std::round(box.width() / 4), 230.0, 330.0);
        const QRectF pair = hasTable ? box.adjusted(0, 0, -tableWidth - cardGap, 0) : box;
        const bool isWide =
            kind.exportSize.width() > 1.5 * kind.exportSize.height() || pair.height() > 2 * pair.width();
        ViewState now = view;
        now.playheadNs = playheadNs;
        for (const int side : {0, 1}) {
            const Run& run = side == 0 ? *first : *second;
            ViewState own = carriedOver(now, *second, run, kind);
            if (side == 1 && kind.needsLanes) own = now;
            own.grid = {};
            const double stretch = ratioOf(longest, std::max<std::int64_t>(run.schedule.durationNs(), 1));
            own.timeline.from *= stretch;
            own.timeline.to *= stretch;
            if (const auto sm = view.selection.sm; sm && !kind.needsLanes && std::ranges::count(run.shown.sms, *sm) > 0)
                own.selection.sm = sm;
            const double from = side / 2.0;
            const QRect inside =
                canvas.card(isWide ? partOf(pair, 0, 1, from, from + 0.5) : partOf(pair, from, from + 0.5),
                            (side == 0 ? "A · " : "B · ") + titleBeside(run, side == 0 ? *second : *first),
                            qt(provenanceText(run.trace)).remove("NVIDIA "), qt(chevronText(run.launch.shape)));
            drawFigure(canvas, inside, kind, run, own, true, side == 0 ? second.get() : first.get());
        }
        if (!hasTable) return;
        const QRect table =
            canvas.card({box.right() - tableWidth, box.top(), tableWidth, box.height()}, qi18n("From A to B"), "");
        canvas.draw(differencesFigure(*first, *second, canvas.theme, table.size(), view.stressedFacts),
                    table.topLeft());
    };
    return sheet;
}

Sheet programSheet(const std::shared_ptr<const ProgramTimeline>& timeline, const ProgramView& view) {
    return {.id = "program",
            .size = {1400, 640},
            .leastSize = {760, 400},
            .launch = qt(timeline->trace.spec.source.name),
            .origin = qt(provenanceText(timeline->trace)),
            .draw = [timeline, view](Canvas& canvas, const QRectF& box, double) {
                const QRect inside = canvas.card(box, qi18n("Program"), programSummary(*timeline));
                canvas.draw(ProgramFigure(*timeline, view, canvas.theme, inside.size()).draw(), inside.topLeft());
            }};
}

Sheet sweepSheet(const std::shared_ptr<const Sweep>& sweep, const std::vector<std::string>& facts) {
    const Trace& any = *sweep->anyTrace();
    const auto count = static_cast<int>(facts.size());
    LaunchSpec varied = sweep->spec;
    if (sweep->name.find('.') != std::string::npos || sweep->name == "shared") varied.move(sweep->name, sweep->name);
    QStringList fixed;
    for (const Variable& variable : varied.variables)
        if (variable.name != sweep->name && variable.value != sweep->name)
            fixed << qt(variable.name + " = " + variable.value);
    if (varied.cluster) fixed << qi18n("clusters of {}", axesText(*varied.cluster));
    return {.id = count == 1 ? "sweep-" + qt(facts[0]) : "sweep",
            .size = count == 1 ? QSize(900, 560) : QSize(500 * count, 520),
            .leastSize = {360 * count, 300},
            .launch = qt(fmt::format("{}<<<dim3({}), dim3({}){}>>>", any.launch().kernel, axesText(varied.grid),
                                     axesText(varied.block), varied.shared == "0" ? "" : ", " + varied.shared)),
            .origin = qt(provenanceText(any)),
            .remarks = fixed.join(", "),
            .draw = [sweep, facts, count](Canvas& canvas, const QRectF& box, double) {
                for (int k = 0; k < count; ++k) {
                    const QRect inside = canvas.card(partOf(box, 1.0 * k / count, (k + 1.0) / count),
                                                     sweepTitle(*sweep, facts[k]), sweepNote(*sweep, facts[k]));
                    canvas.draw(SweepChart(*sweep, facts[k], canvas.theme, inside.size()).list, inside.topLeft());
                }
            }};
}

} // namespace gg
