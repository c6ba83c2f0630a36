#include "app/figures/program_figure.h"

#include "core/base/text.h"

#include <cmath>

namespace gg {
namespace {

constexpr double rowNameWidth = 104, axisHeight = 20, legendHeight = 22;

} // namespace

void ProgramView::frame(std::int64_t startNs, std::int64_t endNs) {
    const double margin = 0.03 * static_cast<double>(endNs - startNs) + 50;
    fromNs = static_cast<double>(startNs) - margin;
    toNs = static_cast<double>(endNs) + margin;
}

namespace {

/// Of a script only the launches are known, and an empty row for its copies would say that there were none.
bool isOfScript(const ProgramTimeline& timeline) { return timeline.trace.program.value().isScript; }

} // namespace

ProgramFigure::ProgramFigure(const ProgramTimeline& timeline, const ProgramView& view, const Theme& theme, QSizeF size)
    : timeline_(timeline), view_(view), theme_(theme),
      plot_(rowNameWidth, axisHeight, std::max(size.width() - rowNameWidth, 1.0),
            std::max(size.height() - axisHeight - legendHeight, 1.0)),
      nsPerPixel_((view.toNs - view.fromNs) / plot_.width()) {
    const double gap = std::min(10.0, plot_.height() / 40);
    const double pitch =
        std::clamp(std::floor(0.6 * plot_.height() / static_cast<double>(3 + timeline.streams.size())), 3.0, 30.0);
    double y = plot_.top();
    for (const auto group : {std::span(&timeline.host, 1), std::span(timeline.links), std::span(timeline.streams)}) {
        if (isOfScript(timeline) && group.data() != timeline.streams.data()) continue;
        for (const auto& row : group)
            bands_.push_back({&row, {plot_.left(), std::exchange(y, y + pitch), plot_.width(), pitch - 2}});
        y += gap;
    }
    smBox_ = QRectF(plot_.left(), y, plot_.width(), std::max(plot_.bottom() - y, 1.0)).toRect();
}

/// A span's box is at least wide enough to be seen, and is cut to the plot.
QRectF ProgramFigure::boxOf(const Span& span, const QRectF& band) const {
    const double left = xOf(span.startNs);
    const double right = std::max(xOf(span.endNs), left + 1.5);
    if (right <= band.left() || left >= band.right()) return {};
    return {QPointF(std::max(left, band.left()), band.top()), QPointF(std::min(right, band.right()), band.bottom())};
}

QColor ProgramFigure::colourOf(std::size_t operation) const {
    const auto* copy = std::get_if<Copy>(&timeline_.trace.operations[operation].work);
    if (copy && timeline_.streams.size() == 1) return mixed(theme_.muted, theme_.card, 0.5);
    const auto number = static_cast<std::size_t>(timeline_.colours[operation]);
    const QColor own = mixed(theme_.series[number % 4], theme_.ink, number / 4 % 2 == 0 ? 0 : 0.4);
    return copy ? mixed(own, theme_.card, 0.55) : own;
}

QString ProgramFigure::labelOf(std::size_t operation) const {
    const auto& work = timeline_.trace.operations[operation].work;
    const auto* copy = std::get_if<Copy>(&work);
    return qt(copy ? fmt::format("{} {}, {}", nameOf(copy->direction), bytesText(copy->bytes), copy->buffer)
                   : std::get<Launch>(work).kernel);
}

void ProgramFigure::drawAxis(DrawList& list) const {
    const std::int64_t step = roundStep(110 * nsPerPixel_);
    const auto [unit, name] = step >= 100'000 ? std::pair{1e6, " ms"} : std::pair{1e3, " µs"};
    const auto zero = static_cast<double>(timeline_.startNs);
    for (auto tick = std::llround(std::ceil((view_.fromNs - zero) / static_cast<double>(step))) * step;
         xOf(timeline_.startNs + tick) < plot_.right(); tick += step) {
        const double x = std::round(xOf(timeline_.startNs + tick));
        list.fill({x, plot_.top() - 4, 1, plot_.height() + 4}, mixed(theme_.border, theme_.card, 0.3));
        if (x + 40 < plot_.right())
            list.text({x - 50, 0, 100, 15}, QString::number(static_cast<double>(tick) / unit, 'g', 12) + name,
                      {theme_.muted, 11}, Qt::AlignHCenter);
    }
}

void ProgramFigure::drawBand(DrawList& list, const Band& band) const {
    const bool isHost = band.row == &timeline_.host;
    if (band.box.height() >= 10)
        list.text({0, band.box.top(), rowNameWidth - 8, band.box.height()}, qt(band.row->name), {theme_.ink, 11},
                  Qt::AlignRight);
    double covered = 0;
    for (const Span& span : band.row->spans) {
        QRectF box = boxOf(span, band.box);
        const bool isPicked = !isHost && view_.picked && timeline_.launches[*view_.picked] == span.item;
        const bool hasFailed = isHost ? !timeline_.trace.program->calls[span.item].error.empty()
                                      : timeline_.launchAt(span.item) &&
                                            std::get<Launch>(timeline_.trace.operations[span.item].work).fault();
        if (box.isEmpty() || (box.right() < covered + 1 && box.width() < 2 && !isPicked && !hasFailed)) continue;
        covered = box.right();
        if (box.width() > 4) box.adjust(0, 0, -1, 0);
        QColor colour = isHost ? mixed(theme_.muted, theme_.card, 0.68) : colourOf(span.item);
        if (hasFailed) colour = theme_.bad;
        list.fill(box, colour, box.width() > 8 ? 3 : 0);
        if (box.width() > 44 && box.height() >= 12)
            list.text(box.adjusted(5, 0, -3, 0),
                      isHost ? qt(timeline_.trace.program->calls[span.item].name) : labelOf(span.item),
                      {inkOn(colour), 11});
        if (isPicked) list.frame(box.adjusted(-1, -1, 1, 1), theme_.ink, 2, 3);
    }
}

/// One row of pixels for each SM. Where two launches share one, their colours take turns.
QImage ProgramFigure::smImage() const {
    QImage image(static_cast<int>(smBox_.width()), static_cast<int>(timeline_.sms.size()),
                 QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    std::vector<QRgb> colours(timeline_.trace.operations.size());
    for (const auto launch : timeline_.launches) colours[launch] = colourOf(launch).rgb();
    for (int sm = 0; sm < image.height(); ++sm) {
        auto* pixels = reinterpret_cast<QRgb*>(image.scanLine(sm));
        std::int64_t busyUntil = INT64_MIN;
        for (const Span& span : timeline_.sms[sm].spans) {
            const double sharedUntil = busyUntil > span.startNs ? xOf(busyUntil) - smBox_.left() : 0;
            busyUntil = std::max(busyUntil, span.endNs);
            const QRectF box = boxOf(span, smBox_).translated(-smBox_.left(), 0);
            for (int x = static_cast<int>(box.left());
                 !box.isEmpty() && x < std::min<double>(box.right(), image.width()); ++x)
                if (x >= sharedUntil || x / 4 % 2 == 0) pixels[x] = colours[span.item];
        }
    }
    return image;
}

QRectF ProgramFigure::boxOfOperation(std::int64_t operation) const {
    for (const auto& [row, box] : std::span(bands_).last(timeline_.streams.size()))
        if (const auto span = std::ranges::find(row->spans, static_cast<std::size_t>(operation), &Span::item);
            span != row->spans.end())
            return boxOf(*span, box);
    return {};
}

QRectF ProgramFigure::flagOf(const Finding& finding) const {
    constexpr double side = 16;
    QPointF centre;
    if (finding.hostNs) {
        // The view starts on the work, and a mistake that the host makes before or after that must still show.
        centre = {xOf(*finding.hostNs), bands_[0].box.bottom()};
        if (view_.fromNs > static_cast<double>(timeline_.workStartNs) && centre.x() < plot_.left()) return {};
        if (view_.toNs < static_cast<double>(timeline_.workEndNs) && centre.x() > plot_.right()) return {};
    } else {
        const QRectF box = finding.operations.empty() ? QRectF() : boxOfOperation(finding.operations[0]);
        if (box.isEmpty() || severityOf(finding.kind) == Severity::Advice) return {};
        centre = box.bottomRight();
    }
    return {std::max(plot_.left(), std::min(centre.x() - side / 2, plot_.right() - side)), centre.y() - side / 2, side,
            side};
}

void ProgramFigure::drawFindings(DrawList& list) const {
    // The gravest come first, and are drawn last.
    for (std::size_t k = timeline_.findings.size(); k-- > 0;) {
        const Finding* finding = &timeline_.findings[k];
        const QRectF flag = flagOf(*finding);
        if (flag.isEmpty()) continue;
        const QColor colour = finding->isAdvice() ? theme_.caution : theme_.bad;
        for (const std::int64_t operation : finding->operations)
            if (const QRectF box = boxOfOperation(operation); !box.isEmpty())
                list.frame(box.adjusted(-1, -1, 1, 1), colour, 2, 3);
        list.fill(flag.adjusted(-2, -2, 2, 2), theme_.card, flag.width());
        list.fill(flag, colour, flag.width() / 2);
        list.text(flag, "!", {inkOn(colour), 12, true}, Qt::AlignHCenter);
    }
}

const Finding* ProgramFigure::findingAt(QPointF point) const {
    const auto found = std::ranges::find_if(timeline_.findings,
                                            [&](const Finding& finding) { return flagOf(finding).contains(point); });
    return found == timeline_.findings.end() ? nullptr : &*found;
}

DrawList ProgramFigure::draw() const {
    DrawList list;
    for (const Band& band : bands_) list.fill(band.box, theme_.tile);
    list.fill(smBox_, theme_.tile);
    drawAxis(list);
    for (const Band& band : bands_) drawBand(list, band);
    list.add(Picture{smBox_, smImage()});
    const QRectF label(0, smBox_.top(), rowNameWidth - 8, 14);
    list.text(label, translated("SM 0"), {theme_.muted, 11}, Qt::AlignRight);
    if (smBox_.height() > 30)
        list.text(label.translated(0, smBox_.height() - 14), qi18n("SM {}", timeline_.sms.size() - 1),
                  {theme_.muted, 11}, Qt::AlignRight);
    const bool hasStreams = timeline_.streams.size() > 1;
    std::vector<std::pair<QColor, QString>> keys{
        {theme_.series[0],
         hasStreams ? translated("kernel, in its stream's colour") : translated("kernel, each in its colour")},
        {mixed(hasStreams ? theme_.series[0] : theme_.muted, theme_.card, 0.55), translated("copy")}};
    if (isOfScript(timeline_)) keys.pop_back();
    if (std::ranges::any_of(list.layers[0].quads, [&](const Quad& quad) { return quad.colour == theme_.bad.rgba(); }))
        keys.emplace_back(theme_.bad, translated("failed"));
    list.clipTo({}); // A new layer, above the labels
    drawFindings(list);
    const char* remark =
        timeline_.trace.origin == Origin::Simulated
            ? translated("stripes: kernels share an SM · modelled, with no time for the host's own work")
            : translated("stripes: kernels share an SM");
    if (isOfScript(timeline_))
        remark = translated("launches are laid end to end · the script's copies and own time are not recorded");
    list.keys({rowNameWidth, plot_.bottom() + 6, plot_.width(), 16}, keys, remark, theme_.muted);
    return list;
}

const ProgramTimeline::Span* ProgramFigure::spanAt(QPointF point, bool ofHost) const {
    auto bands = bands_;
    if (smBox_.contains(point)) {
        const auto sm = static_cast<std::size_t>((point.y() - smBox_.top()) / smBox_.height() *
                                                 static_cast<double>(timeline_.sms.size()));
        bands = {{&timeline_.sms[std::min(sm, timeline_.sms.size() - 1)], smBox_}};
    }
    const Span* nearest = nullptr;
    double least = 4;
    for (const auto& [row, box] : bands) {
        if (!box.contains(point) || (row == &timeline_.host) != ofHost) continue;
        for (const Span& span : row->spans) {
            const double distance = std::max({xOf(span.startNs) - point.x(), point.x() - xOf(span.endNs), 0.0});
            if (distance > least) continue;
            least = distance;
            nearest = &span;
        }
    }
    return nearest;
}

std::optional<std::size_t> ProgramFigure::operationAt(QPointF point) const {
    const Span* span = spanAt(point, false);
    return span ? std::optional(span->item) : std::nullopt;
}

QString ProgramFigure::tipAt(QPointF point) const {
    if (const Finding* finding = findingAt(point))
        return qt(finding->message).replace(". ", ".\n") + '\n' + qi18n("Click to see it in the code.");
    if (const Span* span = spanAt(point, true)) {
        const HostCall& call = timeline_.trace.program->calls[span->item];
        return qt(call.name + ": " + timeText(call.endNs - call.startNs) +
                  (call.error.empty() ? "" : '\n' + i18n("Failed with {}", call.error)));
    }
    const auto number = operationAt(point);
    if (!number) return {};
    const Operation& operation = timeline_.trace.operations[*number];
    const auto* launch = std::get_if<Launch>(&operation.work);
    QStringList lines{labelOf(*number) + (launch ? qt(chevronText(launch->shape)) : ""),
                      operation.isTimed ? qi18n("{}, from {}", timeText(operation.durationNs()),
                                                timeText(operation.startNs - timeline_.startNs))
                                        : qi18n("Its time is not known.")};
    if (const SourceLine& place = operation.place; place.line > 0)
        lines << qi18n("Line {} of {}", place.line, place.file);
    if (launch && !launch->blocks.empty()) lines << qi18n("Click to open it in all views.");
    return lines.join('\n');
}

QString programSummary(const ProgramTimeline& timeline) {
    const auto launches = timeline.launches.size();
    if (isOfScript(timeline))
        return qi18n("{} {} · kernels {}", grouped(launches), translated("launch", "launches", launches),
                     timeText(timeline.computingNs));
    return qi18n("{} {} · PCIe busy {} · kernels {} · copying during a kernel {}", grouped(launches),
                 translated("launch", "launches", launches), timeText(timeline.copyingNs),
                 timeText(timeline.computingNs), timeText(timeline.bothNs));
}

} // namespace gg
