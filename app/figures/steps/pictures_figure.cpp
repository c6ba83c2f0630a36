// The launch's pictures, with each block's pixels appearing as the block ends.
#include "app/figures/figures.h"
#include "app/figures/focus.h"
#include "app/figures/text.h"

namespace gg {
namespace {

QColor runningPixel(const Theme& theme) { return mixed(theme.card, theme.series[1], 0.55); }
QColor unwrittenPixel(const Theme& theme) { return mixed(theme.card, theme.bad, 0.25); }

/// An output at the playhead, with no more pixels than a sharp screen could show in the box.
QImage outputAt(const Scene& scene, const PictureSet::Entry& picture, QSizeF room) {
    const QSize whole = picture.after.size();
    QImage image(whole.boundedTo((2 * room).toSize()).expandedTo({1, 1}), QImage::Format_RGB32);
    const QRgb waiting = scene.theme.track.rgb();
    const QRgb running = runningPixel(scene.theme).rgb();
    const QRgb unwritten = unwrittenPixel(scene.theme).rgb();
    for (int y = 0; y < image.height(); ++y) {
        const std::int64_t row = std::int64_t{y} * whole.height() / image.height();
        auto* pixels = reinterpret_cast<QRgb*>(image.scanLine(y));
        const auto* after = reinterpret_cast<const QRgb*>(picture.after.constScanLine(static_cast<int>(row)));
        for (int x = 0; x < image.width(); ++x) {
            const std::int64_t column = std::int64_t{x} * whole.width() / image.width();
            const std::uint32_t owner = picture.owners[row * whole.width() + column];
            if (owner == steps::none) {
                pixels[x] = unwritten;
                continue;
            }
            const BlockState state = scene.run.schedule.state(owner, scene.view.playheadNs);
            pixels[x] = state == BlockState::Done ? after[column] : state == BlockState::Running ? running : waiting;
        }
    }
    return image;
}

} // namespace

DrawList picturesFigure(const Scene& scene) {
    const PictureSet* set = scene.run.pictures();
    if (!set) return noticeFigure(scene, qi18n("The simulator has not worked out the pixels yet."));
    std::vector<steps::Index> shown;
    for (const auto& [array, picture] : set->entries)
        if (!picture.before.isNull()) shown.push_back(array);
    if (shown.empty()) return noticeFigure(scene, qi18n("No buffer of this launch is a picture."));

    constexpr double titleHeight = 20, gap = 10, footHeight = 18;
    const QSizeF room = scene.size - QSizeF(0, footHeight);
    const QSizeF first = set->entries.at(shown[0]).before.size();
    const auto count = static_cast<int>(shown.size());
    const int columns = bestColumns(count, room, first.width() / first.height());
    const QSizeF cell((room.width() + gap) / columns - gap, room.height() / ceilDiv(count, columns) - titleHeight - 4);

    DrawList list;
    std::vector<std::pair<QRectF, const PictureSet::Entry*>> boxes;
    for (int k = 0; k < count && !cell.isEmpty(); ++k) {
        const PictureSet::Entry& picture = set->entries.at(shown[k]);
        const QSizeF size = QSizeF(picture.before.size()).scaled(cell, Qt::KeepAspectRatio);
        const auto [row, column] = std::div(k, columns);
        const QRectF box(QPointF(column * (cell.width() + gap) + (cell.width() - size.width()) / 2,
                                 row * (size.height() + titleHeight + 4) + titleHeight)
                             .toPoint(),
                         size.toSize());
        const QRectF title(box.left(), box.top() - titleHeight, box.width(), titleHeight);
        list.text(title, qt(scene.run.launch.steps.stage->arrays[shown[k]].name), {scene.theme.ink, 12, true, true});
        list.text(title, QString("%1 × %2").arg(picture.before.width()).arg(picture.before.height()),
                  {scene.theme.muted, 11}, Qt::AlignRight);

        const bool isLarger = picture.before.width() > 2 * box.width();
        const QImage input = isLarger ? picture.before.scaled((2 * size).toSize()) : picture.before;
        list.add(Picture{box, picture.owners.empty() ? input : outputAt(scene, picture, size)});
        if (const auto* outlined = set->outlinesFor(shown[k])) {
            drawBorders(list, *outlined, picture.before.rect(), box);
            boxes.emplace_back(box, outlined);
        }
    }

    const Theme& theme = scene.theme;
    std::vector<std::pair<QColor, QString>> keys{{theme.track, qi18n("waiting")},
                                                 {runningPixel(theme), qi18n("running")}};
    if (std::ranges::any_of(boxes,
                            [](const auto& it) { return std::ranges::count(it.second->owners, steps::none) > 0; }))
        keys.emplace_back(unwrittenPixel(theme), qi18n("never written"));
    list.keys({0, room.height(), room.width(), footHeight}, keys, "", theme.muted);
    list.pick = [&run = scene.run, boxes](QPointF point) {
        for (const auto& [box, picture] : boxes) {
            const QPointF share((point.x() - box.x()) / box.width(), (point.y() - box.y()) / box.height());
            if (share.x() < 0 || share.x() >= 1 || share.y() < 0 || share.y() >= 1) continue;
            const std::int64_t width = picture->after.width();
            const auto owner = picture->owners[static_cast<std::int64_t>(share.y() * picture->after.height()) * width +
                                               static_cast<std::int64_t>(share.x() * static_cast<double>(width))];
            if (owner != steps::none) return blockHit(run, owner);
        }
        return Hit();
    };
    return list;
}

} // namespace gg
