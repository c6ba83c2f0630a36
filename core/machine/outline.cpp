#include "core/machine/outline.h"

#include "core/base/numbers.h"

namespace gg {

MachineOutline::MachineOutline(const MachineCode& machineCode, const std::vector<Site>& ptxSites,
                               const std::vector<ListedInstruction>& ptxListing)
    : code(machineCode), sites(ptxSites), listing(ptxListing), siteOf(code.instructions.size(), -1),
      copiesOf(sites.size()) {
    for (const MachineInstruction& instruction : code.instructions) operations.emplace_back(instruction.text);
    findBlocks();
    findSitesOfInstructions();
    for (int site = 0; site < std::ssize(sites); ++site) separateNeighbours(site);
    for (const PtxLoop& loop : code.loops) findCopiesOf(loop);
}

const MachineOutline::UnrolledLoop* MachineOutline::unrolledLoopOf(int instruction) const {
    const auto found =
        std::ranges::find_if(unrolledLoops, [&](const UnrolledLoop& loop) { return loop.ptx.holds(instruction); });
    return found == unrolledLoops.end() ? nullptr : &*found;
}

int MachineOutline::roundsOf(int block) const {
    for (const UnrolledLoop& loop : unrolledLoops)
        for (const auto& copy : loop.copies)
            if (copy.block == block) return copy.rounds;
    return 1;
}

int MachineOutline::homeOf(int block) const {
    std::vector<int> instructions;
    for (int number = blocks[block].first; number < blocks[block].end; ++number)
        if (const int own = code.instructions[number].instruction; own >= 0 && !operations[number].isPredicated())
            instructions.push_back(own);
    return instructions.empty() ? code.instructions[blocks[block].last()].instruction : median(std::move(instructions));
}

bool MachineOutline::isSpill(int number) const { return operations[number].area == LocalArea && siteOf[number] < 0; }

void MachineOutline::findBlocks() {
    using enum MachineOperation::Control;
    const auto count = static_cast<int>(operations.size());
    std::vector<bool> starts(count + 1);
    for (int number = 0; number < count; ++number) {
        const auto control = operations[number].control;
        if (control == Jump || control == Leave || control == Rejoin) starts[number + 1] = true;
        if (control != Jump && control != Call) continue;
        for (const int target : code.instructions[number].targets) starts[target] = true;
    }
    for (int number = 0; number < count; ++number) {
        if (number == 0 || starts[number]) blocks.push_back({number});
        blocks.back().end = number + 1;
        blockOf.push_back(static_cast<int>(blocks.size()) - 1);
    }
    for (int number = 0; number < count; ++number) {
        Block& block = blocks[blockOf[number]];
        const MachineOperation& operation = operations[number];
        for (const int target : code.instructions[number].targets) {
            if (operation.control == Call) block.callees.push_back(blockOf[target]);
            if (operation.control == Jump && std::ranges::count(block.successors, blockOf[target]) == 0)
                block.successors.push_back(blockOf[target]);
        }
        if (operation.control == Leave) block.successors.push_back(-1);
        // Turing lets other lanes run before a loop's next round, and only if that fails does it ask again.
        const auto isYield = [](const MachineOperation& it) { return it.is("YIELD"); };
        const bool yields = operation.is("BRA") && operation.has(".U") && operation.isPredicated() &&
                            std::any_of(&operations[block.first], &operations[number], isYield);
        if (number == block.last() && operation.mayFallThrough && !yields)
            block.successors.push_back(block.end < count ? blockOf[block.end] : -1);
    }
}

bool MachineOutline::carriesOut(const MachineOperation& operation, const Site& site) const {
    using enum MachineOperation::Control;
    if (site.kind == Site::Kind::Barrier) return operation.is("BAR");
    if (site.kind == Site::Kind::Branch)
        return (operation.control == Jump || operation.control == Leave) && operation.mayFallThrough;
    if (operation.access != site.kind) return false;
    const Mnemonic ptx(listing[site.instruction].text);
    const auto names = [&](std::string_view space) { return ptx.modifiers.find(space) != std::string_view::npos; };
    const bool isGeneric = !names(".global") && !names(".shared") && !names(".local") && !names(".const");
    if (operation.area == ConstantArea) return names(".const");
    if (operation.area == LocalArea)
        return names(".local") ||
               (isGeneric && !operation.operands.empty() && operation.operands.find("[R1+") == std::string_view::npos);
    return isGeneric || !operation.area || names(operation.area == SharedArea ? ".shared" : ".global");
}

void MachineOutline::findSitesOfInstructions() {
    std::multimap<int, int> byInstruction;
    for (int site = 0; site < std::ssize(sites); ++site) byInstruction.emplace(sites[site].instruction, site);
    const auto adopt = [&](int number, int site) { copiesOf[siteOf[number] = site].push_back(number); };
    for (int number = 0; number < std::ssize(operations); ++number) {
        int instruction = code.instructions[number].instruction;
        // A branch over a jump becomes one branch, which may bear the line of either.
        if (instruction > 0 && operations[number].isBranch() && listing[instruction].text.starts_with("bra"))
            --instruction;
        for (auto [own, end] = byInstruction.equal_range(instruction); own != end; ++own)
            if (siteOf[number] < 0 && carriesOut(operations[number], sites[own->second])) adopt(number, own->second);
    }

    // Now and then an access bears the line of a neighbour, and all of an inline assembly's line bear its first's.
    for (int number = 0; number < std::ssize(operations); ++number) {
        const MachineOperation& operation = operations[number];
        const int near = code.instructions[number].instruction;
        if (siteOf[number] >= 0 || near < 0 || !operation.access || operation.area == LocalArea ||
            operation.area == ConstantArea || Mnemonic(listing[near].text).is("atom", "red"))
            continue;
        constexpr int reach = 16;
        int nearest = -1;
        for (auto other = byInstruction.lower_bound(near - reach); other != byInstruction.upper_bound(near + reach);
             ++other)
            if (copiesOf[other->second].empty() && carriesOut(operation, sites[other->second]) &&
                (nearest < 0 || std::abs(other->first - near) < std::abs(sites[nearest].instruction - near)))
                nearest = other->second;
        if (nearest >= 0) adopt(number, nearest);
    }
}

/// When ptxas merges shared accesses and then thinks better of it, all of them bear the line of one.
void MachineOutline::separateNeighbours(int site) {
    constexpr int reach = 16;
    if (copiesOf[site].size() < 2 || operations[copiesOf[site][0]].area != SharedArea) return;
    const NamedAddress own(listing[sites[site].instruction].text);
    for (int other = std::max(0, site - reach); other < std::min<int>(site + reach, std::ssize(sites)); ++other) {
        const NamedAddress theirs(listing[sites[other].instruction].text);
        if (!copiesOf[other].empty() || sites[other].kind != sites[site].kind || theirs.base != own.base ||
            theirs.offset == own.offset)
            continue;
        for (const int number : std::vector(copiesOf[site])) {
            NamedAddress partner(code.instructions[number].text);
            partner.offset -= theirs.offset - own.offset;
            const auto isPartner = [&](int copy) {
                return blockOf[copy] == blockOf[number] && NamedAddress(code.instructions[copy].text) == partner;
            };
            if (operations[number].bytes != sites[other].bytes || std::ranges::none_of(copiesOf[site], isPartner))
                continue;
            std::erase(copiesOf[site], number);
            copiesOf[siteOf[number] = other].push_back(number);
        }
    }
}

/// How well an instruction of the PTX tells the number of its loop's rounds. Most become one machine instruction for
/// each round, but ptxas folds those that step a counter or an address, and merges shared accesses.
int MachineOutline::weightOf(int instruction) const {
    const Mnemonic ptx(listing[instruction].text);
    if (ptx.is("ld", "st")) return ptx.has(".param") || ptx.has(".const") ? 0 : ptx.has(".shared") ? 2 : 8;
    if (ptx.is("atom", "red", "bar", "barrier", "shfl")) return 8;
    if (ptx.has(".f32") || ptx.has(".f64")) return ptx.is("fma", "add", "sub", "mul", "min", "max", "selp") ? 4 : 0;
    const bool isNarrow = !ptx.modifiers.ends_with("64") && !ptx.has(".wide");
    return isNarrow && ptx.is("mad", "mul", "min", "max", "xor", "and", "or", "shr", "selp") ? 1 : 0;
}

std::map<int, MachineOutline::Traces> MachineOutline::tracesOf(const PtxLoop& loop) const {
    std::map<int, Traces> byBlock;
    for (int number = 0; number < std::ssize(operations); ++number) {
        const int instruction = code.instructions[number].instruction;
        if (!loop.holds(instruction)) continue;
        // An access's line is also that of the arithmetic for its address.
        const MachineOperation& operation = operations[number];
        const bool isOwn =
            Mnemonic(listing[instruction].text).is("ld", "st", "atom", "red", "bar", "barrier")
                ? siteOf[number] >= 0
                : !operation.access && !operation.isBranch() && !operation.is("MOV", "ULDC") && !operation.has(".MOV");
        if (isOwn && weightOf(instruction) > 0) byBlock[blockOf[number]][{instruction, operation.opcode}] += 1;
    }
    return byBlock;
}

void MachineOutline::findCopiesOf(const PtxLoop& loop) {
    const auto byBlock = tracesOf(loop);
    const auto sharedWeight = [&](const Traces& traces, const Traces& others) {
        int weight = 0;
        for (const auto& [key, copies] : traces) weight += others.contains(key) ? weightOf(key.first) : 0;
        return weight;
    };
    const auto fullest = std::ranges::max_element(
        byBlock, {}, [&](const auto& block) { return sharedWeight(block.second, block.second); });
    UnrolledLoop unrolled{loop};
    for (const auto& [block, traces] : byBlock) {
        if (5 * sharedWeight(traces, fullest->second) < 3 * sharedWeight(fullest->second, fullest->second)) continue;
        std::map<int, int, std::greater<>> votes;
        for (const auto& [key, copies] : traces) votes[copies] += weightOf(key.first);
        unrolled.copies.push_back(
            {block, std::ranges::max_element(votes, {}, &decltype(votes)::value_type::second)->first});
    }
    std::ranges::stable_sort(unrolled.copies, std::greater(), &UnrolledLoop::Copy::rounds);
    if (!unrolled.copies.empty() && unrolled.copies[0].rounds > 1) unrolledLoops.push_back(std::move(unrolled));
}

} // namespace gg
