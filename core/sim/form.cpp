#include "core/sim/form.h"

#include "core/base/error.h"

#include <algorithm>

namespace gg::sim {
namespace {

bool isLeaf(const ptx::Operand& operand) {
    return operand.kind == ptx::Operand::Kind::Name || operand.kind == ptx::Operand::Kind::Constant;
}

void forEachLeaf(const ptx::Operand& operand, const auto& visit) {
    if (isLeaf(operand)) visit(operand);
    for (const auto& part : operand.parts) forEachLeaf(part, visit);
}

} // namespace

Form::Form(const ptx::Instruction& parsed, Symbols& names, Routine& within)
    : instruction(parsed), symbols(names), routine(within) {
    for (const auto& modifier : instruction.modifiers) {
        if (const auto named = Type::named(modifier))
            types_.push_back({modifier, *named});
        else
            modifiers_.emplace_back(modifier);
    }
    for (const auto& whole : instruction.operands)
        forEachLeaf(whole, [&](const ptx::Operand& leaf) { untaken_.push_back(&leaf); });
}

void Form::checkUsedUp() const {
    if (!modifiers_.empty()) throw Refusal("the modifier {}", modifiers_.front());
    for (const auto& written : types_)
        if (!written.isTaken) throw Refusal("the type {}", written.name);
    if (!untaken_.empty()) throw Refusal("the operand {}", untaken_.front()->text);
}

bool Form::take(std::string_view modifier) { return std::erase(modifiers_, modifier) > 0; }

int Form::takeOneOf(std::initializer_list<std::string_view> choices) {
    const auto* found = std::ranges::find_if(choices, [&](auto choice) { return take(choice); });
    return found == choices.end() ? -1 : static_cast<int>(found - choices.begin());
}

std::optional<Rounding> Form::takeRounding() {
    const int which = takeOneOf({".rn", ".rz", ".rm", ".rp"});
    return which < 0 ? std::nullopt : std::optional(static_cast<Rounding>(which));
}

void Form::takeStartingWith(std::string_view prefix) {
    std::erase_if(modifiers_, [&](auto modifier) { return modifier.starts_with(prefix); });
}

const Type& Form::type(std::size_t position) {
    if (position >= types_.size()) throw Refusal("so few types");
    types_[position].isTaken = true;
    return types_[position].type;
}

void Form::takeType(const Type& expected) {
    if (type() != expected) throw Refusal("the type {}", types_[0].name);
}

const ptx::Operand& Form::operand(std::size_t position) const {
    if (position >= operandCount()) throw Refusal("this number of operands");
    return instruction.operands[position];
}

void Form::takeOperand(const ptx::Operand& whole) {
    forEachLeaf(whole, [&](const ptx::Operand& leaf) { std::erase(untaken_, &leaf); });
}

Bits Form::literal(std::size_t position) {
    const ptx::Operand& number = operand(position);
    if (number.kind != ptx::Operand::Kind::Constant) throw Refusal("an operand that is not a number");
    takeOperand(number);
    return Symbols::literal(number.text, u64);
}

const Symbol& Form::symbol(const ptx::Operand& named) {
    if (!isLeaf(named)) throw Refusal("several values as one operand");
    takeOperand(named);
    const Symbol* found = symbols.find(named.text, routine);
    if (!found) throw Refusal("the operand {}", named.text);
    return *found;
}

/// The special registers whose values are known before the launch runs.
std::optional<Slot> Form::special(const std::string& name) {
    static const std::map<std::string, Bits (*)(int)> byLane{
        {"%laneid", [](int lane) -> Bits { return lane; }},
        {"%lanemask_eq", [](int lane) { return Bits{1} << lane; }},
        {"%lanemask_lt", [](int lane) { return lowBits(allLanes, lane); }},
        {"%lanemask_le", [](int lane) { return lowBits(allLanes, lane + 1); }},
        {"%lanemask_gt", [](int lane) { return ~lowBits(allLanes, lane + 1); }},
        {"%lanemask_ge", [](int lane) { return ~lowBits(allLanes, lane); }}};
    if (const auto found = byLane.find(name); found != byLane.end()) return symbols.perLane(found->second);
    if (name == "WARP_SZ") return symbols.constant(laneCount, 32);
    if (name == "%nsmid") return symbols.constant(symbols.program.device.smCount, 32);
    if (name == "%nwarpid") return symbols.constant(symbols.program.device.warpsPerSm(), 32);
    const Shape& shape = symbols.program.shape;
    if (name == "%dynamic_smem_size") return symbols.constant(shape.sharedBytes, 32);
    if (name == "%is_explicit_cluster") return symbols.constant(symbols.program.isInClusters ? 1 : 0, 1);
    if (name == "%cluster_nctarank") return symbols.constant(shape.cluster.volume(), 32);
    for (std::size_t axis = 0; axis < 3 && name.find("cluster") != std::string::npos; ++axis) {
        if (name == std::string("%nclusterid.") + axisNames[axis])
            return symbols.constant(shape.clusterGrid()[axis], 32);
        if (name == std::string("%cluster_nctaid.") + axisNames[axis]) return symbols.constant(shape.cluster[axis], 32);
    }
    if (name == "%reserved_smem_offset_1") {
        // Cooperative groups keep the barriers and the sums of tiles that span several warps here.
        const std::string scratch = "the scratch of cooperative groups";
        if (!symbols.find(scratch, routine))
            symbols.declare({.space = ".shared", .qualifiers = {".b8"}, .name = scratch, .dimensions = {288}}, nullptr);
        return symbols.constant(symbols.find(scratch, routine)->value, 32);
    }
    if (name != "%envreg1" && name != "%envreg2") return std::nullopt;
    // The two halves of the address where cooperative groups keep the grid's barrier.
    const std::string workspace = "the grid's barrier";
    if (!symbols.find(workspace, routine))
        symbols.declare({.space = ".global", .qualifiers = {".b64"}, .name = workspace}, nullptr);
    const Bits address = symbols.find(workspace, routine)->value;
    return symbols.constant(name == "%envreg1" ? address >> 32 : lowBits(address, 32), 32);
}

Slot Form::in(const ptx::Operand& source, const Type& as) {
    takeOperand(source);
    if (source.kind == ptx::Operand::Kind::Constant)
        return symbols.constant(Symbols::literal(source.text, as), as.width());
    if (const auto slot = special(source.text); slot && source.offset.empty()) return reads.emplace_back(*slot);
    const Symbol& named = symbol(source);
    if (named.kind == Symbol::Kind::Frame) throw Refusal("a local variable as an operand");
    const bool isNarrow = named.kind == Symbol::Kind::Argument && as.width() == 32;
    if (named.kind != Symbol::Kind::Register)
        return symbols.constant((isNarrow ? symbols.program.narrowed(named.value) : named.value) +
                                    Symbols::literal("0" + source.offset, u64),
                                as.width());
    if (!source.offset.empty() || (source.negated && named.slot.bits != 1))
        throw Refusal("arithmetic in the operand {}", source.text);
    if (named.slot.bits > 64) throw Refusal("a register of 128 bits");
    reads.push_back(named.slot);
    return {named.slot.word, named.slot.bits, source.negated};
}

Slot Form::in(std::size_t position, const Type& as) {
    const Slot slot = in(operand(position), as);
    if (position < sources.size()) sources[position] = slot;
    return slot;
}

Slot Form::out(const ptx::Operand& target) {
    takeOperand(target);
    if (target.text == "_") return {};
    const Symbol& named = symbol(target);
    if (named.kind != Symbol::Kind::Register || !target.offset.empty() || named.slot.bits > 64)
        throw Refusal("the destination {}", target.text);
    // A decoder that tries a quick way first asks twice.
    if (std::ranges::count(writes, named.slot.word, &Slot::word) == 0 || is("ld", "ldu", "atom"))
        writes.push_back(named.slot);
    return named.slot;
}

std::optional<std::array<Slot, 2>> Form::takeHalves(const ptx::Operand& named) {
    const Symbol* found = named.kind == ptx::Operand::Kind::Name ? symbols.find(named.text, routine) : nullptr;
    if (!found || found->slot.bits <= 64) return std::nullopt;
    takeOperand(named);
    return halvesOf(found->slot);
}

std::vector<Slot> Form::inAll(const ptx::Operand& source, const Type& as) {
    if (const auto halves = takeHalves(source))
        return {reads.emplace_back(halves->front()), reads.emplace_back(halves->back())};
    if (source.kind != ptx::Operand::Kind::Vector) return {in(source, as)};
    std::vector<Slot> slots;
    for (const auto& part : source.parts) slots.push_back(in(part, as));
    return slots;
}

std::vector<Slot> Form::outAll(const ptx::Operand& target) {
    if (const auto halves = takeHalves(target))
        return {writes.emplace_back(halves->front()), writes.emplace_back(halves->back())};
    if (target.kind != ptx::Operand::Kind::Vector) return {out(target)};
    std::vector<Slot> slots;
    for (const auto& part : target.parts) slots.push_back(out(part));
    return slots;
}

} // namespace gg::sim
