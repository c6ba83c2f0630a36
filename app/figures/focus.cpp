#include "app/figures/focus.h"

#include "core/analysis/requests.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

namespace gg {
namespace {

/// How well a moment shows the finding; 0 if not at all.
int strengthOf(const Focus& focus, const Finding& finding) {
    const WarpStep& step = focus.step();
    if (step.line != finding.line) return 0;
    if (finding.kind == "divergence") return step.taken != 0 ? 2 : 1;
    if (finding.thread >= 0 && finding.thread / laneCount != focus.warp) return 0;
    if (finding.kind == "divergent-barrier") return step.isBarrier ? 2 : 1;
    if (focus.moment.event < 0) return 1;
    const Event& event = focus.events()[focus.moment.event];
    const Site& site = focus.detail.sites[event.site];
    const bool wantsShared = finding.kind == "bank-conflict" || finding.kind.find("shared") != std::string::npos;
    if ((areaOf(event.first) == SharedArea) != wantsShared) return 1;
    return 1 + costOf(focus.detail.placesOf(event), event.acting, site.bytes, site.kind == Site::Kind::Load).cost;
}

} // namespace

const Moment* Focus::request(const std::function<bool(const Event&)>& suits) const {
    const auto fits = [&](const Moment& other) { return other.event >= 0 && suits(events()[other.event]); };
    const auto after = moments().begin() + (&moment - moments().data()) + 1;
    if (const auto past = std::find_if(std::reverse_iterator(after), moments().rend(), fits); past != moments().rend())
        return &*past;
    const auto coming = std::find_if(after, moments().end(), fits);
    return coming == moments().end() ? nullptr : &*coming;
}

QString Focus::describe(const Event& event) const {
    const Site::Kind kind = detail.sites[event.site].kind;
    const std::string area = detail.nameOf(areaOf(event.first));
    return kind == Site::Kind::Load    ? qi18n("load from {}", area)
           : kind == Site::Kind::Store ? qi18n("store to {}", area)
                                       : qi18n("atomic on {}", area);
}

QString Focus::laneName(const Shape& shape, int lane) const {
    return qi18n("Lane {}, thread {}", lane, indexText(shape.block.indexAt(warp * laneCount + lane), shape.block));
}

std::optional<Focus> focusOf(const Run& run, const ViewState& view) {
    const BlockStory* story = run.story(shownBlock(run, view));
    if (!story) return std::nullopt;
    const int warp = std::min(view.selection.warp, static_cast<int>(story->paths.size()) - 1);
    if (story->moments[warp].empty()) return std::nullopt;
    return Focus{run.launch.detail.value(), *story, warp, story->momentAt(warp, view.playheadNs)};
}

QString whyNoFocus(const Run& run, const ViewState& view) {
    const Launch& launch = run.launch;
    if (!launch.whyNoDetail.empty()) return qt(launch.whyNoDetail);
    if (view.fetchesDetail)
        return qi18n("Running again to record block {}…",
                     indexText(launch.shape.grid.indexAt(shownBlock(run, view)), launch.shape.grid));
    if (!launch.detail) return translated("This run recorded blocks only.");
    std::vector<std::string> held;
    for (const auto& block : launch.detail->blocks)
        held.push_back(indexText(launch.shape.grid.indexAt(block.block), launch.shape.grid));
    return qi18n("This trace holds the lanes of {} {}. Run it again to see another's.",
                 translated("block", "blocks", held.size()), join(held));
}

DrawList noticeFigure(const Theme& theme, QSizeF size, const QString& text) {
    DrawList list;
    const TextStyle style{theme.muted, 12};
    const QStringList lines = style.wrapped(text, size.width() - 30);
    QRectF row(0, size.height() / 2 - 9 * static_cast<double>(lines.size()), size.width(), 18);
    for (const auto& line : lines) {
        list.text(row, line, style, Qt::AlignHCenter);
        row.translate(0, row.height());
    }
    return list;
}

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
    for (view.playheadNs = focus->moments().front().timeNs;
         frames.size() < mostFrames && (frames.empty() || view.playheadNs > frames.back());
         view.playheadNs = nextStop(run, view, stride, 1))
        frames.push_back(view.playheadNs);
    return frames;
}

void seekEvidence(const Run& run, const Finding& finding, ViewState& view) {
    if (finding.kind == "tail")
        view.playheadNs = static_cast<double>(run.schedule.lastStartNs() + 3 * run.schedule.durationNs()) / 4;
    const BlockStory* story = run.story(shownBlock(run, view));
    if (!story || finding.kind == "tail" || finding.kind == "low-occupancy") return;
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
}

} // namespace gg
