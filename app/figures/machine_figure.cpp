// The source, its PTX and its machine code side by side. One line is followed through all three.
#include "app/figures/count_columns.h"
#include "app/figures/figures.h"
#include "app/figures/focus.h"
#include "app/figures/magnify.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/machine/opcodes.h"

namespace gg {
namespace {

struct Difference {
    const char* name = "";
    std::int64_t Counters::* counter = nullptr;
};

constexpr auto shownDifferences =
    std::to_array<Difference>({{forTranslation("shared loads"), &Counters::sharedLoadRequests},
                               {forTranslation("shared stores"), &Counters::sharedStoreRequests},
                               {forTranslation("bank conflicts"), &Counters::sharedBankConflicts},
                               {forTranslation("divergent branches"), &Counters::divergentBranches},
                               {forTranslation("requests to local memory"), &Counters::localRequests},
                               {forTranslation("global loads"), &Counters::globalLoadRequests},
                               {forTranslation("global stores"), &Counters::globalStoreRequests},
                               {forTranslation("sectors of atomics"), &Counters::globalAtomicSectors},
                               {forTranslation("instructions"), &Counters::warpInstructions}});

/// One of the three listings, of which some rows are in sight.
struct Pane {
    static constexpr double rowHeight = 17, headHeight = 22;

    QRectF box;
    int first = 0, end = 0;

    int room() const { return std::max(1, static_cast<int>((box.height() - headHeight - 4) / rowHeight)); }
    bool shows(int number) const { return number >= first && number < end; }
    QRectF row(int number) const {
        return {box.left(), box.top() + headHeight + (number - first) * rowHeight, box.width(), rowHeight};
    }
    /// Shows the stretch of rows that has the most weight, moved by so many rows.
    void show(const std::vector<double>& weights, int scroll) {
        const int last = std::max(0, static_cast<int>(weights.size()) - room());
        double sum = 0;
        double most = 0;
        int from = 0;
        int to = 0; // Equally good stretches follow each other, and the middle one has its weight in the middle.
        for (int number = 0; number < std::ssize(weights); ++number) {
            sum += weights[number] - (number >= room() ? weights[number - room()] : 0);
            if (sum > most + 0.5) most = sum, from = to = number;
            if (sum > most - 0.5 && to == number - 1) to = number;
        }
        // What is too long to be seen whole is shown from its start.
        const bool overflows =
            from + 1 < std::ssize(weights) && weights[from + 1] == weights[from] && weights[from] > 1;
        first = std::clamp(std::clamp((overflows ? from : (from + to) / 2) - room() + 1, 0, last) + scroll, 0, last);
        end = std::min(first + room(), static_cast<int>(weights.size()));
    }
};

class MachinePainter {
public:
    explicit MachinePainter(const Scene& scene)
        : scene_(scene), theme_(scene.theme), run_(scene.run), detail_(run_.launch.detail.value()),
          code_(run_.launch.machineCode->instructions), counts_(run_.machine.value()), line_(followedLine()) {
        for (int site = 0; site < std::ssize(detail_.sites); ++site)
            if (detail_.sites[site].isAccess() || detail_.sites[site].kind == Site::Kind::Branch)
                siteOf_.try_emplace(detail_.sites[site].instruction, site);
    }

    DrawList draw() && {
        drawDifferences();
        layOut();
        if (!source_.box.isEmpty()) drawSource();
        drawPtx();
        drawSass();
        drawLinks();
        return std::move(list_);
    }

private:
    static constexpr double top = 52, gap = 52, countWidth = 44;

    int lineOf(const MachineInstruction& it) const {
        return it.instruction < 0 ? 0 : detail_.listing[it.instruction].line;
    }
    bool isFollowed(int line) const { return line == line_ && (line > 0 || run_.sourceLineCount() == 0); }
    QColor tint() const { return mixed(theme_.accent, theme_.tile, 0.88); }

    int followedLine() const {
        if (scene_.view.machine.line > 0) return scene_.view.machine.line;
        const auto busiest =
            std::ranges::max_element(counts_.byLine, {}, [](const auto& line) { return line.second.warpInstructions; });
        return busiest == counts_.byLine.end() ? 0 : busiest->first;
    }

