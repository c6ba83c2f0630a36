#include "app/figures/sweep_chart.h"

#include "app/figures/chart.h"
#include "app/figures/focus.h"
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

/// The axis is logarithmic if the values keep doubling. Each value gets a tick, as far as there is room.
ChartAxis axisOfValues(const Sweep& sweep, double width) {
    std::set<double> values;
    std::ranges::transform(sweep.values, std::inserter(values, values.end()), realOf);
    const double least = *values.begin();
    const double most = *values.rbegin();
    const double middle = *std::next(values.begin(), std::ssize(values) / 2);
    const bool isLogarithmic = least > 0 && most >= 8 * least && middle < 0.35 * most;
    const auto placeOf = [&](double value) { return isLogarithmic ? std::log(value) : value; };
    const double span = most > least ? placeOf(most) - placeOf(least) : 1;
    const double margin = 0.07 * span;
    ChartAxis axis{qt(sweep.name), isLogarithmic ? least / std::exp(margin) : least - margin,
                   isLogarithmic ? most * std::exp(margin) : most + margin, isLogarithmic};
    for (double free = -HUGE_VAL; const double value : values) {
        const QString label = value == std::round(value) && std::abs(value) < 1e15 ? qt(grouped(std::llround(value)))
                                                                                   : QString::number(value);
        const double x = (placeOf(value) - placeOf(least)) / (span + 2 * margin) * (width - 80);
        const double half = TextStyle{{}, 11}.widthOf(label) / 2;
        if (x - half < free) continue;
        axis.ticks.push_back({value, label});
        free = x + half + 8;
    }
    return axis;
}

ChartAxis axisOfFact(Fact fact, double most) {
    if (fact.unit == Fact::Unit::Share) return ChartAxis::shares("");
    const double top = most > 0 ? 1.12 * most : 1;
    return ChartAxis::linear("", 0, top, static_cast<double>(roundStep(100 * top / 5)) / 100, [&](double value) {
        fact.value = value;
        return value == 0 ? "0" : qt(fact.text());
    });
}

const QColor& colourOfFact(const Fact& fact, const Theme& theme) {
    if (fact.isCounter) return theme.series[2];
    return theme.series[fact.id == std::string_view("time") ? 0 : 1];
}

} // namespace

SweepChart::SweepChart(const Sweep& sweep, std::string_view id, const Theme& theme, QSizeF size,
                       std::optional<std::size_t> marked) {
    const Fact* kind = firstFact(sweep, id);
    if (!kind) {
        list = noticeFigure(theme, size,
                            sweep.anyTrace() ? qi18n("These runs have no counts.") : qi18n("No run has ended yet."));
        return;
    }

    const auto hasSpread = [&](const Sweep::Point& point) { return id == "time" && point.timesNs.size() > 1; };
    QList<QPointF> curve;
    double most = 0;
    for (const Sweep::Point& point : sweep.points) {
        const Fact* fact = findFact(point.facts, id);
        if (!fact) continue;
        curve << QPointF(realOf(point.value), fact->value);
        most = std::max(most, hasSpread(point) ? static_cast<double>(point.timesNs.back()) : fact->value);
    }
    std::ranges::stable_sort(curve, {}, &QPointF::x);

    Chart chart(theme, size, axisOfValues(sweep, size.width()), axisOfFact(*kind, most));
    chart.line(curve, QPen(colourOfFact(*kind, theme), 2));
    for (const QPointF& point : curve) chart.dot(point, colourOfFact(*kind, theme), 8);
    for (const Sweep::Point& point : sweep.points) {
        const double x = realOf(point.value);
        columns_.push_back(chart.placeOf({x, 0}).x());
        if (hasSpread(point))
            chart.range(x, static_cast<double>(point.timesNs.front()), static_cast<double>(point.timesNs.back()));
        if (!point.problem.empty()) chart.label(chart.placeOf({x, 0}), "✗", theme.bad, Qt::AlignBottom);
    }
    if (const Fact* fact = marked ? findFact(sweep.points.at(*marked).facts, id) : nullptr)
        chart.ring({realOf(sweep.points[*marked].value), fact->value});
    list = std::move(chart).finish();
}

std::optional<std::size_t> SweepChart::pointNear(double x) const {
    const auto distanceOf = [x](double column) { return std::abs(column - x); };
    const auto nearest = std::ranges::min_element(columns_, {}, distanceOf);
    if (nearest == columns_.end() || distanceOf(*nearest) >= 24) return std::nullopt;
    return nearest - columns_.begin();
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
        for (const auto& point : sweep.points) {
            const Fact* own = findFact(point.facts, fact.id);
            if (!own) continue;
            least = std::min(least, own->value);
            most = std::max(most, own->value);
        }
        if (fact.isCounter && most > 0)
            byChange.emplace(fact.isModelled ? -1 : std::round(10 * (1 - least / most)), fact);
    }
    Facts counters;
    for (const auto& [change, fact] : byChange) counters.push_back(fact);
    return counters;
}

} // namespace gg
