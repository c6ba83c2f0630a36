#include "app/figures/focus.h"

#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/detail/requests.h"

namespace gg {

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
    if (detail.sites[event.site].via == Site::Via::Texture) return qi18n("fetch from {}", area);
    if (kind == Site::Kind::Load) return qi18n("load from {}", area);
    return kind == Site::Kind::Store ? qi18n("store to {}", area) : qi18n("atomic on {}", area);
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
    QStringList lines;
    for (const QString& paragraph : text.split('\n')) lines << style.wrapped(paragraph, size.width() - 30);
    QRectF row(0, size.height() / 2 - 9 * static_cast<double>(lines.size()), size.width(), 18);
    for (const auto& line : lines) {
        list.text(row, line, style, Qt::AlignHCenter);
        row.translate(0, row.height());
    }
    return list;
}

} // namespace gg