    Hit hitOf(int line, const QString& tip) const {
        if (line == 0) return {.tip = tip};
        return {.tip = tip, .act = [line](ViewState& view) { view.machine = {line}; }};
    }

    void drawDifferences() {
        double left = 0;
        for (const auto& [name, counter] : shownDifferences) {
            const std::int64_t inPtx = run_.counters->launch.*counter;
            if (inPtx == counts_.all.*counter) continue;
            const TextStyle label{theme_.muted, 10};
            const TextStyle before{theme_.muted, 13};
            const TextStyle after{theme_.ink, 13, true};
            const QString from = qt(grouped(inPtx)) + " → ";
            const QString to = (counts_.estimated.*counter != 0 ? "≈ " : "") + qt(grouped(counts_.all.*counter));
            const double width =
                24 + std::max(label.widthOf(translated(name)), before.widthOf(from) + after.widthOf(to));
            if (left + width > scene_.size.width()) return;
            const QRectF box(left, 0, width, top - 8);
            list_.fill(box, theme_.tile, 6);
            list_.text({left + 10, 4, width, 16}, translated(name), label);
            list_.text({left + 10, 20, width, 20}, from, before);
            list_.text({left + 10 + before.widthOf(from), 20, width, 20}, to, after);
            const QString both =
                qi18n("{}: {} in the PTX, {} in the machine code", translated(name), grouped(inPtx), to);
            list_.target(box,
                         {.tip = counts_.estimated.*counter == 0 ? both : both + '\n' + qt(join(counts_.notes, "\n"))});
            left += width + 8;
        }
    }

    void layOut() {
        const double width = scene_.size.width();
        const bool hasSource = run_.sourceLineCount() > 0 && width >= 700;
        const double sourceWidth = hasSource ? std::round(0.37 * width) : 0;
        const double left = hasSource ? sourceWidth + 20 : 0;
        const double ptxWidth = std::round((width - left - gap) * 0.52);
        const double height = scene_.size.height() - top;
        source_.box = {0, top, sourceWidth, height};
        ptx_.box = {left, top, ptxWidth, height};
        sass_.box = {left + ptxWidth + gap, top, width - left - ptxWidth - gap, height};

        std::vector<double> weights(run_.sourceLineCount());
        if (line_ > 0 && line_ <= std::ssize(weights)) weights[line_ - 1] = 1;
        source_.show(weights, 0);
        // A line may have several copies, and the one that runs most is shown. The PTX then follows the machine code.
        weights.clear();
        for (std::size_t number = 0; number < code_.size(); ++number) {
            const auto runs = static_cast<double>(counts_.passes[number].warps);
            weights.push_back(isFollowed(lineOf(code_[number])) ? 1 + runs : std::min(runs, 1.0));
        }
        sass_.show(weights, scene_.view.machine.scroll);
        weights.clear();
        for (const auto& instruction : detail_.listing) weights.push_back(isFollowed(instruction.line) ? 1 : 0);
        for (int number = sass_.first; number < sass_.end; ++number)
            if (const int own = code_[number].instruction; own >= 0)
                weights[own] += isFollowed(lineOf(code_[number])) || scene_.view.machine.scroll != 0 ? 4 : 0;
        ptx_.show(weights, 0);
    }

    void drawHead(const Pane& pane, const QString& title, const QString& counted) {
        list_.fill(pane.box, theme_.tile, 6);
        const QRectF head(pane.box.left() + 8, pane.box.top() + 2, pane.box.width() - 16, Pane::headHeight - 4);
        const TextStyle style{theme_.muted, 10};
        list_.text(head.adjusted(0, 0, -style.widthOf(counted) - 8, 0), title, {theme_.ink, 10, true});
        list_.text(head, counted, style, Qt::AlignRight);
    }

    struct Row {
        QString number, text, remark;
        std::int64_t count = 0;
        int line = 0;
        QString tip;
    };

