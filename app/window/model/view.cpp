#include "app/window/model/view.h"

#include "app/figures/stops.h"
#include "core/base/numbers.h"

namespace gg {
namespace {

double timeWithin(const BlockRecord& block, double share) {
    return static_cast<double>(block.startNs) + share * static_cast<double>(block.durationNs());
}

} // namespace

View::View(const Document& document) : document_(document) {
    connect(&document, &Document::replaced, this, &View::followReplacement);
    connect(&document, &Document::annotated, this, &View::changed);
}

void View::followReplacement(Document::Keeps keeps) {
    startsAfresh_ = true;
    sought_.reset();
    if (keeps == Document::Keeps::Program)
        programView_.picked.reset();
    else
        programView_ = {};
    if (!run()) state_ = {.colouring = state_.colouring};
    emit programViewChanged();
    emit selectionChanged();
    emit changed();
}

void View::change(const std::function<void(ViewState&)>& change) {
    const Selection before = state_.selection;
    change(state_);
    if (run()) state_.playheadNs = std::clamp(state_.playheadNs, 0.0, lengthNs());
    if (run() && needs_.showsLanes && state_.selection.block != before.block) keepPlayheadInBlock();
    if (state_.selection != before) emit selectionChanged();
    emit changed();
}

void View::select(const Selection& selection) {
    change([&](ViewState& state) { state.selection = selection; });
}

void View::resetZoom() {
    state_ = {.playheadNs = state_.playheadNs,
              .selection = state_.selection,
              .colouring = state_.colouring,
              .step = state_.step,
              .fetchesDetail = state_.fetchesDetail};
    state_.step.cameras = {};
    emit zoomReset();
    emit changed();
}

void View::showAllSms(bool all) {
    state_.timeline.rows = all ? std::numeric_limits<int>::max() : 0;
    emit zoomReset();
    emit changed();
}

void View::seek(const Finding& finding) {
    change([&](ViewState& state) {
        if (finding.block >= 0 && finding.block < run()->schedule.blockCount())
            state.selection = selectionOf(*run(), finding.block);
        seekEvidence(*run(), finding, state);
    });
    if (!run()->story(shownBlock(*run(), state_))) sought_ = finding;
}

void View::showEvidence(const Finding& finding) {
    emit evidenceWanted(finding);
    seek(finding);
}

void View::setNeeds(const PageNeeds& needs) {
    const bool compared = std::exchange(needs_, needs).compares;
    emit pageTurned();
    if (!run() || (!needs.showsLanes && needs.compares == compared)) return;
    state_.playheadNs = std::min(state_.playheadNs, lengthNs());
    if (needs.showsLanes) keepPlayheadInBlock();
    emit changed();
    emit needsChanged();
}

void View::pin(std::shared_ptr<const Run> run) {
    pinned_ = std::move(run);
    emit changed();
}

void View::lookAtProgram(const ProgramView& view) {
    programView_ = view;
    emit programViewChanged();
}

void View::setTheme(const Theme& theme) {
    theme_ = &theme;
    emit themeChanged();
    emit changed();
}

BlockId View::blockToShow(const Dim3& grid) const {
    // A block's index means the same only in the same grid.
    const bool keepsBlock = !startsAfresh_ && run() && run()->launch.shape.grid == grid;
    return keepsBlock ? shownBlock(*run(), state_) : firstShownBlock(grid);
}

Portrayed View::portrayedBy(const FigureKind& kind) const {
    const Results& results = document_.results();
    if (!results.estimate || !kind.drawsBlocksAlone()) return {results.run, state_};
    return {results.estimate, carriedOver(run(), *results.estimate), true};
}

void View::followRun(const Run* before, bool fetchesDetail) {
    state_ = carriedOver(before, *run());
    startsAfresh_ = false;
    // This must wait until now, because the selection may have been of another grid.
    if (needs_.showsLanes) keepPlayheadInBlock();
    state_.fetchesDetail = fetchesDetail;
    sought_.reset();
    emit selectionChanged();
    emit changed();
    emit runShown();
}

void View::followEstimate() {
    emit estimateChanged();
    emit runShown();
}

ViewState View::carriedOver(const Run* before, const Run& now) const {
    const Shape& shape = now.launch.shape;
    const bool afresh = startsAfresh_ || !before;
    const bool keepsBlock = !afresh && before->launch.shape.grid == shape.grid;
    const BlockId block = keepsBlock ? shownBlock(*before, state_) : firstShownBlock(shape.grid);
    const BlockRecord& record = now.launch.blocks[block];
    ViewState state = state_;
    if (afresh)
        state = {.playheadNs = timeWithin(record, 0.5), .colouring = state_.colouring, .step = state_.step};
    else
        state.playheadNs = std::min(playheadAfter(*before, now, block), static_cast<double>(lengthWith(now)));

    Selection& selection = state.selection;
    if (afresh || selection.block) selection = {block, record.sm, selection.warp, selection.lane};
    if (selection.sm && std::ranges::count(now.shown.sms, *selection.sm) == 0) selection = {};
    selection.warp = std::min(selection.warp, static_cast<int>(shape.warpsPerBlock()) - 1);
    selection.element.reset();
    return state;
}

/// The playhead keeps its place within the shown block if it was there. If not, it keeps its place within the launch.
double View::playheadAfter(const Run& before, const Run& now, BlockId shown) const {
    const double playheadNs = state_.playheadNs;
    const BlockId block = shownBlock(before, state_);
    const bool followsBlock = needs_.showsLanes || state_.selection.block;
    if (!followsBlock || before.schedule.state(block, playheadNs) != BlockState::Running)
        return playheadNs * ratioOf(lengthWith(now), lengthWith(before));
    const BlockRecord& then = before.launch.blocks[block];
    return timeWithin(now.launch.blocks[shown],
                      (playheadNs - static_cast<double>(then.startNs)) / static_cast<double>(then.durationNs()));
}

void View::followDetail() {
    if (sought_ && run()->story(shownBlock(*run(), state_))) seekEvidence(*run(), *std::exchange(sought_, {}), state_);
    emit changed();
    emit selectionChanged();
}

std::int64_t View::lengthWith(const Run& run) const {
    return std::max(run.schedule.durationNs(), needs_.compares && pinned_ ? pinned_->schedule.durationNs() : 0);
}

void View::keepPlayheadInBlock() {
    const BlockId block = shownBlock(*run(), state_);
    if (run()->schedule.state(block, state_.playheadNs) != BlockState::Running)
        state_.playheadNs = static_cast<double>(run()->launch.blocks[block].startNs);
}

} // namespace gg
