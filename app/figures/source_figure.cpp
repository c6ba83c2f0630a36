// The kernel's source with the launch's counts in its margin, and its PTX beside it.
#include "app/figures/count_columns.h"
#include "app/figures/figures.h"
#include "app/figures/focus.h"
#include "app/figures/magnify.h"

namespace gg {
namespace {

class SourcePainter {
public:
    explicit SourcePainter(const Scene& scene)
        : scene_(scene), theme_(scene.theme), run_(scene.run), detail_(run_.launch.detail.value()),
          focus_(focusOf(run_, scene.view)) {
        std::ranges::transform(countColumns, widths_.begin(),
                               [&](const CountColumn& column) { return widthOf(column); });
    }

    DrawList draw() && {
        const QRectF all({}, scene_.size);
        if (run_.sourceLineCount() == 0) {
            drawListing(all, true);
        } else if (all.width() < 800) { // Side by side, neither's lines would fit.
            // If each line of the PTX takes two rows, the PTX also gets the room that a short source leaves free.
            const double split = std::min(all.height() - rowHeight * (all.height() < 400 ? 3 : 7),
                                          top + 4 + 2 * rowHeight * run_.sourceLineCount());
            drawSource({all.width(), split - 4});
            drawListing(all.adjusted(0, split, 0, 0), false);
        } else {
            const double split = std::round(all.width() - std::min(all.width() * 0.34, 460.0));
            drawSource({split - 8, all.height()});
            drawListing(all.adjusted(split, 0, 0, 0), false);
        }
        return std::move(list_);
    }

private:
    static constexpr double top = 20, rowHeight = 18, columnWidth = 52;

    static int rowsIn(double height) { return std::max(1, static_cast<int>(height / rowHeight)); }

    /// A line in up to three rows, with half its indentation to leave more room for the code.
    QStringList rowsOf(int line, qsizetype columns) const {
        const QString whole = run_.sourceLine(line);
        QString rest = whole.trimmed();
        QString indent(std::clamp<qsizetype>(whole.indexOf(rest) / 2, 0, columns / 3), ' ');
        QStringList rows;
        for (; indent.size() + rest.size() > columns && rows.size() < 2; indent += rows.size() == 1 ? "    " : "") {
            const qsizetype room = columns - indent.size();
            const qsizetype blank = rest.lastIndexOf(' ', room);
            const qsizetype end = blank > room / 2 ? blank : room;
            rows << indent + rest.left(end);
            rest = rest.mid(end).trimmed();
        }
        return rows << indent + rest;
    }

    /// The first of the lines before `end` that fit in so many rows.
    int firstOfThoseBefore(int end, qsizetype rows, qsizetype columns) const {
        while (end > 1 && (rows -= rowsOf(end - 1, columns).size()) >= 0) --end;
        return end;
    }

    const Counters* machineCountersOf(int line) const {
        return run_.machine && run_.sourceLineCount() > 0 ? &countersIn(run_.machine->byLine, line) : nullptr;
    }

    /// A column is 0 wide if it would be empty, and wider if some line needs both of its counts.
    double widthOf(const CountColumn& column) const {
        const auto differs = [&](const auto& line) {
            const Counters* machine = machineCountersOf(line.first);
            return machine && column.valueOf(*machine) != column.valueOf(line.second);
        };
        if (std::ranges::any_of(run_.counters->byLine, differs)) return 1.7 * columnWidth;
        return column.valueOf(run_.counters->launch) == 0 ? 0 : columnWidth;
    }

    /// Draws a line's counts, or the columns' names if `counters` is null. Returns where the margin ends.
    double drawMargin(const QRectF& row, const Counters* counters, int line) {
        QRectF cell(row.left(), row.top(), 0, row.height());
        for (std::size_t k = 0; k < countColumns.size(); ++k) {
            const CountColumn& column = countColumns.at(k);
            cell = {cell.right(), row.top(), widths_.at(k), row.height()};
            if (cell.isEmpty()) continue;
            const std::int64_t inPtx = counters ? column.valueOf(*counters) : 0;
            const Counters* machine = counters ? machineCountersOf(line) : nullptr;
            const std::int64_t value = machine ? column.valueOf(*machine) : inPtx;
            const bool isAdvised = value > 0 && std::ranges::any_of(run_.findings, [&](const Finding& finding) {
                                       return finding.line == line && finding.kind == column.adviceKind;
                                   });
            if (isAdvised) list_.fill(cell.adjusted(4, 1, 0, -1), mixed(theme_.series[1], theme_.card, 0.65), 4);
            const TextStyle style{counters ? theme_.ink : theme_.muted, 10, isAdvised};
            if (value > 0 || inPtx > 0 || !counters)
                list_.text(cell.adjusted(0, 0, -3, 0), counters ? shortCount(value) : translated(column.name), style,
                           Qt::AlignRight);
            if (value != inPtx)
                list_.text(cell.adjusted(0, 0, -7 - style.widthOf(shortCount(value)), 0), shortCount(inPtx) + " →",
                           {theme_.muted, 10}, Qt::AlignRight);
        }
        return cell.right();
    }

