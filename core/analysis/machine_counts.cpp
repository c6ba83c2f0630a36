#include "core/analysis/machine_counts.h"

#include "core/analysis/machine_costs.h"
#include "core/analysis/machine_flow.h"
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

#include <cmath>

namespace gg {
namespace {

class MachineCounter {
public:
    MachineCounter(const Launch& launch, MachineCounts& counts)
        : detail_(launch.detail.value()), code_(*launch.machineCode), outline_(code_, detail_.sites, detail_.listing),
          flow_(outline_, detail_, launch.shape), costs_(outline_, detail_), counts_(counts) {}

    void count() {
        counts_.ptxPasses = flow_.ofPtx;
        for (const auto& copies : outline_.copiesOf) counts_.isKept.push_back(!copies.empty());
        for (const Total& total : detail_.totals) countSite(total);
        for (int number = 0; number < std::ssize(outline_.operations); ++number) countInstruction(number);
        writeNotes();
    }

private:
    enum Doubt { UnlikeBlocks, PartedLoop, OtherLanes, Retries, PartialSpills, DoubtCount };

    int lineOf(int number) const {
        const int instruction = code_.instructions[number].instruction;
        return instruction < 0 ? 0 : detail_.listing[instruction].line;
    }
    const Passes& passesOf(int number) const { return flow_.ofBlock[outline_.blockOf[number]]; }

    void add(int number, int line, const Counters& counters) {
        for (Counters* sum : {&counts_.all, &counts_.byLine[line]}) *sum += counters;
        if (number >= 0) counts_.byInstruction[number] += counters;
    }
    Counters countersOf(const Total& total) const {
        Counters counters;
        counters.add(detail_, total);
        return counters;
    }
    void doubt(Doubt why, int line, const Counters& counters) {
        counts_.estimated += counters;
        doubts_.at(why).insert(line);
    }

    void countSite(const Total& total) {
        const Site& site = detail_.sites[total.site];
        Counters same = countersOf(total);
        if (site.kind == Site::Kind::Step) return add(-1, site.line, {.tensorFlops = same.tensorFlops});
        if (site.kind == Site::Kind::Branch) return;
        if (!site.isAccess() || site.via != Site::Via::Lanes) {
            // Nothing merges or removes these. A fragment's requests are already those of its machine instructions.
            const auto& copies = outline_.copiesOf[total.site];
            for (const int number : site.isAccess() ? copies : std::vector<int>())
                counts_.byInstruction[number] += countersOf(shareOf(total, number));
            if (site.isAccess()) counts_.accesses.push_back(total);
            return add(-1, site.line, same);
        }
        Total sum{total.site, total.area};
        for (const int number : outline_.copiesOf[total.site]) sum.add(countAccess(total, number));
        if (sum.count > 0) counts_.accesses.push_back(sum);
    }

    static Total scaledBy(Total total, double share) {
        for (std::int64_t* value : {&total.count, &total.lanes, &total.cost, &total.need})
            *value = std::llround(static_cast<double>(*value) * share);
        return total;
    }

    /// A fragment's machine instructions each make a part of its requests.
    Total shareOf(const Total& total, int number) const {
        std::int64_t all = 0;
        for (const int copy : outline_.copiesOf[total.site]) all += passesOf(copy).warps;
        return scaledBy(total, ratioOf(passesOf(number).warps, all));
    }

    /// The share of its site's requests that one machine instruction makes.
    double shareOfCopy(int site, int number) const {
        const int instruction = detail_.sites[site].instruction;
        const bool isUnrolled = outline_.unrolledLoopOf(instruction) != nullptr;
        std::set<int> blocks;
        for (const int copy : outline_.copiesOf[site]) blocks.insert(outline_.blockOf[copy]);
        // In an unrolled loop, a round may have no copy of its own, since ptxas also merges across rounds.
        if (isUnrolled)
            for (const auto& copy : outline_.unrolledLoopOf(instruction)->copies) blocks.insert(copy.block);
        std::int64_t all = 0;
        for (const int block : blocks) all += flow_.ofBlock[block].warps * (isUnrolled ? outline_.roundsOf(block) : 1);
        return all == 0 ? 1.0 / static_cast<double>(outline_.copiesOf[site].size())
                        : ratioOf(passesOf(number).warps, all);
    }

    Total countAccess(const Total& total, int number) {
        const Site& site = detail_.sites[total.site];
        const MachineOperation& operation = outline_.operations[number];
        const auto [cost, isExact] = costs_.of(total, number);
        // Each copy gets what is left to the sum so far, so that rounding loses nothing.
        double& before = shares_[{total.site, total.area, operation.bytes}];
        const Total earlier = scaledBy(cost, before);
        const Passes& inPtx = flow_.ofPtx[site.instruction];
        const bool isMoved = outline_.copiesOf[total.site].size() == 1 && !operation.isPredicated() &&
                             !outline_.unrolledLoopOf(site.instruction) && passesOf(number) != inPtx;
        before += isMoved && !flow_.hasGuesses ? ratioOf(passesOf(number).warps, inPtx.warps)
                                               : shareOfCopy(total.site, number);
        Total own = scaledBy(cost, before);
        own.add(scaledBy(earlier, -1));
        // L1 takes a wide access to local memory word by word.
        if (total.area == LocalArea) own.count *= ceilDiv(operation.bytes, 4);
        const Counters counters = countersOf(own);
        add(number, site.line, counters);
        if (own.count == 0 && !isMoved) return own;

        if (!isExact) doubt(UnlikeBlocks, site.line, countersOf({total.site, total.area, 0, 0, 1}));
        if (std::ranges::any_of(flow_.partedLoops, [&](const PtxLoop& it) { return it.holds(site.instruction); }))
            doubt(PartedLoop, site.line, counters);
        else if (isMoved)
            doubt(OtherLanes, site.line, countersOf(cost));
        if (operation.has(".CAST") ||
            (operation.has(".CAS") && !Mnemonic(detail_.listing[site.instruction].text).has(".cas")))
            doubt(Retries, site.line, counters);
        return own;
    }

