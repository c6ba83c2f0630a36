#include "core/machine/hints.h"

#include "core/base/numbers.h"

namespace gg {
namespace {

/// The copies that take an unrolled loop's last few rounds stand for the same PTX as its first.
bool takesLastRounds(const MachineOutline& outline, int block) {
    return std::ranges::any_of(outline.unrolledLoops, [&](const MachineOutline::UnrolledLoop& loop) {
        return std::ranges::count(loop.copies, block, &MachineOutline::UnrolledLoop::Copy::block) > 0 &&
               loop.copies[0].block != block;
    });
}

} // namespace

bool needsHints(const std::vector<Site>& sites, std::int64_t spillBytes) {
    return spillBytes > 0 || std::ranges::any_of(sites, &Site::wideBytes);
}

int machineWidthOf(const MachineOutline& outline, int site) {
    const std::vector<int>& copies = outline.copiesOf[site];
    if (copies.empty()) return 0;
    // What is merged across a loop's rounds does not run in each of them.
    const int block = outline.blockOf[copies[0]];
    const auto inBlock = std::ranges::count_if(copies, [&](int number) { return outline.blockOf[number] == block; });
    const bool isUnrolled = outline.unrolledLoopOf(outline.sites[site].instruction) != nullptr;
    return isUnrolled && inBlock < outline.roundsOf(block) ? outline.sites[site].bytes
                                                           : outline.operations[copies[0]].bytes;
}

std::vector<MachineHint> hintsOf(const MachineOutline& outline) {
    std::map<int, MachineHint> byInstruction;
    for (int site = 0; site < std::ssize(outline.sites); ++site) {
        const int instruction = outline.sites[site].instruction;
        const Mnemonic ptx(outline.listing[instruction].text);
        if (outline.sites[site].isAccess() && ptx.is("ld", "st") && ptx.has(".shared"))
            byInstruction[instruction].bytes = machineWidthOf(outline, site);
    }
    for (int number = 0; number < std::ssize(outline.blocks); ++number) {
        const MachineOutline::Block& block = outline.blocks[number];
        const int home = takesLastRounds(outline, number) ? -1 : outline.homeOf(number);
        const int rounds = outline.unrolledLoopOf(home) ? outline.roundsOf(number) : 1;
        for (int own = block.first; own < block.end && home >= 0; ++own) {
            if (!outline.isSpill(own)) continue;
            const MachineOperation& spill = outline.operations[own];
            (spill.access == Site::Kind::Load ? byInstruction[home].spillLoads : byInstruction[home].spillStores) +=
                static_cast<float>(ratioOf(ceilDiv(spill.bytes, 4), rounds));
        }
    }
    std::vector<MachineHint> hints;
    for (const auto& [instruction, hint] : byInstruction) hints.emplace_back(hint).instruction = instruction;
    return hints;
}

} // namespace gg
