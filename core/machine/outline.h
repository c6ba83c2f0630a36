#pragma once

#include "core/machine/machine_code.h"
#include "core/machine/opcodes.h"

#include <map>

namespace gg {

/// What ptxas has made of a kernel, whatever its launch. It refers to the code, the sites and the listing.
class MachineOutline {
public:
    /// A basic block. It may call functions.
    struct Block {
        int first = 0, end = 0;
        std::vector<int> successors; ///< The one that it falls through to comes last. -1 stands for leaving.
        std::vector<int> callees;

        int last() const { return end - 1; }
    };

    /// A loop of the PTX of which some block holds several rounds.
    struct UnrolledLoop {
        struct Copy {
            int block = 0, rounds = 0;
        };
        PtxLoop ptx;
        std::vector<Copy> copies; ///< Those with the most rounds come first.
    };

    MachineOutline(const MachineCode& machineCode, const std::vector<Site>& ptxSites,
                   const std::vector<ListedInstruction>& ptxListing);

    /// Null unless ptxas has unrolled a loop that holds this instruction of the PTX.
    const UnrolledLoop* unrolledLoopOf(int instruction) const;
    /// How many rounds of its loop a block holds: 1 unless it is unrolled.
    int roundsOf(int block) const;
    /// An instruction of the PTX that stands for a block, or -1. Any one may have been moved there, so it is the middle
    /// one.
    int homeOf(int block) const;
    /// Whether it moves a register to or from local memory, which the PTX does not do.
    bool isSpill(int number) const;

    const MachineCode& code;
    const std::vector<Site>& sites;
    const std::vector<ListedInstruction>& listing;
    std::vector<MachineOperation> operations;
    std::vector<Block> blocks;
    std::vector<int> blockOf;
    /// For each machine instruction, the access, barrier or conditional branch of the PTX that it carries out, or -1.
    std::vector<int> siteOf;
    /// The reverse of that. It is empty for a site that ptxas has removed, merged into another, or predicated away.
    std::vector<std::vector<int>> copiesOf;
    std::vector<UnrolledLoop> unrolledLoops;

private:
    /// How often a block has each opcode for each instruction of the PTX.
    using Traces = std::map<std::pair<int, std::string_view>, int>;

    void findBlocks();
    bool carriesOut(const MachineOperation& operation, const Site& site) const;
    void findSitesOfInstructions();
    void separateNeighbours(int site);
    int weightOf(int instruction) const;
    std::map<int, Traces> tracesOf(const PtxLoop& loop) const;
    void findCopiesOf(const PtxLoop& loop);
};

} // namespace gg
