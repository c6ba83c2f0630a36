#pragma once

#include "core/sim/registers.h"

#include <vector>

namespace gg::sim {

enum class Space { Generic, Global, Shared, Local };

/// What an op does with values. The checks use it to follow a value forward, or back to where it came from.
struct Effect {
    enum class Kind {
        Other,
        Move, ///< Also to an integer of another width
        Add,
        Subtract,
        Multiply, ///< With a summand, if there is a fourth operand
        ShiftLeft,
        Select,
        And, ///< These two are of predicates.
        Or,
        Compare,
        Branch,
        Barrier,
        ClusterBarrier,
        Fence,
        Load,
        Store,
        Atomic,
        Shuffle,
        Vote ///< Or any other operation over the values of several lanes
    };
    struct Address {
        Space space = Space::Generic;
        Slot base;
        Bits offset = 0;
        int bytes = 0;
        /// The register that constants were added to on the way, and their sum. It tells that two addresses are one.
        std::pair<std::uint32_t, Bits> root;
    };

    Kind kind = Kind::Other;
    bool isOfReals = false;
    std::vector<Slot> reads, writes;
    std::array<Slot, 4> operands{}; ///< The sources, by their positions in the instruction
    Address address;
    std::uint32_t target = 0; ///< Of a branch
};

class Form;
/// The form must have been decoded.
Effect effectOf(Form& form);

/// Gives each address its root. `words` are the registers at a warp's start, which hold the constants.
void findRoots(std::vector<Effect>& effects, const std::vector<std::uint32_t>& words);

} // namespace gg::sim
