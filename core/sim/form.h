#pragma once

#include "core/sim/symbols.h"
#include "core/sim/warp.h"

namespace gg::sim {

/// One instruction while it is decoded. A decoder takes the modifiers, types and operands that it understands. If any
/// is left over, the instruction is refused, so no part of it is ever ignored by accident.
class Form {
public:
    Form(const ptx::Instruction& parsed, Symbols& names, Routine& within);

    bool is(auto... opcodes) const { return ((instruction.opcode == opcodes) || ...); }
    /// Throws a Refusal that names the first modifier, type or operand that was not taken.
    void checkUsedUp() const;

    bool take(std::string_view modifier);
    /// The position in `choices` of the one that is present, or -1.
    int takeOneOf(std::initializer_list<std::string_view> choices);
    std::optional<Rounding> takeRounding();
    void takeStartingWith(std::string_view prefix);

    /// Takes one of the instruction's types, which are counted in the order in which they are written.
    const Type& type(std::size_t position = 0);
    /// For an instruction that has only one type. Throws Refusal unless that is the given one.
    void takeType(const Type& expected);
    std::size_t typeCount() const { return types_.size(); }
    /// Whether the first type is a floating-point one. Asking does not take it.
    bool isOfReals() const { return !types_.empty() && types_[0].type.isReal(); }

    /// Looking at an operand does not take it. All the functions below do.
    const ptx::Operand& operand(std::size_t position) const;
    std::size_t operandCount() const { return instruction.operands.size(); }
    const Symbol& symbol(const ptx::Operand& named);
    /// The value of an operand that must be a number.
    Bits literal(std::size_t position);
    /// For an operand that the decoder works out itself, or that has no effect here, such as a hint to a cache.
    void takeOperand(const ptx::Operand& whole);

    Slot in(const ptx::Operand& source, const Type& as);
    Slot in(std::size_t position, const Type& as);
    Slot in(std::size_t position) { return in(position, type()); }
    Slot out(const ptx::Operand& target);
    /// The destination, or the first of a pair such as d|p. `secondOut` is the other, if there is one.
    Slot out() { return out(operand(0).kind == ptx::Operand::Kind::Pair ? operand(0).parts[0] : operand(0)); }
    Slot secondOut() { return operand(0).kind == ptx::Operand::Kind::Pair ? out(operand(0).parts[1]) : Slot(); }
    /// The elements of a vector such as {a, b}. Any other operand counts as a vector of one, except that a
    /// register of 128 bits counts as its two halves.
    std::vector<Slot> inAll(const ptx::Operand& source, const Type& as);
    std::vector<Slot> outAll(const ptx::Operand& target);

    /// Sets the scheduler's cycles and the cycles until the result can be used.
    void costs(float issue, float latency) { cost = {issue, latency, cost.loads}; }

    const ptx::Instruction& instruction;
    Symbols& symbols;
    Routine& routine;
    PathCost cost{1, 5, 0};
    Work work;
    std::vector<Slot> reads, writes;
    std::array<Slot, 4> sources{}; ///< Those that were taken by their positions
    Effect::Address accessed;
    int site = -1; ///< If it is an access whose addresses are recorded
    bool endsBasicBlock = false;
    /// How likely a loop around it is to be a wait for another thread. For a branch, that of the loop that it closes.
    enum class Waits { No, Seldom, Often } waits = Waits::No;
    int machineBytes = -1; ///< As a MachineHint has it
    Op::Reach reach = Op::Reach::Control;
    Action afterwards; ///< A second step, for what must happen after a wait

private:
    std::optional<std::array<Slot, 2>> takeHalves(const ptx::Operand& named);
    std::optional<Slot> special(const std::string& name);

    std::vector<std::string_view> modifiers_;
    struct WrittenType {
        std::string_view name;
        Type type;
        bool isTaken = false;
    };
    std::vector<WrittenType> types_;
    std::vector<const ptx::Operand*> untaken_; ///< Names and numbers, also those inside brackets
};

/// Each returns nothing for an opcode that is not its own, and throws Refusal for a form that it lacks.
Action decodeSpecialRegister(Form& form);
Action decodeMove(Form& form);
Action decodeAddressSpace(Form& form);
Action decodeCluster(Form& form);
Action decodeVideo(Form& form);
Action decodeHint(Form& form);
Action decodeCompare(Form& form);
Action decodeInteger(Form& form);
Action decodeBitField(Form& form);
Action decodeReal(Form& form);
Action decodeConvert(Form& form);
Action decodeMemory(Form& form);
Action decodeAsynchronous(Form& form);
Action decodeTexture(Form& form);
Action decodeMatrix(Form& form);
Action decodeCollective(Form& form);
Action decodeControl(Form& form);

} // namespace gg::sim
