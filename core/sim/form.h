#pragma once

#include "core/sim/symbols.h"
#include "core/sim/warp.h"

namespace gg::sim {

/// One instruction while it is decoded. A decoder takes the modifiers that it understands; if any is left over, the
/// instruction is refused, so none is ever ignored by accident.
class Form {
public:
    Form(const ptx::Instruction& parsed, Symbols& names, Routine& within);

    bool is(auto... opcodes) const { return ((instruction.opcode == opcodes) || ...); }
    bool take(std::string_view modifier);
    /// The position in `choices` of the one that is present, or -1.
    int takeOneOf(std::initializer_list<std::string_view> choices);
    std::optional<Rounding> takeRounding();
    void takeStartingWith(std::string_view prefix);
    bool isUsedUp() const { return modifiers_.empty(); }

    /// The instruction's types, in order. `type()` is the first.
    const Type& type(std::size_t position = 0) const;
    std::size_t typeCount() const { return types_.size(); }
    std::size_t operandCount() const { return instruction.operands.size(); }
    const ptx::Operand& operand(std::size_t position) const;
    const Symbol& symbol(const ptx::Operand& named) const;

    Slot in(const ptx::Operand& source, const Type& as);
    Slot in(std::size_t position, const Type& as) { return in(operand(position), as); }
    Slot in(std::size_t position) { return position < operandCount() ? in(position, type()) : Slot(); }
    Slot out(const ptx::Operand& target);
    /// The destination, or the first of a pair such as d|p; `secondOut` is the other, if there is one.
    Slot out() { return out(operand(0).kind == ptx::Operand::Kind::Pair ? operand(0).parts[0] : operand(0)); }
    Slot secondOut() { return operand(0).kind == ptx::Operand::Kind::Pair ? out(operand(0).parts[1]) : Slot(); }

    /// The elements of a vector such as {a, b}, or the one that any other operand is.
    std::vector<Slot> inAll(const ptx::Operand& source, const Type& as);
    std::vector<Slot> outAll(const ptx::Operand& target);

    /// Sets the scheduler's cycles and the cycles until the result can be used.
    void costs(float issue, float latency) { cost = {issue, latency, cost.loads}; }

    const ptx::Instruction& instruction;
    Symbols& symbols;
    Routine& routine;
    PathCost cost{1, 5, 0};
    std::vector<Slot> reads, writes;
    int site = -1; ///< If it is an access whose addresses are recorded
    bool endsBasicBlock = false;
    /// How likely a loop around it is to be a wait for another thread. For a branch, that of the loop that it closes.
    enum class Waits { No, Seldom, Often } waits = Waits::No;
    bool isWidened = false; ///< For a shared load: whether ptxas would likely merge it into an earlier one
    Action afterwards;      ///< A second step, for what must happen after a wait

private:
    std::optional<Slot> special(const std::string& name);

    std::vector<std::string_view> modifiers_;
    std::vector<Type> types_;
};

/// Each returns nothing for an opcode that is not its own, and throws Refusal for a form that it lacks.
Action decodeMove(Form& form);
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
