#include "app/figures/program/program_figure.h"

#include "app/figures/program/page_map.h"
#include "core/base/text.h"

#include <cmath>
#include <ranges>

namespace gg {
namespace {

constexpr double rowNameWidth = 104, axisHeight = 20, legendHeight = 22, sideGap = 14;

} // namespace

void ProgramView::frame(std::int64_t startNs, std::int64_t endNs) {
    const double margin = 0.03 * static_cast<double>(endNs - startNs) + 50;
    fromNs = static_cast<double>(startNs) - margin;
    toNs = static_cast<double>(endNs) + margin;
}

namespace {

QRectF sideOf(const ProgramTimeline& timeline, QSizeF size) {
    const bool isWanted = !timeline.graphs.empty() || !timeline.children.empty();
    const double width =
        isWanted && size.width() >= 560 ? std::clamp(std::round(0.27 * size.width()), 200.0, 380.0) : 0;
    return {size.width() - width, 0, width, size.height() - legendHeight};
}

} // namespace

ProgramFigure::ProgramFigure(const ProgramTimeline& timeline, const ProgramView& view, const Theme& theme, QSizeF size)
    : timeline_(timeline), view_(view), theme_(theme), side_(sideOf(timeline, size)),
      plot_(rowNameWidth, axisHeight, std::max(side_.left() - (side_.isEmpty() ? 0 : sideGap) - rowNameWidth, 1.0),
            std::max(size.height() - axisHeight - legendHeight, 1.0)),
      nsPerPixel_((view.toNs - view.fromNs) / plot_.width()) {
    layOutRows();
}

void ProgramFigure::layOutRows() {
    constexpr double pageRowShare = 2;
    using RowList = std::span<const ProgramTimeline::Row>;
    const auto shareOf = [](const ProgramTimeline::Row& row) { return 1 + 0.6 * (row.tiers - 1); };
    std::vector<std::vector<RowList>> groups{{timeline_.streams, timeline_.generations}};
    if (!isOfScript(timeline_))
        groups.insert(groups.begin(), {{RowList(&timeline_.ranges, timeline_.ranges.spans.empty() ? 0 : 1),
                                        RowList(&timeline_.host, 1)},
                                       {RowList(timeline_.links)}});
    double shares = pageRowShare * static_cast<double>(timeline_.pages.size()) + (isOfScript(timeline_) ? 3 : 0);
    for (const auto& group : groups)
        for (const RowList rows : group)
            for (const auto& row : rows) shares += shareOf(row);

    const double gap = std::min(10.0, plot_.height() / 40);
    const double pitch = std::clamp(std::floor((shares > 7 ? 0.7 : 0.6) * plot_.height() / shares), 3.0, 30.0);
    double y = plot_.top();
    const auto take = [&](double share) {
        const double height = std::round(share * pitch);
        return QRectF(plot_.left(), std::exchange(y, y + height), plot_.width(), height - 2);
    };
    for (const auto& group : groups) {
        for (const RowList rows : group)
            for (const auto& row : rows) {
                bands_.push_back({&row, take(shareOf(row))});
                if (&row == &timeline_.host || hostBox_.isEmpty()) hostBox_ = bands_.back().box;
            }
        y += gap;
    }
    while (pageBoxes_.size() < timeline_.pages.size()) pageBoxes_.emplace_back(take(pageRowShare).toRect());
    if (!pageBoxes_.empty()) y += gap;
    smBox_ = QRectF(plot_.left(), y, plot_.width(), std::max(plot_.bottom() - y, 1.0)).toRect();
}

QRectF ProgramFigure::Band::tierOf(const Span& span) const {
    const double pitch = (box.height() + 1) / row->tiers;
    return {box.left(), box.top() + span.tier * pitch, box.width(), std::max(pitch - 1, 1.0)};
}

/// A span's box is at least wide enough to be seen, and is cut to the plot.
QRectF ProgramFigure::boxOf(const Span& span, const QRectF& band) const {
    const double left = xOf(span.startNs);
    const double right = std::max(xOf(span.endNs), left + 1.5);
    if (right <= band.left() || left >= band.right()) return {};
    return {QPointF(std::max(left, band.left()), band.top()), QPointF(std::min(right, band.right()), band.bottom())};
}

bool ProgramFigure::hasFailed(const Span& span) const {
    if (span.of == ProgramTimeline::Of::Call) return !timeline_.trace.program->calls[span.item].error.empty();
    const auto* launch = span.of == ProgramTimeline::Of::Operation
                             ? std::get_if<Launch>(&timeline_.trace.operations[span.item].work)
                             : nullptr;
    return launch && launch->fault();
}

std::optional<std::size_t> ProgramFigure::pickedOperation() const {
    return view_.picked ? std::optional(timeline_.launches[*view_.picked]) : std::nullopt;
}

QColor ProgramFigure::colourOf(const Span& span) const {
    if (hasFailed(span)) return theme_.bad;
    switch (span.of) {
    case ProgramTimeline::Of::Call: return mixed(theme_.muted, theme_.card, 0.68);
    case ProgramTimeline::Of::Range: return mixed(theme_.note, theme_.card, span.tier % 2 == 0 ? 0.7 : 0.8);
    case ProgramTimeline::Of::Pages: return PageColours(theme_).moving;
    default: return colourOfOperation(timeline_, span.item, theme_);
    }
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

void ProgramFigure::drawRowName(DrawList& list, const std::string& name, const QRectF& box) const {
    if (box.height() >= 10)
        list.text({0, box.top(), rowNameWidth - 8, box.height()}, qt(name), {theme_.ink, 11}, Qt::AlignRight);
}

/// A kernel's name stands beside a box that is too narrow for it, unless a gap is drawn there.
bool ProgramFigure::isNamedBeside(std::size_t operation) const {
    return !timeline_.gaps.matter && !std::holds_alternative<Copy>(timeline_.trace.operations[operation].work);
}

void ProgramFigure::drawBand(DrawList& list, const Band& band) const {
    drawRowName(list, band.row->name, band.box);
    const auto& spans = band.row->spans;
    std::vector<double> covered(band.row->tiers);
    for (auto span = spans.begin(); span != spans.end(); ++span) {
        QRectF box = boxOf(*span, band.tierOf(*span));
        const bool isPicked = span->of == ProgramTimeline::Of::Operation && pickedOperation() == span->item;
        if (box.isEmpty() ||
            (box.right() < covered[span->tier] + 1 && box.width() < 2 && !isPicked && !hasFailed(*span)))
            continue;
        covered[span->tier] = box.right();
        if (box.width() > 4) box.adjust(0, 0, -1, 0);
        const QColor colour = colourOf(*span);
        list.fill(box, colour, box.width() > 8 ? 3 : 0);
        if (isPicked) list.frame(box.adjusted(-1, -1, 1, 1), theme_.ink, 2, 3);
        if (box.height() < 12) continue;
        if (box.width() > 44) {
            list.text(box.adjusted(5, 0, -3, 0), spanLabel(timeline_, *span), {inkOn(colour), 11});
        } else if (span->of == ProgramTimeline::Of::Range ||
                   (span->of == ProgramTimeline::Of::Operation && isNamedBeside(span->item))) {
            const auto next =
                std::find_if(span + 1, spans.end(), [&](const Span& other) { return other.tier == span->tier; });
            const double end = std::min(band.box.right(), next == spans.end() ? HUGE_VAL : xOf(next->startNs));
            const QRectF beside(QPointF(box.right() + 5, box.top()), QPointF(end - 3, box.bottom()));
            if (beside.width() > 36) list.text(beside, spanLabel(timeline_, *span), {theme_.muted, 11});
        }
    }
}

void ProgramFigure::drawGaps(DrawList& list) const {
    if (!timeline_.gaps.matter) return;
    for (const Band& band : bands_) {
        for (const Span& span : band.row->spans) {
            if (span.of != ProgramTimeline::Of::Operation) continue;
            const auto gap = std::ranges::lower_bound(timeline_.gaps.all, span.item, {}, &LaunchGaps::Gap::operation);
            if (gap == timeline_.gaps.all.end() || gap->operation != span.item ||
                xOf(gap->endNs) - xOf(gap->startNs) < 1.5)
                continue;
            const QRectF box = boxOf({gap->startNs, gap->endNs}, band.tierOf(span));
            if (!box.isEmpty())
                list.fill({box.left(), std::round(box.center().y() - 1.5), box.width(), 3}, gapColour(theme_));
        }
    }
}

/// A bracket stands under each launch of a graph.
void ProgramFigure::drawGraphLaunches(DrawList& list) const {
    const auto first = std::ranges::find(bands_, timeline_.streams.data(), &Band::row);
    double covered = 0;
    for (const auto& [launch, span] : timeline_.graphLaunches) {
        const QRectF box =
            boxOf(span, first[timeline_.rowOfStream.at(timeline_.trace.operations[span.item].stream)].box);
        if (box.isEmpty() || std::abs(box.right() - covered) < 2) continue;
        covered = box.right();
        list.fill({box.left(), box.bottom() + 2, box.width(), 2}, theme_.ink);
        for (const double x : {box.left(), box.right() - 1}) list.fill({x, box.bottom(), 1, 2}, theme_.ink);
    }
}

/// One row of pixels for each SM. Where two launches share one, their colours take turns.
QImage ProgramFigure::smImage() const {
    QImage image(static_cast<int>(smBox_.width()), static_cast<int>(timeline_.sms.size()),
                 QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    std::vector<QRgb> colours(timeline_.trace.operations.size());
    for (const auto launch : timeline_.launches) colours[launch] = colourOfOperation(timeline_, launch, theme_).rgb();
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

void ProgramFigure::drawSms(DrawList& list) const {
    // A library's kernels have no probes, and SMs that are left blank would seem idle.
    double covered = 0;
    for (const Operation& operation : timeline_.trace.operations) {
        const auto* call = std::get_if<LibraryCall>(&operation.work);
        const QRectF box =
            call && call->durationNs > 0 ? boxOf({operation.startNs, operation.endNs()}, smBox_) : QRectF();
        if (box.isEmpty() || box.right() < covered + 1) continue;
        covered = box.right();
        list.fill(box, mixed(theme_.muted, theme_.tile, 0.82));
        if (box.width() > 70) list.text(box, qi18n("not recorded"), {theme_.muted, 11}, Qt::AlignHCenter);
    }
    list.add(Picture{smBox_, smImage()});
    const QRectF label(0, smBox_.top(), rowNameWidth - 8, 14);
    list.text(label, translated("SM 0"), {theme_.muted, 11}, Qt::AlignRight);
    if (smBox_.height() > 30)
        list.text(label.translated(0, smBox_.height() - 14), qi18n("SM {}", timeline_.sms.size() - 1),
                  {theme_.muted, 11}, Qt::AlignRight);
}

QRectF ProgramFigure::boxOfOperation(std::int64_t operation) const {
    // A copy is on its stream's row too, which comes later.
    for (const Band& band : std::views::reverse(bands_))
        for (const Span& span : band.row->spans)
            if (span.of == ProgramTimeline::Of::Operation && std::cmp_equal(span.item, operation))
                return boxOf(span, band.tierOf(span));
    return {};
}

QRectF ProgramFigure::flagOf(const Finding& finding) const {
    constexpr double side = 16;
    QPointF centre;
    if (finding.hostNs) {
        // The view starts on the work, and a mistake that the host makes before or after that must still show.
        centre = {xOf(*finding.hostNs), hostBox_.bottom()};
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

void ProgramFigure::drawLegend(DrawList& list) const {
    const bool hasStreams = timeline_.streams.size() > 1;
    std::vector<std::pair<QColor, QString>> keys{{theme_.series[0], hasStreams
                                                                        ? translated("kernel, in its stream's colour")
                                                                        : translated("kernel, each in its colour")}};
    if (!isOfScript(timeline_))
        keys.emplace_back(mixed(hasStreams ? theme_.series[0] : theme_.muted, theme_.card, 0.55), translated("copy"));
    if (!timeline_.graphs.empty()) keys.emplace_back(theme_.ink, translated("one launch of a graph"));
    if (timeline_.gaps.matter) keys.emplace_back(gapColour(theme_), translated("gap between kernels"));
    if (const PageColours colours(theme_); !timeline_.pages.empty())
        keys.insert(keys.end(), {{colours.onHost, translated("pages on the host")},
                                 {colours.moving, translated("on their way")},
                                 {colours.onDevice, translated("on the GPU")}});
    if (std::ranges::any_of(list.layers[0].quads, [&](const Quad& quad) { return quad.colour == theme_.bad.rgba(); }))
        keys.emplace_back(theme_.bad, translated("failed"));
    const char* remark =
        timeline_.trace.origin == Origin::Simulated
            ? translated("stripes: kernels share an SM · modelled, with no time for the host's own work")
            : translated("stripes: kernels share an SM");
    if (isOfScript(timeline_))
        remark = translated("launches are laid end to end · the script's copies and own time are not recorded");
    list.keys({rowNameWidth, plot_.bottom() + 6, side_.right() - rowNameWidth, 16}, keys, remark, theme_.muted);
}

std::vector<SidePanel::Item> ProgramFigure::drawSide(DrawList& list) const {
    if (side_.isEmpty()) return {};
    const bool hasBoth = !timeline_.graphs.empty() && !timeline_.children.empty();
    const QRectF upper(side_.topLeft(),
                       QSizeF(side_.width(), hasBoth ? std::round(side_.height() / 2) - 4 : side_.height()));
    SidePanel panel{timeline_, pickedOperation(), theme_, list};
    if (!timeline_.graphs.empty()) drawGraph(panel, upper);
    if (!timeline_.children.empty()) drawFamily(panel, upper.translated(0, side_.height() - upper.height()));
    return panel.items;
}

std::optional<SidePanel::Item> ProgramFigure::sideItemAt(QPointF point) const {
    if (!side_.contains(point)) return std::nullopt;
    DrawList unused;
    for (const SidePanel::Item& item : drawSide(unused))
        if (item.box.contains(point)) return item;
    return std::nullopt;
}

DrawList ProgramFigure::draw() const {
    DrawList list;
    for (const Band& band : bands_) list.fill(band.box, theme_.tile);
    for (const QRectF& box : pageBoxes_) list.fill(box, theme_.tile);
    list.fill(smBox_, theme_.tile);
    drawAxis(list);
    drawGaps(list);
    for (const Band& band : bands_) drawBand(list, band);
    for (std::size_t k = 0; k < pageBoxes_.size(); ++k) {
        const QRectF& box = pageBoxes_[k];
        drawRowName(list, i18n("Pages of {}", timeline_.pages[k].buffer->name), box);
        list.add(Picture{box, pageMap(timeline_.pages[k], view_.fromNs, view_.toNs, box.size().toSize(), theme_)});
    }
    drawGraphLaunches(list);
    drawSms(list);
    list.clipTo({}); // A new layer, above the labels
    drawFindings(list);
    drawSide(list);
    drawLegend(list);
    return list;
}

const ProgramTimeline::Span* ProgramFigure::spanAt(QPointF point) const {
    auto bands = bands_;
    if (smBox_.contains(point)) {
        const auto sm = static_cast<std::size_t>((point.y() - smBox_.top()) / smBox_.height() *
                                                 static_cast<double>(timeline_.sms.size()));
        bands = {{&timeline_.sms[std::min(sm, timeline_.sms.size() - 1)], smBox_}};
    }
    const Span* nearest = nullptr;
    double least = 4;
    for (const Band& band : bands) {
        if (!band.box.contains(point)) continue;
        for (const Span& span : band.row->spans) {
            const double distance = std::max({xOf(span.startNs) - point.x(), point.x() - xOf(span.endNs), 0.0});
            if (distance > least || !band.tierOf(span).adjusted(0, 0, 0, 1).contains(point)) continue;
            least = distance;
            nearest = &span;
        }
    }
    return nearest;
}

std::optional<std::size_t> ProgramFigure::operationAt(QPointF point) const {
    if (const auto item = sideItemAt(point)) return item->operation;
    const Span* span = spanAt(point);
    return span && span->of == ProgramTimeline::Of::Operation ? std::optional(span->item) : std::nullopt;
}

QString ProgramFigure::tipAt(QPointF point) const {
    if (const Finding* finding = findingAt(point)) return flagTip(*finding);
    if (const auto item = sideItemAt(point))
        return item->operation ? spanTip(timeline_, {.item = *item->operation}) : item->tip;
    for (std::size_t k = 0; k < pageBoxes_.size(); ++k)
        if (pageBoxes_[k].contains(point)) return pageMapTip(*timeline_.pages[k].buffer);
    const Span* span = spanAt(point);
    return span ? spanTip(timeline_, *span) : QString();
}

} // namespace gg