    /// An access that the PTX lacks is a spill, or the load with which an atomic's loop of retries starts.
    void countAddedAccess(int number) {
        const MachineOperation& operation = outline_.operations[number];
        const auto [warps, lanes] = passesOf(number);
        const int words = ceilDiv(operation.bytes, 4);
        Counters own;
        if (outline_.isSpill(number)) {
            own = {.localRequests = warps * words,
                   .localSectors = std::max(warps, ceilDiv<std::int64_t>(lanes, 8)) * words};
            counts_.spills += own;
            if (flow_.hasGuesses || operation.isPredicated() || lanes != warps * laneCount)
                doubt(PartialSpills, lineOf(number), own);
        } else {
            if (operation.is("LDS")) own = {.sharedLoadRequests = warps, .sharedLoadWavefronts = warps};
            if (operation.is("STS")) own = {.sharedStoreRequests = warps, .sharedStoreWavefronts = warps};
            if (operation.is("LDG", "LD")) own = {.globalLoadRequests = warps, .globalLoadSectors = warps};
            if (operation.is("STG", "ST")) own = {.globalStoreRequests = warps, .globalStoreSectors = warps};
            const int instruction = code_.instructions[number].instruction;
            const bool isOfAtomic = instruction >= 0 && Mnemonic(detail_.listing[instruction].text).is("atom", "red");
            if (own != Counters()) doubt(isOfAtomic ? Retries : OtherLanes, lineOf(number), own);
        }
        if (own != Counters()) add(number, lineOf(number), own);
    }

    void countInstruction(int number) {
        const MachineOperation& operation = outline_.operations[number];
        const int block = outline_.blockOf[number];
        Passes& own = counts_.passes.emplace_back(passesOf(number));
        if (operation.is("BRX")) own.warps += flow_.divergence[block]; // It is issued once for each target.
        const int site = outline_.siteOf[number];
        counts_.madeOf.push_back(site < 0 ? code_.instructions[number].instruction : detail_.sites[site].instruction);
        counts_.isSpill.push_back(outline_.isSpill(number));
        if (own.warps == 0) return;
        if (operation.access && outline_.siteOf[number] < 0) countAddedAccess(number);
        if (number == outline_.blocks[block].last() && flow_.divergence[block] > 0)
            add(number, lineOf(number), {.divergentBranches = flow_.divergence[block]});
        // The lanes that pass a predicate are those that ran the PTX behind the branch that it stands for.
        const int instruction = code_.instructions[number].instruction;
        const std::int64_t acting = operation.isPredicated() && instruction >= 0
                                        ? std::min(own.lanes, flow_.ofPtx[instruction].lanes)
                                        : own.lanes;
        add(-1, lineOf(number),
            {.branches = operation.isBranch() ? own.warps : 0,
             .warpInstructions = own.warps,
             .threadInstructions = own.lanes,
             .flops = acting * operation.flops()});
        if (operation.control == MachineOperation::Control::Call && code_.instructions[number].targets.empty())
            callsOutside_ = true;
    }

    void writeNotes() {
        constexpr std::array<const char*, DoubtCount> reasons{
            forTranslation("they are scaled up from the blocks whose lanes were recorded"),
            forTranslation("ptxas has unrolled a loop that the lanes of a warp leave at different times"),
            forTranslation("ptxas has moved or combined them, so other lanes run them together"),
            forTranslation("an atomic there is tried again until it succeeds, and only its first try is counted"),
            forTranslation("it is not known which lanes spill")};
        for (int why = 0; why < DoubtCount; ++why)
            if (!doubts_.at(why).empty())
                counts_.notes.push_back(
                    i18n("The machine code's counts of the accesses on {} are estimates, because {}.",
                         linesText(doubts_.at(why)), translated(reasons.at(why))));
        const bool isUnsure = flow_.hasGuesses || !doubts_[OtherLanes].empty() || !doubts_[Retries].empty();
        const char* why = nullptr;
        if (flow_.mayJoinEarly) why = translated("lanes that have parted may meet again sooner than they must");
        if (flow_.skipsSlowPaths) why = translated("they assume that no division or root needs its slow path");
        if (callsOutside_) why = translated("they leave out printf, malloc and calls through pointers");
        if (isUnsure) why = translated("the PTX does not show every way that lanes take through it");
        if (!why) return;
        counts_.estimated += {.branches = 1, .warpInstructions = 1, .threadInstructions = 1};
        if (isUnsure || callsOutside_ || flow_.skipsSlowPaths)
            counts_.estimated += {.divergentBranches = 1, .flops = 1};
        counts_.notes.push_back(
            i18n("The machine code's counts of instructions and branches are estimates, because {}.", why));
    }

    const Detail& detail_;
    const MachineCode& code_;
    MachineOutline outline_;
    MachineFlow flow_;
    MachineCosts costs_;
    MachineCounts& counts_;
    std::map<std::array<int, 3>, double> shares_;
    std::array<std::set<int>, DoubtCount> doubts_; ///< The lines that each is about
    bool callsOutside_ = false;
};

} // namespace

MachineCounts::MachineCounts(const Launch& launch) { MachineCounter(launch, *this).count(); }

std::optional<MachineCounts> machineCountsOf(const Launch& launch) {
    return launch.detail && launch.machineCode ? std::optional(MachineCounts(launch)) : std::nullopt;
}

} // namespace gg
