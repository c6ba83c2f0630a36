#pragma once

#include "core/sim/program.h"
#include "core/steps/block_steps.h"
#include "core/steps/code_map.h"

#include <unordered_map>

namespace gg::sim {

/// How values pass through one op, and where in the source it is.
struct Flow {
    enum class Kind {
        Compute,   ///< All that it reads goes into all that it sets.
        Move,      ///< It hands a value on unchanged.
        Select,    ///< Its third source picks one of the first two.
        Parameter, ///< It loads from a parameter of the kernel, at `address`.
        Load,
        Store,
        Atomic,
        Copy,
        Texture,
        Exchange, ///< Its first source is what it offers.
        Matrix,
        Barrier,
        Tally, ///< It reads what a barrier has counted.
        Branch,
        Call,
        Return
    };

    /// A variable whose new value may be in a register.
    struct Home {
        int variable = 0;
        Slot slot;
    };

    Kind kind = Kind::Compute;
    steps::InstructionPlace place;
    std::vector<Slot> sources, results; ///< A constant or a missing operand keeps its position where that matters.
    Element element = Element::U32;
    std::vector<Home> homes; ///< To look at before the op runs
    Bits address = 0;        ///< For a branch, its target
    bool keepsOld = false;   ///< For an atomic or a wgmma: whether the new value is made from the old one
    /// In a library function with no source, such as sinf. All that such a function looks at counts towards its result.
    bool isOpaque = false;
    std::vector<FrameField> arguments, returned; ///< Of a call
};

/// The flow of each op of a program. It is filled while the program is decoded.
class FlowTable {
public:
    /// A variable's place in the frames of its routine.
    struct FrameVariable {
        std::uint32_t offset = 0, bytes = 0;
        int variable = 0;
    };

    /// Each routine has one register more than its code names. It holds what its branches have looked at.
    static constexpr std::uint32_t steeringRegister = 0;

    FlowTable(const ptx::Module& module, const steps::CodeMap& map);
    void add(Form& form);

    const Flow& operator[](std::uint32_t pc) const { return flows_[pc]; }
    /// A register's number within its routine, or `steps::none` for a constant or a special register.
    std::uint32_t numberOf(Slot slot) const {
        return slot.bits != 0 && slot.word < numbers_.size() ? numbers_[slot.word] : steps::none;
    }
    std::uint32_t registersOf(std::uint32_t routine) const { return routines_[routine].registers; }
    const std::vector<FrameVariable>& variablesOf(std::uint32_t routine) const { return routines_[routine].variables; }
    /// The first op with a line in the loop that a branch closes, or nothing if it closes none of the user's.
    std::optional<std::uint32_t> loopClosedBy(std::uint32_t pc) const;

    const steps::CodeMap& code;

private:
    struct RoutineFacts {
        std::uint32_t registers = steeringRegister + 1;
        std::vector<FrameVariable> variables;
    };

    void number(Slot slot, RoutineFacts& routine);
    void addHomes(Flow& flow, Form& form, int instruction, RoutineFacts& routine);

    std::vector<Flow> flows_;
    std::vector<std::uint32_t> numbers_;
    std::vector<RoutineFacts> routines_;
    std::unordered_map<const ptx::Instruction*, int> instructions_;
    std::vector<bool> opaque_; ///< By instruction
    std::multimap<int, const steps::RegisterHome*> registerHomes_;
    std::multimap<int, const steps::FrameHome*> frameHomes_;
};

/// The unsigned type of this size.
Element wholeElementOf(std::int64_t bytes);

} // namespace gg::sim
