#include "app/window/pages.h"

#include "app/figures/block_colours.h"
#include "app/figures/sweep_chart.h"
#include "app/window/argument_form.h"
#include "app/window/compare_page.h"
#include "app/window/detail_pages.h"
#include "app/window/device_page.h"
#include "app/window/program_page.h"
#include "app/window/schedule_page.h"
#include "app/window/source_card.h"
#include "app/window/sweep_page.h"
#include "core/trace/trace_file.h"

#include <QSplitter>

namespace gg {
namespace {

Pages::Page pageFor(const Finding& finding) {
    if (finding.kind == FindingKind::Tail || finding.kind == FindingKind::LowOccupancy) return Pages::Schedule;
    return finding.kind == FindingKind::Uncoalesced || finding.kind == FindingKind::BankConflict ||
                   finding.kind == FindingKind::GlobalRace
               ? Pages::Memory
               : Pages::Warps;
}

std::optional<ElementId> firstWrongElement(const Launch& launch) {
    for (const Verdict& verdict : launch.verdicts)
        for (int buffer = 0; verdict.wrong > 0 && launch.detail && buffer < std::ssize(launch.detail->buffers);
             ++buffer)
            if (launch.detail->buffers[buffer].name == verdict.buffer) return ElementId{buffer, verdict.firstWrong};
    return std::nullopt;
}

/// The first name in each of a lesson text's placeholders.
QStringList namesIn(const std::string& text) {
    static const QRegularExpression placeholder(R"(\{(?:before\.)?(\w+))");
    QStringList names;
    for (const auto& match : placeholder.globalMatch(qt(text))) names << match.captured(1);
    return names;
}

} // namespace

Pages::Pages(Session& session, Playback& playback)
    : schedule(new SchedulePage(session, playback)), source(new SourceCard(session)), program(new ProgramPage(session)),
      sweep(new SweepPage(session)), compare(new ComparePage(session, playback)), session_(session),
      playback_(playback) {
    auto* beside = makeSplitter("codeRows", Qt::Vertical,
                                {{new ArgumentForm(session), 36},
                                 {makeFigureCard(session, figures::timeline), 30},
                                 {makeFigureCard(session, figures::coalescing), 34}});
    for (auto* view : beside->findChildren<FigureView*>()) view->setObjectName(view->objectName() + "BesideCode");
    for (const auto& [title, page] :
         {std::pair<QString, QWidget*>{qi18n("Schedule"), schedule},
          {qi18n("Warps"), makeWarpsPage(session, playback)},
          {qi18n("Memory"), makeMemoryPage(session, playback)},
          {qi18n("Device"), makeDevicePage(session)},
          {qi18n("Code"), makeSplitter("codeColumns", Qt::Horizontal, {{source, 56}, {beside, 44}})},
          {qi18n("Program"), program},
          {qi18n("Sweep"), sweep},
          {qi18n("Compare"), compare}}) {
        page->setAccessibleName(title);
        addWidget(page);
    }

    connect(this, &Pages::currentChanged, this, &Pages::followPage);
    connect(compare, &ComparePage::kindChanged, this, &Pages::followPage);
    connect(&session, &Session::programChanged, this, [this] {
        if (session_.program()) setCurrentIndex(Program);
    });
    connect(&session, &Session::opened, this, [this](const QString& path) {
        if (!isTracePath(path.toStdString()) && session_.spec().arguments.empty()) setCurrentIndex(Code);
    });
    connect(&session, &Session::evidenceWanted, this,
            [this](const Finding& finding) { setCurrentIndex(pageFor(finding)); });
}

void Pages::followPage() {
    const int page = currentIndex();
    const FigureKind& compared = compare->kind();
    playback_.setStride(page == Warps     ? Stride::Steps
                        : page == Memory  ? Stride::Requests
                        : page == Compare ? compared.stride.value_or(Stride::Blocks)
                                          : Stride::Blocks);
    session_.setCompares(page == Compare);
    session_.setShowsLanes(page == Warps || page == Memory || page == Code || (page == Compare && compared.needsLanes));
}

void Pages::turnTo(const QString& view) {
    if (view.startsWith("sweep")) return setCurrentIndex(Sweeps);
    for (int page = 0; page < count(); ++page)
        if (widget(page)->findChild<QWidget*>(view)) return setCurrentIndex(page);
    setCurrentIndex(Schedule);
}

void Pages::goToPlace(const LessonStep& step, int line) {
    const FigureKind* kind = figures::named(step.view);
    if (step.zooms) schedule->grid().focusOn(shownBlock(*session_.run(), session_.view()));
    if (kind == &figures::banks || kind == &figures::coalescing)
        session_.seek({kind == &figures::banks ? FindingKind::BankConflict : FindingKind::Uncoalesced, line});
    else if (line > 0)
        session_.seek({FindingKind::Divergence, line});
    if (step.warp > 0 && step.warp < session_.run()->launch.shape.warpsPerBlock())
        session_.changeView([&](ViewState& view) { view.selection.warp = step.warp; });
}

void Pages::prepareFor(const LessonStep& step) {
    if (!step.runsProgram) goToPlace(step, step.before.spec.kernel == step.after.spec.kernel ? step.line : 0);
}

QString Pages::pointAt(const LessonStep& step, const Trace& before) {
    // A sweep is made of live runs, so for a recording the step's two runs stand in.
    const bool lacksSweep = step.view == "sweep" && session_.isRecording();
    const FigureKind* kind = lacksSweep ? &figures::timeline : figures::named(step.view);
    const QString view =
        kind && (step.compares || lacksSweep || kind == &figures::placement) ? "compare" : qt(step.view);
    playback_.seek(session_.view().playheadNs);
    if (kind && view == "compare") compare->setKind(*kind);
    turnTo(view);
    if (!step.sweep.empty() && !session_.isRecording()) sweep->start(qt(step.sweep));
    if (before.program && session_.program()) { // On the same scale as before, so that faster looks shorter
        const ProgramTimeline then(before);
        const ProgramTimeline& now = session_.program()->timeline;
        ProgramView framed = session_.programView();
        framed.frame(now.workStartNs, std::max(now.workEndNs, now.workStartNs + then.workEndNs - then.workStartNs));
        session_.lookAtProgram(framed);
    }
    if (!kind || !session_.run()) return view;

    session_.changeView([&](ViewState& state) {
        state.stressedFacts = namesIn(step.answer.text);
        if (!step.colouring.empty()) state.colouring = colouringNamed(step.colouring);
        const Run& run = *session_.run();
        const auto& blocks = run.launch.blocks;
        if (kind == &figures::timeline)
            state.selection =
                selectionOf(run, std::ranges::max_element(blocks, {}, &BlockRecord::endNs) - blocks.begin());
        if (step.showsLastBlock) state.selection = selectionOf(run, blocks.size() - 1);
        if (kind == &figures::data) state.selection.element = firstWrongElement(run.launch);
        // The hierarchy tells most once everything has happened, and a timeline during its tail.
        if (kind == &figures::hierarchy || (kind == &figures::timeline && view == "compare"))
            state.playheadNs = HUGE_VAL;
        else if (kind == &figures::timeline)
            state.playheadNs = static_cast<double>(run.schedule.lastStartNs() + run.schedule.durationNs()) / 2;
    });
    goToPlace(step, step.line);
    return view;
}

std::vector<SheetSource> Pages::sheets() const {
    std::vector<SheetSource> all;
    if (const auto run = session_.run()) {
        const auto add = [&](const QString& id, const QString& title, const FigureKind* kind) {
            all.push_back({id, title, [run, kind, view = session_.view()] { return runSheet(run, kind, view); }});
        };
        add("schedule", qi18n("Schedule: all four figures"), nullptr);
        for (const FigureKind* kind : figures::all) add(kind->id, kind->title(), kind);
        if (session_.pinned())
            all.push_back({"compare", qi18n("Comparison"), [this] { return compare->sheet().value(); }});
    }
    if (const auto whole = session_.program())
        all.push_back({"program", qi18n("Program"), [whole, view = session_.programView()] {
                           return programSheet({whole, &whole->timeline}, view);
                       }});
    if (const auto swept = sweep->sweeper().sweep(); swept && swept->anyTrace()) {
        std::vector<std::string> facts = sweep->facts();
        std::erase(facts, "");
        all.push_back({"sweep", qi18n("Sweep: all charts"), [swept, facts] { return sweepSheet(swept, facts); }});
        for (const std::string& fact : facts)
            all.push_back({"sweep-" + qt(fact), qi18n("Sweep: {}", sweepTitle(*swept, fact)),
                           [swept, fact] { return sweepSheet(swept, {fact}); }});
    }
    return all;
}

QString Pages::pageSheet() const {
    const auto focus = session_.run() ? focusOf(*session_.run(), session_.view()) : std::nullopt;
    const Moment* request = focus ? focus->request([](const Event&) { return true; }) : nullptr;
    const bool isShared = request && areaOf(focus->events()[request->event].first) == SharedArea;
    const QString own =
        std::array{"schedule", "warps",  isShared ? "banks" : "coalescing", "device", "source", "program",
                   "sweep",    "compare"}
            .at(currentIndex());
    const auto all = sheets();
    return all.empty() || std::ranges::count(all, own, &SheetSource::id) > 0 ? own
           : currentIndex() == Sweeps                                        ? figures::occupancyByBlock.id
                                                                             : all[0].id;
}

} // namespace gg
