#include "app/figures/stops.h"

#include "app/figures/focus.h"
#include "core/base/numbers.h"
#include "core/detail/requests.h"

namespace gg {
namespace {

/// How well a moment shows the finding; 0 if not at all.
int strengthOf(const Focus& focus, const Finding& finding) {
    const WarpStep& step = focus.step();
    if (finding.line > 0 && step.line != finding.line) return 0;
    if (finding.kind == FindingKind::Divergence) return step.taken != 0 ? 2 : 1;
    if (finding.thread >= 0 && finding.thread / laneCount != focus.warp) return 0;
    if (finding.kind == FindingKind::DivergentBarrier) return step.isBarrier ? 2 : 1;
    if (focus.moment.event < 0) return 1;
    const Event& event = focus.events()[focus.moment.event];
    const Site& site = focus.detail.sites[event.site];
    const bool wantsShared = finding.kind == FindingKind::BankConflict || finding.kind == FindingKind::SharedRace ||
                             finding.kind == FindingKind::UninitializedShared;
    if ((areaOf(event.first) == SharedArea) != wantsShared) return 1;
    return 1 + costOf(focus.detail.placesOf(event), event.acting, site.bytes, site.kind == Site::Kind::Load).cost;
}

} // namespace

double nextStop(const Run& run, const ViewState& view, Stride stride, int direction) {
    const auto focus = stride == Stride::Blocks ? std::nullopt : focusOf(run, view);
    if (!focus)
        return direction > 0 ? run.schedule.nextEvent(view.playheadNs) : run.schedule.previousEvent(view.playheadNs);
    const auto& moments = focus->moments();
    for (auto at = &focus->moment - moments.data() + direction; at >= 0 && at < std::ssize(moments); at += direction) {
        const bool startsStep = at == 0 || moments[at - 1].step != moments[at].step;
        if (stride == Stride::Requests ? moments[at].event >= 0 : startsStep && moments[at].step != focus->moment.step)
            return moments[at].timeNs;
    }
    return view.playheadNs;
}

std::vector<double> framesOf(const Run& run, ViewState view, Stride stride) {
    constexpr std::size_t mostFrames = 61;
    std::vector<double> frames;
    const auto focus = stride == Stride::Blocks ? std::nullopt : focusOf(run, view);
    if (!focus) {
        for (std::size_t k = 0; k < mostFrames; ++k)
            frames.push_back(ratioOf(k * run.schedule.durationNs(), mostFrames - 1));
        return frames;
    }
    for (view.playheadNs = focus->moments().front().timeNs; frames.empty() || view.playheadNs > frames.back();
         view.playheadNs = nextStop(run, view, stride, 1))
        frames.push_back(view.playheadNs);
    if (frames.size() <= mostFrames) return frames;
    for (std::size_t k = 0; k < mostFrames; ++k) frames[k] = frames[k * (frames.size() - 1) / (mostFrames - 1)];
    frames.resize(mostFrames);
    return frames;
}

void seekEvidence(const Run& run, const Finding& finding, ViewState& view) {
    if (finding.kind == FindingKind::Tail)
        view.playheadNs = static_cast<double>(run.schedule.lastStartNs() + 3 * run.schedule.durationNs()) / 4;
    const BlockStory* story = run.story(shownBlock(run, view));
    if (!story || finding.kind == FindingKind::Tail || finding.kind == FindingKind::LowOccupancy) return;
    int best = 0;
    for (int warp = 0; warp < std::ssize(story->moments); ++warp) {
        for (const Moment& moment : story->moments[warp]) {
            const int strength =
                moment.wavefront > 0 ? 0 : strengthOf({run.launch.detail.value(), *story, warp, moment}, finding);
            if (strength <= best) continue;
            best = strength;
            view.selection.warp = warp;
            view.playheadNs = moment.timeNs;
        }
    }
    if (finding.thread >= 0) view.selection.lane = finding.thread % laneCount;
    view.sourceScroll = 0;
    view.machine = {finding.line};
}

} // namespace gg
