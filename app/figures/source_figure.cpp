// The kernel's source with the launch's counts in its margin, and its PTX beside it.
#include "app/figures/figures.h"
#include "app/figures/focus.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

namespace gg {
namespace {

struct Column {
    const char* name;
    const char* adviceKind;
    std::int64_t (*valueOf)(const Counters&);
};

constexpr std::array<Column, 4> allColumns{
    {{forTranslation("requests"), "",
      [](const Counters& c) {
          return c.globalRequests() + c.sharedRequests() + c.localRequests + c.constantRequests + c.textureRequests +
                 c.untracedRequests;
      }},
     {forTranslation("sectors"), "uncoalesced", [](const Counters& c) { return c.globalSectors() + c.localSectors; }},
     {forTranslation("conflicts"), "bank-conflict", [](const Counters& c) { return c.sharedBankConflicts; }},
     {forTranslation("diverged"), "divergence", [](const Counters& c) { return c.divergentBranches; }}}};

/// "9,216", "98.3K", "1.77M"
QString shortCount(std::int64_t count) {
    if (count < 10'000) return qt(grouped(count));
    auto value = static_cast<double>(count);
    const char* unit = " KMGTPE";
    for (; value >= 999.5; value /= 1000) ++unit;
    return qt(fmt::format("{:.3g}{}", value, *unit));
}

QString countersTip(const Counters& counters) {
    QString tip;
    for (const Column& column : allColumns)
        if (const auto value = column.valueOf(counters); value > 0)
            tip += QString("\n%1: %2").arg(translated(column.name), qt(grouped(value)));
    if (counters.globalRequests() > 0)
        tip += qi18n("\n{:.3g} sectors a global request", ratioOf(counters.globalSectors(), counters.globalRequests()));
    return tip;
}

class SourcePainter {
public:
    explicit SourcePainter(const Scene& scene)
        : scene_(scene), theme_(scene.theme), run_(scene.run), detail_(run_.launch.detail.value()),
          focus_(focusOf(run_, scene.view)),
          rows_(std::max(1, static_cast<int>((scene.size.height() - top) / rowHeight))) {}

    DrawList draw() && {
        const double width = scene_.size.width();
        const double split =
            run_.sourceLineCount() == 0 ? 0 : std::round(width - std::clamp(width * 0.3, 150.0, 460.0));
        if (split > 0) drawSource(split - 8);
        drawListing({split, 0, width - split, scene_.size.height()}, split == 0);
        return std::move(list_);
    }

private:
    static constexpr double top = 20, rowHeight = 18, columnWidth = 52;

    int firstRow(int current, int count, int scroll) const {
        const int last = std::max(0, count - rows_);
        return std::clamp(std::clamp(current - rows_ / 2, 0, last) + scroll, 0, last);
    }

    /// Draws the names for null. Returns where the margin ends.
    double drawMargin(const QRectF& row, const Counters* counters, int line) {
        QRectF cell(row.left(), row.top(), columnWidth, row.height());
        for (const Column& column : allColumns) {
            if (column.valueOf(run_.counters->launch) == 0) continue;
            const std::int64_t value = counters ? column.valueOf(*counters) : 0;
            const bool isAdvised = value > 0 && std::ranges::any_of(run_.findings, [&](const Finding& finding) {
                                       return finding.line == line && finding.kind == column.adviceKind;
                                   });
            if (isAdvised) list_.fill(cell.adjusted(4, 1, 0, -1), mixed(theme_.series[1], theme_.card, 0.65), 4);
            if (value > 0 || !counters)
                list_.text(cell.adjusted(0, 0, -3, 0), counters ? shortCount(value) : translated(column.name),
                           {counters ? theme_.ink : theme_.muted, 10, isAdvised}, Qt::AlignRight);
            cell.translate(columnWidth, 0);
        }
        return cell.left();
    }

    void drawSource(double width) {
        const int current = focus_ ? focus_->step().line : 0;
        const double margin = drawMargin({0, 0, width, top}, nullptr, 0);
        list_.text({margin + 36, 0, width - margin - 36, top}, qt(run_.source().name), {theme_.muted, 10});
        const int first = 1 + firstRow(current > 0 ? current : detail_.listing.at(0).line, run_.sourceLineCount(),
                                       scene_.view.sourceScroll);
        for (int line = first; line < first + rows_ && line <= run_.sourceLineCount(); ++line) {
            const QRectF row(0, top + (line - first) * rowHeight, width, rowHeight);
            const auto finding = std::ranges::find(run_.findings, line, &Finding::line);
            if (line == current) list_.fill(row, mixed(theme_.accent, theme_.card, 0.87), 4);
            const auto counters = run_.counters->byLine.find(line);
            const bool hasRun = counters != run_.counters->byLine.end();
            if (hasRun) drawMargin(row, &counters->second, line);
            const bool isHazard = finding != run_.findings.end() && !isAdvice(*finding);
            list_.text({margin, row.top(), 30, rowHeight}, QString::number(line),
                       {isHazard          ? theme_.bad
                        : line == current ? theme_.accent
                                          : theme_.muted,
                        11, isHazard || line == current},
                       Qt::AlignRight);
            const QString code = run_.sourceLine(line);
            // Half the indentation leaves more room for the code.
            list_.text(row.adjusted(margin + 36, 0, 0, 0),
                       code.mid(std::max<qsizetype>(0, code.indexOf(code.trimmed())) / 2),
                       {isHazard ? theme_.bad
                        : hasRun ? theme_.ink
                                 : theme_.muted,
                        11, false, true});
            list_.target(
                row, {.tip = code.trimmed() + (hasRun ? countersTip(counters->second) : ""), .act = seekLine(line)});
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

    void drawListing(const QRectF& box, bool standsAlone) {
        list_.fill(box, theme_.tile, 6);
        const double left = (standsAlone ? drawMargin({box.left(), 0, box.width(), top}, nullptr, 0) : box.left()) + 8;
        list_.text({left, 0, 100, top}, "PTX", {theme_.muted, 10});
        const int event = !focus_ ? -1 : focus_->moment.event >= 0 ? focus_->moment.event : focus_->step().firstEvent;
        const int current = event < 0 ? 0 : detail_.sites[focus_->events()[event].site].instruction;
        const auto count = static_cast<int>(detail_.listing.size());
        const int first = firstRow(current, count, standsAlone ? scene_.view.sourceScroll : 0);
        for (int number = first; number < std::min(count, first + rows_); ++number) {
            const auto& [line, text] = detail_.listing[number];
            const QRectF row(box.left(), top + (number - first) * rowHeight, box.width(), rowHeight);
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
    int rows_;
    DrawList list_;
};

} // namespace

DrawList sourceFigure(const Scene& scene) {
    const auto& detail = scene.run.launch.detail;
    return detail && !detail->listing.empty() ? SourcePainter(scene).draw()
                                              : noticeFigure(scene, whyNoFocus(scene.run, scene.view));
}

} // namespace gg
