// The launch's pictures, with each block's pixels appearing as the block ends.
#include "app/figures/figures.h"
#include "app/figures/focus.h"
#include "app/figures/magnify.h"
#include "app/figures/steps/pixel_threads.h"
#include "app/figures/steps/step_scene.h"
#include "app/figures/text.h"
#include "core/base/text.h"

namespace gg {
namespace {

QColor runningPixel(const Theme& theme) { return mixed(theme.card, theme.series[1], 0.55); }
QColor unwrittenPixel(const Theme& theme) { return mixed(theme.card, theme.bad, 0.25); }

/// Covers the pixels of an output that are not yet written at the playhead. It has no more pixels than a sharp screen
/// could show in the box.
QImage veilAt(const Scene& scene, const PictureSet::Entry& picture, QSizeF room) {
    const QSize whole = picture.after.size();
    QImage image(whole.boundedTo((2 * room).toSize()).expandedTo({1, 1}), QImage::Format_ARGB32_Premultiplied);
    const QRgb waiting = scene.theme.track.rgb();
    const QRgb running = runningPixel(scene.theme).rgb();
    const QRgb unwritten = unwrittenPixel(scene.theme).rgb();
    for (int y = 0; y < image.height(); ++y) {
        const std::int64_t row = std::int64_t{y} * whole.height() / image.height();
        auto* pixels = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < image.width(); ++x) {
            const std::int64_t column = std::int64_t{x} * whole.width() / image.width();
            const std::uint32_t owner = picture.owners[row * whole.width() + column];
            if (owner == steps::none) {
                pixels[x] = unwritten;
                continue;
            }
            const BlockState state = scene.run.schedule.state(owner, scene.view.playheadNs);
            pixels[x] = state == BlockState::Done ? 0 : state == BlockState::Running ? running : waiting;
        }
    }
    return image;
}

/// One picture, and where it is drawn.
struct PlacedPicture {
    steps::Index array;
    const PictureSet::Entry* outlined; ///< The picture whose blocks are drawn over it, or null
    QRectF box;
    QSize size;

    double pitch() const { return box.width() / size.width(); }
    QRectF boxOf(const QRect& pixels) const {
        const QSizeF cell(pitch(), box.height() / size.height());
        return {box.left() + pixels.x() * cell.width(), box.top() + pixels.y() * cell.height(),
                pixels.width() * cell.width(), pixels.height() * cell.height()};
    }
};

class PicturesPainter {
public:
    PicturesPainter(const Scene& scene, const std::vector<steps::Index>& shown)
        : scene_(scene), run_(scene.run), theme_(scene.theme), set_(*scene.run.pictures()), shown_(shown),
          block_(scene.view.selection.block), thread_(shownThread(run_, scene.view)) {
        for (const steps::Index array : shown) {
            if (!block_ || output_ || set_.entries.at(array).owners.empty()) continue;
            output_ = &set_.entries.at(array);
            threads_.emplace(run_, array, *block_);
        }
        if (threads_) pixels_ = threads_->pixelsOf(thread_);
    }

    DrawList draw() && {
        layOut(scene_.size - QSizeF(0, footHeight + (tellsOfThread() ? sumsHeight : 0)));
        for (const PlacedPicture& picture : placed_) drawPicture(picture);
        if (tellsOfThread() && !placed_.empty()) drawSums(placed_.back().box.bottom() + 8);

        std::vector<std::pair<QColor, QString>> keys{{theme_.track, qi18n("waiting")},
                                                     {runningPixel(theme_), qi18n("running")}};
        if (std::ranges::any_of(placed_, [](const PlacedPicture& it) {
                return it.outlined && std::ranges::count(it.outlined->owners, steps::none) > 0;
            }))
            keys.emplace_back(unwrittenPixel(theme_), qi18n("never written"));
        list_.keys({0, scene_.size.height() - footHeight, scene_.size.width(), footHeight}, keys, "", theme_.muted);
        answerPointer();
        return std::move(list_);
    }

private:
    static constexpr double titleHeight = 20, gap = 12, footHeight = 18, sumsHeight = 70;
    static constexpr double clearPixel = 13; ///< From this size on, the rows and columns are numbered.

