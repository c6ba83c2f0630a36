#include "app/figures/figures.h"
#include "core/analysis/comparison.h"
#include "core/analysis/narration.h"

namespace gg {
namespace {

constexpr double differenceHeight = 47;

void drawDifference(DrawList& list, const Theme& theme, const QRectF& box, const Difference& row) {
    const QRectF head(box.left(), box.top() + 3, box.width(), 16);
    const TextStyle change{row.isNone() ? theme.muted : theme.ink, 12, !row.isNone()};
    list.fill({box.topLeft(), QSizeF(box.width(), 1)}, mixed(theme.border, theme.card, 0.4));
    list.text(head.adjusted(0, 0, -change.widthOf(qt(row.text())) - 6, 0), row.first.label, {change.colour, 12});
    list.text(head, qt(row.text()), change, Qt::AlignRight);

    const double most = std::max(row.first.value, row.second.value);
    for (int side = 0; const Fact& fact : {row.first, row.second}) {
        const QRectF line(box.left(), head.bottom() + 13 * side, box.width(), 13);
        const QColor& colour = theme.series[side];
        list.text(line, side == 0 ? "A" : "B", {theme.muted, 10});
        list.fill({line.left() + 14, line.top() + 3, std::max(1.0, (line.width() - 100) * fact.value / most), 7},
                  row.isNone() ? mixed(colour, theme.card, 0.6) : colour, 2);
        list.text(line, qt((fact.isModelled ? "≈ " : "") + fact.text()), {change.colour, 11}, Qt::AlignRight);
        ++side;
    }
}

} // namespace

DrawList differencesFigure(const Run& first, const Run& second, const Theme& theme, QSizeF size,
                           const QStringList& stressed) {
    auto rows = differencesOf(factsOf(first.trace, first.schedule), factsOf(second.trace, second.schedule));
    // The time stays on top. If room is short, the facts that have not changed are left out first.
    std::ranges::stable_partition(
        rows, [](const Difference& row) { return !row.isNone() || row.first.id == std::string_view("time"); });

    const auto rankOf = [&](const Difference& row) { return static_cast<std::size_t>(stressed.indexOf(row.first.id)); };
    std::ranges::stable_sort(rows, {}, rankOf); // Those that are not stressed rank last, as -1.
    const TextStyle small{theme.muted, 11};
    QStringList notes;
    if (const auto same = samePlacement(first.trace, second.trace))
        notes << small.wrapped(qt(placementText(*same)), size.width());
    if (!first.counters || !second.counters)
        notes << small.wrapped(qi18n("Counts need both runs' detail."), size.width());

    DrawList list;
    const double notesTop = size.height() - 15 * static_cast<double>(notes.size() + 1);
    QRectF box(0, 0, size.width(), differenceHeight);
    QStringList hidden;
    QStringList footer;
    for (const Difference& row : rows) {
        if (box.bottom() <= notesTop && stressed.contains(row.first.id))
            list.fill(box.adjusted(-6, 1, 6, 0), mixed(theme.accent, theme.card, 0.9));
        if (box.bottom() <= notesTop)
            drawDifference(list, theme, box, row);
        else if (!row.isNone())
            hidden << qt(fmt::format("{}: {} → {}", row.first.label, row.first.text(), row.second.text()));
        if (footer.isEmpty() && box.bottom() <= notesTop && (row.first.isModelled || row.second.isModelled))
            footer << qi18n("≈ modelled");
        box.translate(0, differenceHeight);
    }
    if (!hidden.isEmpty()) footer << qi18n("{} more differ", hidden.size());
    notes.prepend(footer.join(" · "));
    list.target({0, notesTop, size.width(), 15}, {.tip = hidden.join('\n')});
    for (QRectF line(0, notesTop, size.width(), 15); const QString& note : notes)
        list.text(std::exchange(line, line.translated(0, 15)), note, small);
    return list;
}

} // namespace gg
