// One request's lanes, joined to the sectors and lines that they touch.
#include "app/figures/figures.h"
#include "app/figures/magnify.h"
#include "app/figures/request_diagram.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/detail/requests.h"

namespace gg {
namespace {

class CoalescingPainter : RequestDiagram {
public:
    CoalescingPainter(const Scene& scene, const Focus& focus, const Moment& request)
        : RequestDiagram(scene, focus, request), use_(linesOf(places_, event_.acting, site_.bytes)),
          lines_(use_.lines.begin(), use_.lines.begin() + use_.count) {
        std::ranges::sort(lines_);
        // Lines that are not neighbours in memory stand further apart.
        double end = 0;
        for (std::size_t k = 0; k < lines_.size(); ++k) {
            starts_.push_back(k == 0 ? 0 : end + (lines_[k] == lines_[k - 1] + 1 ? 0.03 : 0.14));
            end = starts_.back() + 1;
        }
        lineWidth_ = (width_ - 2) / end;
    }

    DrawList draw() && {
        drawHeading();
        drawLanes([&](int) { return theme_.series[0]; }, [&](int lane) { return placeText(places_[lane]); });
        for (std::size_t k = 0; k < lines_.size(); ++k) drawLine(k);
        forEachLane(event_.acting, [&](int lane) {
            const QRectF box = bytesBox(places_[lane], site_.bytes);
            list_.fill(box.adjusted(0, 0, box.width() > 5 ? -1 : 0, 0), theme_.series[0]);
            join(lane, {box.center().x(), box.top() - 2}, mixed(theme_.series[0], theme_.card, 0.4), 1.1);
        });
        drawSummary();
        return std::move(list_);
    }

private:
    QColor wasted() const { return mixed(theme_.series[1], theme_.card, 0.35); }

    QRectF bytesBox(Bits place, int bytes) const {
        const double start = starts_[std::ranges::lower_bound(lines_, place / lineBytes) - lines_.begin()];
        const double tall = std::round(std::clamp(height_ * 0.12, 18.0, 44.0));
        return {1 + lineWidth_ * (start + static_cast<double>(place % lineBytes) / lineBytes), height_ - 74 - tall,
                std::max(1.0, lineWidth_ * bytes / lineBytes), tall};
    }

    /// "a[1024]", or a byte's number where there are no elements
    QString placeText(Bits place) const {
        const std::size_t buffer = areaOf(place) - FirstBufferArea;
        if (buffer >= focus_.detail.buffers.size()) return qi18n("address …{:04x}", offsetOf(place) % 0x10000);
        const BufferMap& map = focus_.detail.buffers[buffer];
        return qt(fmt::format("{}[{}]", map.name, offsetOf(place) / sizeOf(map.element)));
    }

    void drawLine(std::size_t k) {
        const Bits first = lines_[k] * lineBytes;
        const unsigned sectors =
            use_.sectorsOf(static_cast<int>(std::ranges::find(use_.lines, lines_[k]) - use_.lines.begin()));
        const QRectF line = bytesBox(first, lineBytes);
        for (int sector = 0; sector < lineBytes / sectorBytes; ++sector) {
            const QRectF box = bytesBox(first + sector * sectorBytes, sectorBytes);
            list_.fill(box, hasLane(sectors, sector) ? wasted() : theme_.track);
            // A bracket under each sector that is moved
            if (hasLane(sectors, sector))
                list_.fill({box.left() + (box.width() > 8 ? 1 : 0), box.bottom() + 3,
                            box.width() - (box.width() > 8 ? 2 : 0), 3},
                           theme_.ink);
            list_.target(box,
                         {.tip = qi18n("The 32-byte sector from {}: {}", placeText(first + sector * sectorBytes),
                                       hasLane(sectors, sector) ? translated("moved") : translated("not touched"))});
        }
        if (lineWidth_ > 24) list_.frame(line.adjusted(-1, -1, 1, 1), theme_.muted, 1, 2);
        const TextStyle style{theme_.muted, 10};
        const QString label = placeText(first);
        if (line.left() < labelsEnd_ || line.left() + style.widthOf(label) > width_) return;
        list_.text({line.left(), line.bottom() + 7, style.widthOf(label) + 2, 13}, label, style);
        labelsEnd_ = line.left() + style.widthOf(label) + 12;
    }

    void drawSummary() {
        const int moved = use_.sectors() * sectorBytes;
        const int used = costOf(places_, event_.acting, site_.bytes, true).need;
        const QRectF row(0, height_ - 51, width_, 18);
        list_.text(row, qi18n("{} in {}", counted(use_.sectors(), "sector"), counted(use_.count, "line")),
                   {theme_.ink, 12, true});
        list_.text(row, qi18n("{} of {} bytes used", grouped(used), grouped(moved)), {theme_.ink, 12}, Qt::AlignRight);
        const QRectF bar(0, row.bottom() + 2, width_, 8);
        list_.fill(bar, wasted(), 4);
        list_.fill({bar.topLeft(), QSizeF(width_ * ratioOf(used, moved), bar.height())}, theme_.series[0], 4);
        list_.keys({0, height_ - 18, width_, 18},
                   {{theme_.series[0], translated("used")},
                    {wasted(), translated("moved, unused")},
                    {theme_.track, translated("not moved")}},
                   translated("a sector is 32 B, a line 128 B"), theme_.muted);
    }

    LineUse use_;
    std::vector<Bits> lines_;
    std::vector<double> starts_; ///< In widths of a line
    double lineWidth_ = 0, labelsEnd_ = 0;
};

} // namespace

DrawList coalescingFigure(const Scene& scene) {
    const auto focus = focusOf(scene.run, scene.view);
    if (!focus) return noticeFigure(scene, whyNoFocus(scene.run, scene.view));
    const Moment* request = focus->request([](const Event& event) { return areaOf(event.first) >= OtherGlobalArea; });
    if (!request) return noticeFigure(scene, translated("This warp makes no request to global memory."));
    if (const Event& event = focus->events()[request->event]; !focus->detail.hasAddresses(areaOf(event.first)))
        return noticeFigure(scene, qi18n("Line {}: {}. That is a CUDA array, whose texels lie in an order of the GPU's "
                                         "own, so its sectors are not known. The Data view marks the texels.",
                                         focus->detail.sites[event.site].line, focus->describe(event)));
    return drawMagnified(scene, RequestDiagram::clearSize,
                         [&](const Scene& it) { return CoalescingPainter(it, *focus, *request).draw(); });
}

} // namespace gg
