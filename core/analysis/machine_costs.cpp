#include "core/analysis/machine_costs.h"

#include "core/base/numbers.h"
#include "core/detail/requests.h"

#include <cmath>

namespace gg {
namespace {

/// A bank serves one lane's atomic at a time. L1 sends a sector once for each lane that updates one of its addresses.
int costOfQueue(const Lanes<Bits>& places, Mask lanes, int bytes) {
    std::map<Bits, int> turns;
    const bool isShared = areaOf(places[firstLane(lanes)]) == SharedArea;
    forEachLane(lanes, [&](int lane) {
        const int sharers = std::popcount(lanesWhere(lanes, [&](int other) { return places[other] == places[lane]; }));
        int& own = turns[isShared ? places[lane] / 4 % bankCount : places[lane] / sectorBytes];
        own = isShared ? own + 1 : std::max(own, sharers);
    });
    int cost = 0;
    for (const auto& [where, own] : turns) cost = isShared ? std::max(cost, own) : cost + own;
    return std::max(cost, costOf(places, lanes, bytes, false).cost);
}

} // namespace

Lanes<Bits> widenedPlaces(const Detail& detail, const Event& event, int bytes) {
    auto places = detail.placesOf(event);
    for (Bits& place : places) place -= place % bytes;
    return places;
}

MachineCosts::MachineCosts(const MachineOutline& outline, const Detail& detail)
    : outline_(outline), detail_(detail), events_(detail.sites.size()) {
    std::vector<char> isNeeded(detail.sites.size());
    for (int number = 0; number < std::ssize(outline.siteOf); ++number)
        if (const int site = outline.siteOf[number]; site >= 0 && detail.sites[site].isAccess())
            isNeeded[site] |= char{ruleOf(number) == Rule::OtherWidth || ruleOf(number) == Rule::LanesQueue};
    if (std::ranges::count(isNeeded, 1) == 0) return;
    const auto costsTheSame = [](const Event& one, const Event& other) {
        return one.pattern == other.pattern && one.acting == other.acting && areaOf(one.first) == areaOf(other.first) &&
               (one.first - other.first) % (areaOf(one.first) == SharedArea ? 16 : sectorBytes) == 0;
    };
    const auto [first, last] = std::ranges::minmax_element(detail.blocks, {}, &BlockDetail::block);
    for (const auto& block : detail.blocks) {
        const bool isInner = block.block != first->block && block.block != last->block;
        for (const auto& warp : block.warps)
            for (const Event& event : warp.events) {
                auto& seen = events_[event.site];
                if (!isNeeded[event.site]) continue;
                if (seen.empty() || seen.back().isInner != isInner || !costsTheSame(*seen.back().event, event))
                    seen.push_back({&event, 0, isInner});
                seen.back().times += 1;
            }
    }
}

MachineCosts::Rule MachineCosts::ruleOf(int number) const {
    const MachineOperation& operation = outline_.operations[number];
    const Site& site = detail_.sites[outline_.siteOf[number]];
    if (site.via != Site::Via::Lanes || operation.is("LDGSTS", "LDC")) return Rule::AsInPtx;
    if (site.kind != Site::Kind::Atomic) return operation.bytes == site.bytes ? Rule::AsInPtx : Rule::OtherWidth;
    if (operation.has(".POPC")) return Rule::AsInPtx; // It counts the lanes that name one address.
    const auto& block = outline_.blocks[outline_.blockOf[number]];
    // The vote for the lane that acts bears the line of the first atomic that needs it.
    for (int other = block.first; other < number && operation.isPredicated(); ++other) {
        const int instruction = outline_.code.instructions[other].instruction;
        if (outline_.operations[other].is("VOTEU", "VOTE", "REDUX") && instruction >= 0 &&
            Mnemonic(detail_.listing[instruction].text).is("atom", "red"))
            return Rule::OneLane;
    }
    return Rule::LanesQueue;
}

MachineCosts::Sample MachineCosts::sampleOf(const Total& total, Rule rule, int bytes, bool isOfInnerBlocks) const {
    const Site& site = detail_.sites[total.site];
    const bool isLoad = site.kind == Site::Kind::Load;
    Sample sample;
    for (const auto& [event, count, isInner] : events_[total.site]) {
        if (isInner != isOfInnerBlocks) continue;
        const auto places = detail_.placesOf(*event);
        const Mask lanes = lanesWhere(event->acting, [&](int lane) { return areaOf(places[lane]) == total.area; });
        if (lanes == 0) continue;
        const RequestCost before = costOf(places, lanes, site.bytes, isLoad);
        const RequestCost after = rule == Rule::LanesQueue
                                      ? RequestCost{costOfQueue(places, lanes, bytes), before.need}
                                      : costOf(widenedPlaces(detail_, *event, bytes), lanes, bytes, isLoad);
        sample.isEven = sample.isEven && sample.inMachine.cost == sample.inMachine.count * after.cost;
        sample.inPtx.add({0, 0, count, count * std::popcount(lanes), count * before.cost, count * before.need});
        sample.inMachine.add({0, 0, count, count * std::popcount(lanes), count * after.cost, count * after.need});
    }
    return sample;
}

MachineCost MachineCosts::of(const Total& total, int number) const {
    const Rule rule = ruleOf(number);
    const int bytes = rule == Rule::OtherWidth ? outline_.operations[number].bytes : detail_.sites[total.site].bytes;
    const bool isShared = total.area == SharedArea;
    Total result = total;
    if (rule == Rule::OneLane) {
        result.lanes = result.cost = total.count;
        result.need = total.count * (isShared ? 1 : bytes);
        // A predicated atomic beside a combined one has its own lanes, which would show in more than one address.
        return total.need == result.need && (!isShared || total.cost == total.count) ? MachineCost{result}
                                                                                     : MachineCost{total, false};
    }
    if (rule == Rule::AsInPtx) return {total};
    // The totals show if no two lanes share an address, and if all of them do.
    if (rule == Rule::LanesQueue && !isShared && total.need == total.lanes * bytes) return {total};
    if (rule == Rule::LanesQueue && (total.lanes == total.count || (!isShared && total.need == total.count * bytes))) {
        result.cost = total.lanes;
        return {result};
    }
    // The recorded blocks count as they are, and the others as the inner ones among them.
    const Sample outer = sampleOf(total, rule, bytes, false);
    const Sample inner = sampleOf(total, rule, bytes, true);
    const Sample& usual = inner.inPtx.count > 0 ? inner : outer;
    if (usual.inPtx.count == 0) return {total, false};
    const std::int64_t unseen = total.count - outer.inPtx.count - inner.inPtx.count;
    const auto whole = [&](Total Sample::* side, std::int64_t Total::* field) {
        return outer.*side.*field + inner.*side.*field +
               std::llround(ratioOf(unseen, usual.inPtx.count) * static_cast<double>(usual.*side.*field));
    };
    result.cost = whole(&Sample::inMachine, &Total::cost);
    result.need = whole(&Sample::inMachine, &Total::need);
    const bool isAlike =
        whole(&Sample::inPtx, &Total::cost) == total.cost && whole(&Sample::inPtx, &Total::lanes) == total.lanes;
    // Which lanes of an atomic meet mostly depends on the data, which differs from block to block.
    return {result, unseen == 0 || (isAlike && (usual.isEven || rule == Rule::OtherWidth))};
}

} // namespace gg
