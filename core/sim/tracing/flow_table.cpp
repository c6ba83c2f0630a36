#include "core/sim/tracing/flow_table.h"

#include "core/sim/form.h"

namespace gg::sim {
namespace {

bool hasModifier(const Form& form, std::string_view name) {
    return std::ranges::count(form.instruction.modifiers, name) > 0;
}

/// The register that an operand names, or no operand.
Slot registerIn(Form& form, const ptx::Operand& operand) {
    const Symbol* named =
        operand.kind == ptx::Operand::Kind::Name ? form.symbols.find(operand.text, form.routine) : nullptr;
    return named && named->kind == Symbol::Kind::Register ? named->slot : Slot();
}

Element elementOf(const Type& type) {
    if (!type.isReal() || type.count > 1 || type.bits < 16) return wholeElementOf(type.width() / 8);
    if (type.bits == 16) return type.fractionBits == 10 ? Element::F16 : Element::BF16;
    return type.bits == 64 ? Element::F64 : Element::F32;
}

void describeAccess(Flow& flow, Form& form) {
    flow.element = elementOf(form.type());
    if (form.is("st", "sust")) {
        flow.kind = Flow::Kind::Store;
    } else if (form.is("ld", "ldu", "suld")) {
        const ptx::Operand& address = form.operand(1).parts.at(0);
        const Symbol* named = form.symbols.find(address.text, form.routine);
        const bool isParameter = named && named->kind == Symbol::Kind::Argument;
        flow.kind = isParameter ? Flow::Kind::Parameter : Flow::Kind::Load;
        if (isParameter) flow.address = named->value + Symbols::literal("0" + address.offset, u64);
        flow.results = form.outAll(form.operand(0));
    } else {
        const bool compares = hasModifier(form, ".cas");
        flow.kind = Flow::Kind::Atomic;
        flow.keepsOld = !compares && !hasModifier(form, ".exch");
        flow.sources = form.inAll(form.operand((form.is("atom") ? 2 : 1) + int{compares}), form.type());
    }
}

void describeCall(Flow& flow, Form& form) {
    flow.kind = Flow::Kind::Call;
    for (const ptx::Operand& list : form.instruction.operands) {
        auto& fields = &list == form.instruction.operands.data() ? flow.returned : flow.arguments;
        for (const ptx::Operand& part : list.parts) {
            const Symbol& symbol = form.symbol(part);
            fields.push_back({static_cast<std::uint32_t>(symbol.value), symbol.size});
        }
    }
}

void describe(Flow& flow, Form& form) {
    using enum Flow::Kind;
    if (form.is("ld", "ldu", "st", "atom", "red", "suld", "sust", "sured")) return describeAccess(flow, form);
    if (form.is("call")) return describeCall(flow, form);
    if (form.is("mov") && flow.sources.size() == 1 && flow.results.size() == 1 && form.operand(0).parts.empty() &&
        form.operand(1).parts.empty()) {
        flow.kind = Move;
    } else if (form.is("selp")) {
        // A choice between two numbers is how a comparison becomes a value, as in `count += a[i] > 0`.
        const bool isOfConstants = flow.sources.size() == 1;
        if (isOfConstants || flow.isOpaque) return;
        flow.kind = Select;
        flow.sources = {registerIn(form, form.operand(1)), registerIn(form, form.operand(2)), form.in(3, pred)};
    } else if (form.is("shfl", "vote", "match", "redux", "elect")) {
        flow.kind = Exchange;
        flow.sources = {form.is("elect") ? Slot() : registerIn(form, form.operand(1))};
        if (form.is("shfl")) flow.sources.push_back(registerIn(form, form.operand(2)));
    } else if (form.is("bra")) {
        flow.kind = Branch;
        flow.address = form.symbol(form.operand(0)).value;
    } else if (form.is("bar", "barrier") && !hasModifier(form, ".warp") &&
               !(hasModifier(form, ".cluster") && hasModifier(form, ".arrive"))) {
        flow.kind = Barrier;
    } else if (form.is("ret") && &form.routine != form.symbols.program.routines.data()) {
        flow.kind = Return;
    } else if (form.is("cp")) {
        flow.kind = Copy;
    } else if (form.is("tex", "tld4")) {
        flow.kind = Texture;
        flow.results =
            form.outAll(form.operand(0).kind == ptx::Operand::Kind::Pair ? form.operand(0).parts[0] : form.operand(0));
    } else if (form.is("wmma", "mma", "wgmma", "ldmatrix", "stmatrix", "movmatrix")) {
        flow.kind = Matrix;
        flow.keepsOld = form.is("wgmma");
    }
}

} // namespace

Element wholeElementOf(std::int64_t bytes) {
    if (bytes >= 4) return bytes >= 8 ? Element::U64 : Element::U32;
    return bytes >= 2 ? Element::U16 : Element::U8;
}

FlowTable::FlowTable(const ptx::Module& module, const steps::CodeMap& map) : code(map) {
    ptx::forEach<ptx::Function>(module.items, [&](const ptx::Function& function) {
        bool hasLines = function.isEntry;
        ptx::forEach<ptx::Directive>(function.body, [&](const auto& it) { hasLines = hasLines || it.name == ".loc"; });
        ptx::forEach<ptx::Instruction>(function.body, [&](const ptx::Instruction& instruction) {
            instructions_[&instruction] = static_cast<int>(opaque_.size());
            opaque_.push_back(!hasLines);
        });
    });
    for (const auto& home : code.registerHomes) registerHomes_.emplace(home.instruction, &home);
    for (const auto& home : code.frameHomes) frameHomes_.emplace(home.instruction, &home);
}

void FlowTable::add(Form& form) {
    const Program& program = form.symbols.program;
    routines_.resize(program.routines.size());
    RoutineFacts& routine = routines_[&form.routine - program.routines.data()];

    Flow flow{.sources = form.reads, .results = form.writes};
    if (form.instruction.guard && !flow.sources.empty()) flow.sources.erase(flow.sources.begin());
    for (const Slot slot : form.writes) number(slot, routine);
    for (const Slot slot : form.reads)
        if (std::ranges::count(form.routine.registers, slot.word, &Slot::word) > 0) number(slot, routine);

    // The decoder ends each function with a return that the module does not have.
    if (const auto found = instructions_.find(&form.instruction); found != instructions_.end()) {
        flow.isOpaque = opaque_[found->second];
        if (found->second < std::ssize(code.places)) flow.place = code.places[found->second];
        addHomes(flow, form, found->second, routine);
    }
    describe(flow, form);
    flows_.push_back(flow);
    if (form.afterwards) flows_.push_back({.kind = Flow::Kind::Tally, .place = flow.place, .results = flow.results});
}

void FlowTable::number(Slot slot, RoutineFacts& routine) {
    if (slot.word >= numbers_.size()) numbers_.resize(slot.word + 1, steps::none);
    if (numbers_[slot.word] == steps::none) numbers_[slot.word] = routine.registers++;
}

void FlowTable::addHomes(Flow& flow, Form& form, int instruction, RoutineFacts& routine) {
    for (auto [at, end] = registerHomes_.equal_range(instruction); at != end; ++at) {
        const Flow::Home home{at->second->variable, registerIn(form, {.text = at->second->name})};
        const auto isSame = [&](const Flow::Home& other) {
            return other.variable == home.variable && other.slot.word == home.slot.word;
        };
        if (home.slot.bits == 0 || std::ranges::any_of(flow.homes, isSame)) continue;
        number(home.slot, routine);
        flow.homes.push_back(home);
    }
    for (auto [at, end] = frameHomes_.equal_range(instruction); at != end; ++at) {
        const steps::FrameHome& home = *at->second;
        const Symbol* depot = form.symbols.find(home.symbol, form.routine);
        const auto bytes = code.script.types.at(code.script.variables.at(home.variable).type).bytes;
        if (depot && depot->kind == Symbol::Kind::Frame)
            routine.variables.push_back({static_cast<std::uint32_t>(depot->value + home.offset),
                                         static_cast<std::uint32_t>(bytes), home.variable});
    }
}

std::optional<std::uint32_t> FlowTable::loopClosedBy(std::uint32_t pc) const {
    for (auto at = static_cast<std::uint32_t>(flows_[pc].address); at <= pc; ++at)
        if (flows_[at].place.line > 0) return at;
    return std::nullopt;
}

} // namespace gg::sim
