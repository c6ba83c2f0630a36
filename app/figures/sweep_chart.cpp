#include "app/figures/sweep_chart.h"

#include "app/figures/chart.h"
#include "core/base/text.h"

#include <ranges>
#include <set>

namespace gg {
namespace {

const Fact* firstFact(const Sweep& sweep, std::string_view id) {
    for (const auto& point : sweep.points)
        if (const Fact* fact = findFact(point.facts, id)) return fact;
    return nullptr;
}

/// Values that double get even steps. Each has its tick, as far as there is room.
void spreadValues(QCPAxis& axis, const Sweep& sweep, double width) {
    std::set<double> values;
    std::ranges::transform(sweep.values, std::inserter(values, values.end()), realOf);
    const double least = *values.begin();
    const double most = *values.rbegin();
    const double middle = *std::next(values.begin(), std::ssize(values) / 2);
    const bool isLogarithmic = least > 0 && most >= 8 * least && middle < 0.35 * most;
    const auto placeOf = [&](double value) { return isLogarithmic ? std::log(value) : value; };
    const double span = most > least ? placeOf(most) - placeOf(least) : 1;
    const double margin = 0.07 * span;
    axis.setScaleType(isLogarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    axis.setRange(isLogarithmic ? QCPRange(least / std::exp(margin), most * std::exp(margin))
                                : QCPRange(least - margin, most + margin));

    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (double free = -HUGE_VAL; const double value : values) {
        const QString label = value == std::round(value) && std::abs(value) < 1e15 ? qt(grouped(std::llround(value)))
                                                                                   : QString::number(value);
        const double x = (placeOf(value) - placeOf(least)) / (span + 2 * margin) * (width - 80);
        const double half = TextStyle{{}, 11}.widthOf(label) / 2;
        if (x - half < free) continue;
        ticker->addTick(value, label);
        free = x + half + 8;
    }
    axis.setTicker(ticker);
}

void countUpTo(QCPAxis& axis, Fact fact, double most) {
    const double top = most > 0 ? 1.12 * most : 1;
    const double step = static_cast<double>(roundStep(100 * top / 5)) / 100;
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (int k = 0; (fact.value = k * step) <= top; ++k) ticker->addTick(fact.value, k == 0 ? "0" : qt(fact.text()));
    axis.setTicker(ticker);
    axis.setRange(0, top);
}

} // namespace

void sweepChart(QCustomPlot& plot, const Sweep& sweep, std::string_view id, const Theme& theme, double width,
                std::optional<std::size_t> marked) {
    Chart chart(plot, theme, qt(sweep.name), "");
    const Fact* kind = firstFact(sweep, id);
    if (!kind)
        return chart.notice(sweep.anyTrace() ? qi18n("These runs have no counts.") : qi18n("No run has ended yet."));

    std::vector<const Sweep::Point*> points;
    for (const auto& point : sweep.points)
        if (findFact(point.facts, id)) points.push_back(&point);
    std::ranges::stable_sort(points, {}, [](const Sweep::Point* point) { return realOf(point->value); });
    QVector<double> xs;
    QVector<double> ys;
    QVector<double> below;
    QVector<double> above;
    double most = 0;
    for (const auto* point : points) {
        xs << realOf(point->value);
        ys << findFact(point->facts, id)->value;
        below << (id == "time" ? ys.last() - static_cast<double>(point->timesNs.front()) : 0);
        above << (id == "time" ? static_cast<double>(point->timesNs.back()) - ys.last() : 0);
        most = std::max(most, ys.last() + above.last());
    }

    spreadValues(*plot.xAxis, sweep, width);
    if (kind->unit == Fact::Unit::Share)
        Chart::shares(*plot.yAxis);
    else
        countUpTo(*plot.yAxis, *kind, most);
    const QColor& colour = theme.series[kind->isCounter ? 2 : id == "time" ? 0 : 1];
    QCPGraph& graph = chart.line(xs, ys, QPen(colour, 2), 8);
    if (id == "time" && points[0]->timesNs.size() > 1) {
        auto& spread = *new QCPErrorBars(plot.xAxis, plot.yAxis);
        spread.setDataPlottable(&graph);
        spread.setData(below, above);
        spread.setPen(QPen(theme.ink));
        spread.setSymbolGap(0);
    }
    for (const auto& point : sweep.points)
        if (!point.problem.empty())
            chart.label({realOf(point.value), 0}, "✗", theme.bad, Qt::AlignHCenter | Qt::AlignBottom);
    if (const Fact* fact = marked ? findFact(sweep.points.at(*marked).facts, id) : nullptr)
        chart.ring(realOf(sweep.points[*marked].value), fact->value);
}

QString sweepTitle(const Sweep& sweep, std::string_view id) {
    const Fact* fact = firstFact(sweep, id);
    return fact ? fact->label : qi18n("Counter");
}

QString sweepNote(const Sweep& sweep, std::string_view id) {
    const Fact* fact = firstFact(sweep, id);
    if (!fact) return "";
    if (fact->isModelled) return qi18n("modelled");
    if (id != "time") return fact->isCounter ? qi18n("counted") : qi18n("calculated");
    const auto repeats =
        std::ranges::max(sweep.points | std::views::transform([](const auto& point) { return point.timesNs.size(); }));
    return repeats > 1 ? qi18n("measured: median and range of {}", repeats) : qi18n("measured");
}

Facts countersOf(const Sweep& sweep) {
    std::multimap<double, Fact, std::greater<>> byChange;
    const auto counted = std::ranges::find_if(
        sweep.points, [](const auto& point) { return std::ranges::any_of(point.facts, &Fact::isCounter); });
    for (const Fact& fact : counted == sweep.points.end() ? Facts() : counted->facts) {
        double least = HUGE_VAL;
        double most = 0;
        for (const auto& point : sweep.points)
            if (const Fact* own = findFact(point.facts, fact.id))
                least = std::min(least, own->value), most = std::max(most, own->value);
        if (fact.isCounter && most > 0)
            byChange.emplace(fact.isModelled ? -1 : std::round(10 * (1 - least / most)), fact);
    }
    Facts counters;
    for (const auto& [change, fact] : byChange) counters.push_back(fact);
    return counters;
}

} // namespace gg