    bool tellsOfThread() const {
        return threads_ && threads_->isKnown() && scene_.size.width() >= 480 && scene_.size.height() >= 260;
    }
    const std::string& nameOf(steps::Index array) const { return run_.launch.steps.stage->arrays[array].name; }

    void layOut(QSizeF room) {
        const QSizeF first = set_.entries.at(shown_[0]).before.size();
        const auto count = static_cast<int>(shown_.size());
        const int columns = bestColumns(count, room, first.width() / first.height());
        const QSizeF cell((room.width() + gap) / columns - gap,
                          room.height() / ceilDiv(count, columns) - titleHeight - 4);
        constexpr QSizeF rulers(22, 16);
        hasRulers_ =
            !cell.isEmpty() && first.scaled(cell - rulers, Qt::KeepAspectRatio).width() >= clearPixel * first.width();
        const QSizeF margin = hasRulers_ ? rulers : QSizeF(0, 0);
        const double rowHeight =
            std::min(cell.height(), first.scaled(cell - margin, Qt::KeepAspectRatio).height() + margin.height()) +
            titleHeight + 4;
        const double top = std::max(0.0, (room.height() - rowHeight * ceilDiv(count, columns)) / 2);
        for (int k = 0; k < count && !cell.isEmpty(); ++k) {
            const QSize pixels = set_.entries.at(shown_[k]).before.size();
            const QSizeF size =
                QSizeF(pixels).scaled(QSizeF(cell.width(), rowHeight - titleHeight - 4) - margin, Qt::KeepAspectRatio);
            const auto [row, column] = std::div(k, columns);
            const QPointF corner(column * (cell.width() + gap) + (cell.width() + margin.width() - size.width()) / 2,
                                 top + row * rowHeight + titleHeight + margin.height());
            placed_.push_back(
                {shown_[k], set_.outlinesFor(shown_[k]), QRectF(corner.toPoint(), size.toSize()), pixels});
        }
    }

    void drawPicture(const PlacedPicture& placed) {
        const PictureSet::Entry& picture = set_.entries.at(placed.array);
        const QRectF& box = placed.box;
        const QRectF title(box.left(), box.top() - titleHeight - (hasRulers_ ? 16 : 0), box.width(), titleHeight);
        list_.text(title, qt(nameOf(placed.array)), {theme_.ink, hasRulers_ ? 14 : 12, true, true});
        list_.text(title, QString("%1 × %2").arg(placed.size.width()).arg(placed.size.height()), {theme_.muted, 11},
                   Qt::AlignRight);

        // The pixels are apart from their veil, so that a page with many moments keeps them only once.
        const QImage& pixels = picture.owners.empty() ? picture.before : picture.after;
        list_.add(Picture{box, pixels.width() > 2 * box.width() ? pixels.scaled((2 * box.size()).toSize()) : pixels});
        if (!picture.owners.empty()) list_.add(Picture{box, veilAt(scene_, picture, box.size())});
        const bool isClear = hasRulers_ && placed.pitch() >= clearPixel - 0.5;
        // A thread's pixel is marked in the pictures of the same size too.
        const bool marksThread = placed.outlined && placed.outlined == output_ && tellsOfThread();
        if (isClear) drawRulers(placed, marksThread && pixels_.size() == 1 ? pixels_[0] : QPoint(-1, -1));
        if (!placed.outlined) return;
        if (!drawBlocks(placed)) drawBorders(list_, *placed.outlined, picture.before.rect(), box);
        for (const QPoint& pixel : marksThread&& pixels_.size() <= 64 ? pixels_ : std::vector<QPoint>()) {
            const QRectF ring = placed.boxOf({pixel, QSize(1, 1)});
            if (isClear) list_.frame(ring.adjusted(2, 2, -2, -2), theme_.card, 2, 1);
            list_.frame(ring, theme_.selection, isClear ? 3 : 2, 2);
        }
    }