    void drawRow(const QRectF& box, double numberWidth, const Row& row) {
        const bool isOwn = isFollowed(row.line);
        if (isOwn && row.line > 0) list_.fill(box, tint());
        const QColor ink = row.count == 0 ? mixed(theme_.muted, theme_.tile, 0.3) : isOwn ? theme_.ink : theme_.muted;
        if (!row.number.isEmpty())
            list_.text({box.left(), box.top(), numberWidth, box.height()}, row.number,
                       {isOwn ? theme_.accent : theme_.muted, 9, false, true}, Qt::AlignRight);
        const TextStyle code{ink, 10, false, true};
        const TextStyle remark{theme_.ink, 9};
        const double left = box.left() + numberWidth + 8;
        const double badgeWidth = row.remark.isEmpty() ? 0 : remark.widthOf(row.remark) + 12;
        double right = box.right() - 8;
        // Where room is short, an address tells more about a remark than the count does, which the tip has too.
        if (badgeWidth == 0 || left + code.widthOf(row.text) + badgeWidth + 4 + countWidth <= right) {
            right -= countWidth;
            if (row.count > 0)
                list_.text({right, box.top(), countWidth, box.height()}, shortCount(row.count), {ink, 10},
                           Qt::AlignRight);
        }
        if (badgeWidth > 0) {
            const QRectF badge(right - badgeWidth, box.top() + 2, badgeWidth, box.height() - 4);
            list_.fill(badge, mixed(theme_.series[1], theme_.tile, 0.65), 4);
            list_.text(badge, row.remark, remark, Qt::AlignHCenter);
            right -= badgeWidth + 4;
        }
        list_.text({left, box.top(), right - left, box.height()}, row.text, code);
        list_.target(box, hitOf(row.line, row.text.trimmed() + row.tip));
    }

    void drawSource() {
        drawHead(source_, qt(run_.source().name), translated("machine instructions run"));
        for (int line = source_.first + 1; line <= source_.end; ++line) {
            const Counters& own = countersIn(counts_.byLine, line);
            const QString whole = run_.sourceLine(line);
            drawRow(source_.row(line - 1), 26,
                    {QString::number(line), whole.mid(whole.indexOf(whole.trimmed()) / 2), "", own.warpInstructions,
                     line, countersTip(countersIn(run_.counters->byLine, line), &own)});
            list_.place(Subject::line(line), source_.row(line - 1));
        }
    }

    /// What ptxas has done with an access or a branch that has no machine instruction of its own.
    QString fateOf(int instruction) const {
        const auto found = siteOf_.find(instruction);
        if (found == siteOf_.end() || counts_.isKept[found->second]) return {};
        const Site& site = detail_.sites[found->second];
        if (site.kind == Site::Kind::Branch)
            return countersIn(run_.counters->byInstruction, instruction).divergentBranches > 0
                       ? translated("predicated")
                       : "";
        if (Mnemonic(detail_.listing[instruction].text).has(".const") || site.via != Site::Via::Lanes) return {};
        return run_.widenings[found->second].into >= 0 ? translated("merged") : translated("removed");
    }

    QString mergeTip(int instruction) const {
        const auto found = siteOf_.find(instruction);
        if (found == siteOf_.end() || run_.widenings[found->second].into < 0) return {};
        return '\n' +
               qi18n("ptxas has merged it with its neighbours in memory, so one wider request does the work of all.");
    }

    static QString runsTip(const Passes& passes) {
        if (passes.warps == 0) return '\n' + qi18n("It never ran.");
        return '\n' + qi18n("Warps ran it {}, with {:.3g} lanes on average.", counted(passes.warps, "time"),
                            ratioOf(passes.lanes, passes.warps));
    }

    void drawPtx() {
        drawHead(ptx_, "PTX", translated("times run"));
        for (int number = ptx_.first; number < ptx_.end; ++number) {
            const auto& [line, text] = detail_.listing[number];
            const Passes& passes = counts_.ptxPasses[number];
            drawRow(
                ptx_.row(number), 0,
                {"", qt(text), fateOf(number), passes.warps, line,
                 mergeTip(number) + runsTip(passes) + countersTip(countersIn(run_.counters->byInstruction, number))});
        }
    }