    void drawSource(QSizeF size) {
        const double width = size.width();
        const int current = focus_ ? focus_->step().line : 0;
        const double margin = drawMargin({0, 0, width, top}, nullptr, 0);
        list_.text({margin + 36, 0, width - margin - 36, top}, qt(run_.source().name), {theme_.muted, 10});
        const int rows = rowsIn(size.height() - top);
        const auto columns = std::max<qsizetype>(
            12, qFloor((width - margin - 36) * 100 / TextStyle{{}, 11, false, true}.widthOf(QString(100, 'x'))));
        const int last =
            std::min(firstOfThoseBefore(run_.sourceLineCount() + 1, rows, columns), run_.sourceLineCount());
        const int middle = std::min(current > 0 ? current : detail_.listing.at(0).line, run_.sourceLineCount());
        int line = std::clamp(std::min(firstOfThoseBefore(middle, rows / 2, columns), last) + scene_.view.sourceScroll,
                              1, last);
        for (qsizetype used = 0; used < rows && line <= run_.sourceLineCount(); ++line) {
            const QStringList pieces = rowsOf(line, columns).mid(0, rows - used);
            const QRectF all(0, top + static_cast<double>(used) * rowHeight, width,
                             static_cast<double>(pieces.size()) * rowHeight);
            QRectF row(all.topLeft(), QSizeF(width, rowHeight));
            used += pieces.size();
            const auto finding = std::ranges::find(run_.findings, line, &Finding::line);
            if (line == current) list_.fill(all, mixed(theme_.accent, theme_.card, 0.87), 4);
            const auto counters = run_.counters->byLine.find(line);
            const bool hasRun = counters != run_.counters->byLine.end();
            if (hasRun) drawMargin(row, &counters->second, line);
            const bool isHazard = finding != run_.findings.end() && !finding->isAdvice();
            const auto unlessHazard = [&](const QColor& colour) { return isHazard ? theme_.bad : colour; };
            list_.text({margin, row.top(), 30, rowHeight}, QString::number(line),
                       {unlessHazard(line == current ? theme_.accent : theme_.muted), 11, isHazard || line == current},
                       Qt::AlignRight);
            for (const QString& piece : pieces) {
                list_.text(row.adjusted(margin + 36, 0, 0, 0), piece,
                           {unlessHazard(hasRun ? theme_.ink : theme_.muted), 11, false, true});
                row.translate(0, rowHeight);
            }
            list_.place(Subject::line(line), all);
            list_.target(all, {.tip = run_.sourceLine(line).trimmed() +
                                      (hasRun ? countersTip(counters->second, machineCountersOf(line)) : ""),
                               .act = seekLine(line)});
        }
    }

    /// Goes to the warp's next step on the line, or round to its first.
    std::function<void(ViewState&)> seekLine(int line) const {
        if (!focus_) return nullptr;
        return [focus = *focus_, line](ViewState& view) {
            const auto count = std::ssize(focus.path());
            for (std::ptrdiff_t k = 1; k <= count; ++k) {
                const auto step = (focus.moment.step + k) % count;
                if (focus.path()[step].line != line) continue;
                view.playheadNs = focus.story.timeOf(focus.story.timesOf(focus.warp)[step].issue);
                view.sourceScroll = 0;
                return;
            }
        };
    }

    int currentInstruction() const {
        if (!focus_) return 0;
        const int event = focus_->moment.event >= 0 ? focus_->moment.event : focus_->step().firstEvent;
        return event < 0 ? 0 : detail_.sites[focus_->events()[event].site].instruction;
    }

    void drawListing(const QRectF& box, bool standsAlone) {
        list_.fill(box, theme_.tile, 6);
        // Under the source its name stands at the side, and takes no row.
        const bool isStrip = box.top() > 0;
        const double firstTop = isStrip ? box.top() : top;
        const int rows = rowsIn(box.bottom() - firstTop);
        const double left =
            (standsAlone ? drawMargin({box.left(), 0, box.width(), top}, nullptr, 0) : box.left()) + (isStrip ? 40 : 8);
        list_.text({isStrip ? 8 : left, box.top(), 30, top}, "PTX", {theme_.muted, 10});
        const int current = currentInstruction();
        const auto count = static_cast<int>(detail_.listing.size());
        const int last = std::max(0, count - rows);
        const int first =
            std::clamp(std::clamp(current - rows / 2, 0, last) + (standsAlone ? scene_.view.sourceScroll : 0), 0, last);
        for (int number = first; number < std::min(count, first + rows); ++number) {
            const auto& [line, text] = detail_.listing[number];
            const QRectF row(box.left(), firstTop + (number - first) * rowHeight, box.width(), rowHeight);
            const bool isOfLine = !focus_ || line == focus_->step().line;
            if (focus_ && (number == current || (isOfLine && line > 0)))
                list_.fill(row, mixed(theme_.accent, theme_.tile, number == current ? 0.78 : 0.92));
            const auto counters = run_.counters->byInstruction.find(number);
            const bool isCounted = counters != run_.counters->byInstruction.end();
            if (standsAlone && isCounted) drawMargin(row, &counters->second, line);
            list_.text({left, row.top(), box.right() - left - 4, rowHeight}, qt(text),
                       {isOfLine ? theme_.ink : theme_.muted, 10, false, true});
            list_.target(row, {.tip = qt(text) + (isCounted ? countersTip(counters->second) : "")});
        }
    }

    const Scene& scene_;
    const Theme& theme_;
    const Run& run_;
    const Detail& detail_;
    std::optional<Focus> focus_;
    std::array<double, countColumns.size()> widths_{};
    DrawList list_;
};

} // namespace

DrawList sourceFigure(const Scene& scene) {
    const auto& detail = scene.run.launch.detail;
    if (!detail || detail->listing.empty()) return noticeFigure(scene, whyNoFocus(scene.run, scene.view));
    // The type grows only as far as the whole source stays in sight.
    const int lines = std::max(scene.run.sourceLineCount(), scene.other ? scene.other->sourceLineCount() : 0);
    return drawMagnified(scene, {600, 24 + 18.0 * (lines > 0 ? std::max(lines + 8, 16) : 30)},
                         [](const Scene& it) { return SourcePainter(it).draw(); });
}

} // namespace gg