    /// Numbers the rows and columns, parts the pixels, and leads from the marked pixel's numbers to it.
    void drawRulers(const PlacedPicture& placed, QPoint marked) {
        const QRectF& box = placed.box;
        const int type = placed.pitch() >= 18 ? 11 : 9;
        const auto number = [&](const QRectF& place, int value, bool isMarked) {
            if (isMarked) list_.fill(place, theme_.selection, 4);
            list_.text(place.adjusted(-4, 0, 4, 0), QString::number(value),
                       {isMarked ? inkOn(theme_.selection) : theme_.muted, type, isMarked}, Qt::AlignHCenter);
        };
        QPainterPath lines;
        for (int x = 0; x < placed.size.width(); ++x) {
            const QRectF column = placed.boxOf({x, 0, 1, placed.size.height()});
            number({column.left(), box.top() - 17, column.width(), 15}, x, x == marked.x());
            lines.addPolygon(QPolygonF({column.topLeft(), column.bottomLeft()}));
        }
        const std::int64_t channels = run_.launch.steps.stage->arrays[placed.array].shape[2];
        for (int y = 0; y < placed.size.height(); ++y) {
            const QRectF row = placed.boxOf({0, y, placed.size.width(), 1});
            number({box.left() - 22, row.center().y() - 7.5, 19, 15}, y, y == marked.y());
            lines.addPolygon(QPolygonF({row.topLeft(), row.topRight()}));
            for (int x = 0; x < placed.size.width(); ++x)
                list_.place(Subject::element(nameOf(placed.array), (y * placed.size.width() + x) * channels),
                            placed.boxOf({x, y, 1, 1}));
        }
        QColor hairline = theme_.card;
        hairline.setAlphaF(0.45F);
        list_.add(Outline{lines, QPen(hairline, 0.8), Qt::NoBrush});
        if (marked.x() < 0) return;
        const QRectF pixel = placed.boxOf({marked, QSize(1, 1)});
        QPainterPath leads;
        leads.addPolygon(QList<QPointF>{{pixel.center().x(), box.top()}, {pixel.center().x(), pixel.top()}});
        leads.addPolygon(QList<QPointF>{{box.left(), pixel.center().y()}, {pixel.left(), pixel.center().y()}});
        list_.add(Outline{leads, QPen(theme_.selection, 1.6, Qt::DotLine), Qt::NoBrush});
    }

    /// Frames the selected block's patch. If all patches are large rectangles, it parts and names them, and returns
    /// true.
    bool drawBlocks(const PlacedPicture& placed) {
        const auto& patches = placed.outlined->patches;
        const Dim3& grid = run_.launch.shape.grid;
        const auto labelOf = [&](BlockId block) { return qt(indexText(grid.indexAt(block), grid)); };
        constexpr std::size_t mostNamed = 64;
        const TextStyle style{theme_.ink, 12, true};
        const QRectF first = patches.empty() ? QRectF() : placed.boxOf(patches.begin()->second);
        const bool namesAll = placed.outlined->isTiled && !patches.empty() && patches.size() <= mostNamed &&
                              first.height() >= 36 &&
                              first.width() >= style.widthOf(labelOf(patches.rbegin()->first)) + 14;
        if (namesAll)
            for (const auto& [block, patch] : patches) list_.frame(placed.boxOf(patch), theme_.card, 3, 0);
        for (const auto& [block, patch] : patches) {
            const bool isSelected = block == block_;
            if (!namesAll && !isSelected) continue;
            const QRectF box = placed.boxOf(patch);
            if (isSelected && placed.outlined->isTiled) list_.frame(box, theme_.selection, 2, 2);
            list_.places.emplace(list_.places.begin(), Subject::block(block), box); // Its pixels lie over it.
            QRectF tag(box.topLeft() + QPointF(4, 4), QSizeF(style.widthOf(labelOf(block)) + 6, 17));
            if (!namesAll || !box.contains(tag)) continue;
            // The name gives way to the marked pixel.
            if (isSelected && !pixels_.empty() && placed.boxOf({pixels_[0], QSize(1, 1)}).intersects(tag))
                tag.moveBottom(box.bottom() - 4);
            list_.cover(tag, isSelected ? theme_.selection : theme_.card, 4);
            list_.text(tag, labelOf(block), {isSelected ? inkOn(theme_.selection) : theme_.ink, style.size, true},
                       Qt::AlignHCenter);
        }
        return namesAll;
    }