    void drawSass() {
        drawHead(sass_, qi18n("Machine code (SASS) for sm_{}", run_.trace.device.compiledArchitecture()),
                 (counts_.estimated.warpInstructions != 0 ? "≈ " : "") + qt(translated("times run")));
        for (int number = sass_.first; number < sass_.end; ++number) {
            const Counters& own = countersIn(counts_.byInstruction, number);
            const std::string remark =
                counts_.isSpill[number]       ? translated("spill")
                : own.sharedBankConflicts > 0 ? i18n("conflicts: {}", shortCount(own.sharedBankConflicts))
                : own.divergentBranches > 0   ? i18n("diverged: {}", shortCount(own.divergentBranches))
                                              : "";
            drawRow(sass_.row(number), 34,
                    {qt(fmt::format("{:04x}", code_[number].address)), qt(code_[number].text), qt(remark),
                     counts_.passes[number].warps, lineOf(code_[number]),
                     runsTip(counts_.passes[number]) + countersTip(own)});
        }
    }

    void link(const QRectF& from, const QRectF& to, const QColor& colour, double width) {
        const QPointF start(from.right(), from.center().y());
        const QPointF end(to.left(), to.center().y());
        const double middle = (start.x() + end.x()) / 2;
        QPainterPath path(start);
        path.cubicTo({middle, start.y()}, {middle, end.y()}, end);
        list_.add(Outline{path, QPen(colour, width), Qt::NoBrush});
    }

    void drawLinks() {
        const QColor faint = mixed(theme_.accent, theme_.card, 0.7);
        for (int number = ptx_.first; number < ptx_.end && !source_.box.isEmpty(); ++number)
            if (isFollowed(detail_.listing[number].line) && source_.shows(line_ - 1) &&
                (number == ptx_.first || detail_.listing[number - 1].line != line_))
                link(source_.row(line_ - 1), ptx_.row(number), theme_.accent, 1.2);
        std::multimap<int, int> mergedInto;
        for (const auto& [instruction, site] : siteOf_)
            if (const int into = run_.widenings[site].into; into >= 0 && ptx_.shows(instruction))
                mergedInto.emplace(detail_.sites[into].instruction, instruction);
        // Merges are what there is to see, so they lie on top.
        for (const bool drawsMerges : {false, true})
            for (int number = sass_.first; number < sass_.end; ++number) {
                const int own = counts_.madeOf[number];
                const bool isAccess = counts_.byInstruction.contains(number) && !counts_.isSpill[number];
                if (!isFollowed(lineOf(code_[number])) || drawsMerges != (isAccess && mergedInto.contains(own)))
                    continue;
                const QColor colour = drawsMerges                      ? theme_.series[1]
                                      : isAccess && mergedInto.empty() ? theme_.accent
                                                                       : faint;
                if (ptx_.shows(own)) link(ptx_.row(own), sass_.row(number), colour, drawsMerges ? 1.6 : 1);
                for (auto [merged, end] = mergedInto.equal_range(own); drawsMerges && merged != end; ++merged)
                    link(ptx_.row(merged->second), sass_.row(number), colour, 1.6);
            }
    }

    const Scene& scene_;
    const Theme& theme_;
    const Run& run_;
    const Detail& detail_;
    const std::vector<MachineInstruction>& code_;
    const MachineCounts& counts_;
    int line_;
    std::map<int, int> siteOf_; ///< For the accesses and branches of the PTX
    Pane source_, ptx_, sass_;
    DrawList list_;
};

} // namespace

DrawList machineFigure(const Scene& scene) {
    const Launch& launch = scene.run.launch;
    if (!launch.detail) return noticeFigure(scene, whyNoFocus(scene.run, scene.view));
    if (!launch.whyNoMachineCode.empty()) return noticeFigure(scene, qt(launch.whyNoMachineCode));
    if (!scene.run.machine || launch.detail->listing.empty())
        return noticeFigure(scene, scene.view.fetchesDetail
                                       ? translated("Reading the machine code…")
                                       : translated("This recording has no machine code. Run it again to see that."));
    return drawMagnified(scene, {1100, 480}, [](const Scene& it) { return MachinePainter(it).draw(); });
}

} // namespace gg
