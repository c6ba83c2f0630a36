#include "app/figures/chart.h"

#include <qcustomplot.h>

#include <cmath>

namespace gg {
namespace {

constexpr int chartTextSize = 11;
constexpr double chartLineHeight = 14;

/// QCustomPlot's tickers need no widget. They thin the ticks out where a range would hold too many.
ChartAxis withTicks(ChartAxis axis, QCPAxisTicker& ticker, const ChartAxis::Labeller& labelOf) {
    constexpr int mostTicks = 64;
    const QCPRange range(axis.from, axis.to);
    if (!QCPRange::validRange(range)) return axis; // A damaged trace can give an axis any range.
    QVector<double> values;
    ticker.setTickCount(mostTicks);
    ticker.generate(range, QLocale::c(), 'g', 6, values, nullptr, nullptr);
    for (const double value : values) axis.ticks.push_back({value, labelOf(value)});
    return axis;
}

} // namespace

ChartAxis ChartAxis::linear(const QString& name, double from, double to, double step, const Labeller& labelOf) {
    QCPAxisTickerFixed ticker;
    ticker.setTickStep(step);
    ticker.setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    return withTicks({name, from, to}, ticker, labelOf);
}

ChartAxis ChartAxis::logarithmic(const QString& name, double from, double to, double base, const Labeller& labelOf) {
    QCPAxisTickerLog ticker;
    ticker.setLogBase(base);
    return withTicks({name, from, to, true}, ticker, labelOf);
}

ChartAxis ChartAxis::shares(const QString& name) {
    return linear(name, 0, 1.08, 0.25, [](double share) { return QString("%1%").arg(100 * share); });
}

double ChartAxis::shareOf(double value) const {
    const double share = isLogarithmic ? std::log(value / from) / std::log(to / from) : (value - from) / (to - from);
    constexpr double farOutside = 100; // Painters cannot draw to a point at infinity.
    return std::isnan(share) ? -farOutside : std::clamp(share, -farOutside, farOutside);
}

Chart::Chart(const Theme& theme, QSizeF size, ChartAxis across, ChartAxis up)
    : theme_(theme), across_(std::move(across)), up_(std::move(up)) {
    double widestLabel = 0;
    for (const ChartAxis::Tick& tick : up_.ticks)
        widestLabel = std::max(widestLabel, TextStyle{{}, chartTextSize}.widthOf(tick.label));
    const double left = std::ceil(widestLabel) + 8 + (up_.name.isEmpty() ? 0 : chartLineHeight + 6);
    constexpr double margin = 14, below = 2 * chartLineHeight + 10;
    area_ = {left, margin, std::max(std::floor(size.width()) - left - margin, 10.0),
             std::max(std::floor(size.height()) - margin - below, 10.0)};
    drawAxes(size);
    list_.clipTo(clip());
}

void Chart::drawAxes(QSizeF size) {
    const TextStyle style{theme_.muted, chartTextSize};
    const QColor gridLine = mixed(theme_.border, theme_.card, 0.4);
    for (const auto& [value, text] : across_.ticks) {
        const double x = std::round(placeOf({value, up_.from}).x());
        const double half = style.widthOf(text) / 2 + 1;
        list_.fill({x, area_.top(), 1, area_.height()}, gridLine);
        list_.text({std::min(x - half, size.width() - 2 * half), area_.bottom() + 5, 2 * half, chartLineHeight}, text,
                   style, Qt::AlignHCenter);
    }
    for (const auto& [value, text] : up_.ticks) {
        const double y = std::round(placeOf({across_.from, value}).y());
        list_.fill({area_.left(), y, area_.width(), 1}, gridLine);
        list_.text({0, y - chartLineHeight / 2, area_.left() - 6, chartLineHeight}, text, style, Qt::AlignRight);
    }
    list_.fill({area_.left(), area_.top(), 1, area_.height()}, theme_.border);
    list_.fill({area_.left(), area_.bottom(), area_.width(), 1}, theme_.border);

    list_.text({area_.left(), area_.bottom() + chartLineHeight + 9, area_.width(), chartLineHeight}, across_.name,
               style, Qt::AlignHCenter);
    if (up_.name.isEmpty()) return;
    QRectF upName(0, 0, size.height(), chartLineHeight);
    upName.moveCenter({chartLineHeight / 2 + 1, std::round(area_.center().y())});
    list_.add(Text{upName, up_.name, style, Qt::AlignHCenter, true});
}

QPointF Chart::placeOf(QPointF point) const {
    return {area_.left() + across_.shareOf(point.x()) * area_.width(),
            area_.bottom() - up_.shareOf(point.y()) * area_.height()};
}

QPainterPath Chart::pathThrough(const QList<QPointF>& points) const {
    QPainterPath path(placeOf(points.front()));
    for (const QPointF& point : points) path.lineTo(placeOf(point));
    return path;
}

void Chart::line(const QList<QPointF>& points, const QPen& pen) {
    list_.add(Outline{pathThrough(points), pen, Qt::NoBrush});
}

void Chart::fillUnder(const QList<QPointF>& points, const QColor& colour) {
    QPainterPath path = pathThrough(points);
    path.lineTo(placeOf(points.back()).x(), area_.bottom());
    path.lineTo(placeOf(points.front()).x(), area_.bottom());
    list_.add(Outline{path, QPen(Qt::NoPen), colour});
}

void Chart::dot(QPointF point, const QColor& colour, double width, Dot shape) {
    QRectF box(0, 0, width, width);
    box.moveCenter(placeOf(point));
    QPainterPath path;
    switch (shape) {
    case Dot::Triangle:
        path.addPolygon(QPolygonF({box.bottomLeft(), box.bottomRight(), {box.center().x(), box.top()}}));
        path.closeSubpath();
        break;
    case Dot::Square: path.addRect(box); break;
    case Dot::Circle: path.addEllipse(box); break;
    }
    list_.add(Outline{path, QPen(theme_.card), colour});
}

void Chart::ring(QPointF point) {
    QPainterPath circle;
    circle.addEllipse(placeOf(point), 7, 7);
    list_.clipTo(clip().adjusted(-8, -8, 8, 8)); // A point on an axis keeps its whole ring.
    list_.add(Outline{circle, QPen(theme_.selection, 2), Qt::NoBrush});
    list_.clipTo(clip());
}

void Chart::range(double x, double low, double high) {
    QPainterPath path = pathThrough({{x, low}, {x, high}});
    const QPointF whisker(4.5, 0);
    for (const double y : {low, high}) {
        path.moveTo(placeOf({x, y}) - whisker);
        path.lineTo(placeOf({x, y}) + whisker);
    }
    list_.add(Outline{path, QPen(theme_.ink), Qt::NoBrush});
}

void Chart::label(QPointF place, const QString& text, const QColor& colour, Qt::Alignment side) {
    const TextStyle style{colour, chartTextSize};
    QRectF box(0, 0, std::min(style.widthOf(text) + 12, area_.width()), chartLineHeight + 6);
    box.moveCenter(place);
    if (side & Qt::AlignLeft) box.moveLeft(place.x());
    if (side & Qt::AlignRight) box.moveRight(place.x());
    if (side & Qt::AlignTop) box.moveTop(place.y());
    if (side & Qt::AlignBottom) box.moveBottom(place.y());
    list_.text(box, text, style, Qt::AlignHCenter);
}

} // namespace gg