    /// The sums are shown only if they give the very pixels that the block wrote.
    void drawSums(double top) {
        const Shape& shape = run_.launch.shape;
        const QString who = qt(threadText(shape, thread_, *block_));
        QRectF row(0, top, scene_.size.width(), 20);
        list_.text(row,
                   pixels_.size() == 1 ? qi18n("{} writes column {} of row {}", who, pixels_[0].x(), pixels_[0].y())
                   : pixels_.empty()   ? qi18n("{} writes no pixel", who)
                                       : qi18n("{} writes {}", who, counted(std::ssize(pixels_), "pixel")),
                   {theme_.ink, 13, true}, Qt::AlignHCenter);
        const auto across = threads_->columnAxis();
        if (!across) return;
        const QStringList names{translated("column"), translated("row")};
        std::array<QString, 2> rules, sums;
        for (const int k : {0, 1}) {
            const int axis = k == 0 ? *across : 1 - *across;
            rules[k] = names[k].rightJustified(std::max(names[0].size(), names[1].size())) +
                       QString(" = blockIdx.%1 * blockDim.%1 + threadIdx.%1 = ").arg(axis == 0 ? 'x' : 'y');
            sums[k] = qt(fmt::format("{} × {} + {} = {}", shape.grid.indexAt(*block_)[axis], shape.block[axis],
                                     shape.block.indexAt(thread_)[axis], threads_->placeAlong(axis, thread_)));
        }
        const auto length = static_cast<double>(rules[0].size() + std::max(sums[0].size(), sums[1].size()));
        const int type = std::min(15, static_cast<int>(row.width() / length / characterWidth(1)));
        row.setLeft((row.width() - length * characterWidth(type)) / 2);
        for (const int k : {0, 1}) {
            row.translate(0, row.height());
            list_.text(row, rules[k], {theme_.ink, type, false, true});
            list_.text(row.adjusted(characterWidth(type) * static_cast<double>(rules[k].size()), 0, 8, 0), sums[k],
                       {theme_.selection, type, true, true});
        }
    }

    void answerPointer() {
        list_.pick = [&run = run_, placed = placed_, threads = threads_, output = output_,
                      selected = block_](QPointF point) {
            for (const auto& [array, picture, box, size] : placed) {
                const QPoint pixel(qFloor((point.x() - box.x()) / box.width() * size.width()),
                                   qFloor((point.y() - box.y()) / box.height() * size.height()));
                if (!picture || !QRect({}, size).contains(pixel)) continue;
                const auto owner = picture->owners[std::size_t{1} * pixel.y() * size.width() + pixel.x()];
                if (owner == steps::none) continue;
                Hit hit = blockHit(run, owner);
                // Within the selected block, a click selects the pixel's thread.
                if (const auto thread =
                        owner == selected && picture == output ? threads->threadAt(pixel) : std::nullopt)
                    hit.act = [number = *thread](ViewState& view) { view.selection.pickThread(number); };
                return hit;
            }
            return Hit();
        };
    }

    const Scene& scene_;
    const Run& run_;
    const Theme& theme_;
    const PictureSet& set_;
    const std::vector<steps::Index>& shown_;
    std::optional<BlockId> block_;
    int thread_;
    const PictureSet::Entry* output_ = nullptr; ///< The first picture that the launch writes, once a block is selected
    std::optional<PixelThreads> threads_;
    std::vector<QPoint> pixels_; ///< The selected thread's
    std::vector<PlacedPicture> placed_;
    bool hasRulers_ = false;
    DrawList list_;
};

} // namespace

DrawList picturesFigure(const Scene& scene) {
    const PictureSet* set = scene.run.pictures();
    if (!set) return noticeFigure(scene, qi18n("The simulator has not worked out the pixels yet."));
    std::vector<steps::Index> shown;
    for (const auto& [array, picture] : set->entries)
        if (!picture.before.isNull()) shown.push_back(array);
    if (shown.empty()) return noticeFigure(scene, qi18n("No buffer of this launch is a picture."));
    return drawMagnified(scene, {660, 350}, [&](const Scene& it) { return PicturesPainter(it, shown).draw(); });
}

} // namespace gg
