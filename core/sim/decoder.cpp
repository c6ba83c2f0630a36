#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/text.h"
#include "core/detail/sites.h"
#include "core/sim/form.h"

#include <utility>

namespace gg::sim {
namespace {

/// Works out a basic block's cost as ptxas would schedule it: each instruction as soon as its operands are ready.
class BasicBlockCost {
public:
    void add(const Form& form, const MachineHint& hint) {
        work += form.work;
        work += {.localLoads = hint.spillLoads, .localStores = hint.spillStores};
        total_.issue += hint.spillLoads + hint.spillStores;
        PathCost start;
        for (const Slot& slot : form.reads) {
            const PathCost& ready = ready_[slot.word];
            start = {0, std::max(start.latency, ready.latency), std::max(start.loads, ready.loads)};
        }
        const PathCost end{0, start.latency + form.cost.latency, start.loads + form.cost.loads};
        for (const Slot& slot : form.writes) ready_[slot.word] = end;
        total_ = {total_.issue + form.cost.issue, std::max(total_.latency, end.latency),
                  std::max(total_.loads, end.loads)};
    }

    /// Whether an earlier load of this basic block read from the same 16 bytes of shared memory.
    bool repeats(const ptx::Operand& address) {
        const auto piece = static_cast<std::int64_t>(Symbols::literal("0" + address.offset, u64)) >> 4;
        return sharedPieces_[{address.text, piece}]++ > 0;
    }

    PathCost take() {
        ready_.clear();
        sharedPieces_.clear();
        const PathCost total = std::exchange(total_, {});
        return {std::max(total.issue, 0.25F),
                std::max({total.latency, total.issue, work.logic, work.reals, work.special}), total.loads};
    }

    Work work; ///< It must be cleared after `take`.

private:
    std::map<std::uint32_t, PathCost> ready_;
    std::map<std::pair<std::string, std::int64_t>, int> sharedPieces_;
    PathCost total_;
};

/// Each with the reach that its instructions have, unless it says otherwise.
constexpr auto decoders =
    std::to_array<std::pair<Action (*)(Form&), Op::Reach>>({{decodeSpecialRegister, Op::Reach::Control},
                                                            {decodeMove, Op::Reach::Registers},
                                                            {decodeAddressSpace, Op::Reach::State},
                                                            {decodeAsynchronous, Op::Reach::Control},
                                                            {decodeMemory, Op::Reach::State},
                                                            {decodeTexture, Op::Reach::State},
                                                            {decodeMatrix, Op::Reach::Control},
                                                            {decodeControl, Op::Reach::Control},
                                                            {decodeCluster, Op::Reach::Control},
                                                            {decodeCollective, Op::Reach::Control},
                                                            {decodeCompare, Op::Reach::Registers},
                                                            {decodeConvert, Op::Reach::Registers},
                                                            {decodeReal, Op::Reach::Registers},
                                                            {decodeInteger, Op::Reach::Registers},
                                                            {decodeBitField, Op::Reach::Registers},
                                                            {decodeVideo, Op::Reach::Registers},
                                                            {decodeHint, Op::Reach::State}});

/// Atomics whose results nothing reads let no block know of another, unless a fence makes them a signal.
bool sharesThroughAtomics(const Program& program) {
    return program.hasGlobalAtomics && std::ranges::any_of(program.effects, [&](const Effect& effect) {
               return effect.kind == Effect::Kind::Fence ||
                      (effect.kind == Effect::Kind::Atomic && effect.address.space != Space::Shared &&
                       std::ranges::any_of(effect.writes, [&](Slot slot) { return program.isRead(slot); }));
           });
}

class Decoder {
public:
    Decoder(Program& program, GlobalMemory& memory, Variables& variables,
            const std::optional<std::vector<MachineHint>>& hints, const DecodeListener& listener)
        : program_(program), symbols_(program, memory, variables), listener_(listener), hasHints_(hints.has_value()) {
        for (const MachineHint& hint : hints.value_or(std::vector<MachineHint>())) hints_[hint.instruction] = hint;
    }

    void decodeModule(const ptx::Module& module, const ptx::Function& entry,
                      const std::vector<std::string>& arguments) {
        const auto functions = module.reachableFrom(entry);
        program_.routines.resize(functions.size());
        program_.isInClusters = program_.shape.hasClusters() || entry.needsClusters() || entry.clusterSize();
        symbols_.declareModule(module);
        for (std::size_t k = 1; k < functions.size(); ++k)
            program_.routineAt[symbols_.findInModule(functions[k]->name)->value] = k;
        SiteMap map = findSites(module, entry);
        program_.sites = std::move(map.sites);
        marks_ = std::move(map.marks);
        for (std::size_t k = 0; k < arguments.size(); ++k)
            symbols_.declareArgument(entry.parameters.at(k), arguments[k]);
        // The lanes with the lowest instruction number run first. Callees are placed first, so that lanes in a call
        // finish it before the others go on.
        for (std::size_t k = functions.size(); k-- > 0;) decodeFunction(*functions[k], program_.routines[k]);
    }

private:
    void decodeFunction(const ptx::Function& function, Routine& routine) {
        routine.start = program_.ops.size();
        symbols_.open();
        const auto place = [&](const std::vector<ptx::Variable>& variables, std::vector<FrameField>& fields) {
            for (const auto& variable : variables) {
                if (variable.space != ".param")
                    throw Refusal("the simulator lacks parameters in registers, as in {}", function.name);
                const Symbol symbol = symbols_.declare(variable, &routine);
                fields.push_back({static_cast<std::uint32_t>(symbol.value), symbol.size});
            }
        };
        if (!function.isEntry) place(function.parameters, routine.parameters);
        place(function.results, routine.results);

        openScope(function.body, 0);
        for (std::size_t at = 0; at < function.body.size(); ++at) {
            const auto& statement = function.body[at];
            if (const auto* instruction = std::get_if<ptx::Instruction>(&statement))
                decodeInstruction(*instruction, routine);
            else if (const auto* variable = std::get_if<ptx::Variable>(&statement))
                declare(*variable, routine);
            else if (std::holds_alternative<ptx::Label>(statement))
                endBasicBlock();
            else if (const auto* brace = std::get_if<ptx::Brace>(&statement); brace && *brace == ptx::Brace::Open)
                openScope(function.body, at + 1);
            else if (brace)
                symbols_.close();
        }
        decodeInstruction({.opcode = "ret"}, routine);
        symbols_.close();
        symbols_.close();
    }

    void declare(const ptx::Variable& variable, Routine& routine) {
        try {
            symbols_.declare(variable, &routine);
        } catch (const Refusal& refusal) {
            throw Refusal("the simulator cannot hold the variable {}: {}", variable.name, refusal.what());
        }
    }

    /// A barrier that reduces is two steps: arriving, and reading the result.
    static std::size_t stepsOf(const ptx::Instruction& instruction) {
        return instruction.opcode.starts_with("bar") && std::ranges::count(instruction.modifiers, ".red") > 0 ? 2 : 1;
    }

    /// Labels can be used before they stand, so those of a scope are defined as it opens.
    void openScope(const std::vector<ptx::Statement>& body, std::size_t from) {
        symbols_.open();
        Bits pc = program_.ops.size();
        const ptx::Label* label = nullptr;
        for (int depth = 0; from < body.size() && depth >= 0; ++from) {
            if (const auto* brace = std::get_if<ptx::Brace>(&body[from])) depth += *brace == ptx::Brace::Open ? 1 : -1;
            if (const auto* instruction = std::get_if<ptx::Instruction>(&body[from])) pc += stepsOf(*instruction);
            if (depth != 0) continue;
            const auto* directive = std::get_if<ptx::Directive>(&body[from]);
            if (label && directive && directive->name == ".branchtargets")
                symbols_.define(label->name,
                                {.kind = Symbol::Kind::Table,
                                 .labels = splitList(directive->rest.substr(0, directive->rest.rfind(';')))});
            label = std::get_if<ptx::Label>(&body[from]);
            if (label) symbols_.define(label->name, {.kind = Symbol::Kind::Label, .value = pc});
        }
    }

    void endBasicBlock() {
        if (program_.ops.size() == std::exchange(costedOps_, program_.ops.size())) return;
        Op& last = program_.ops.back();
        last.cost = basicBlock_.take();
        last.work = std::exchange(basicBlock_.work, {});
    }

    void decodeInstruction(const ptx::Instruction& instruction, Routine& routine) {
        Form form(instruction, symbols_, routine);
        const auto found = marks_.find(&instruction);
        const SiteMap::Marks marks = found == marks_.end() ? SiteMap::Marks{line_} : found->second;
        Op op{.line = line_ = marks.line, .step = marks.step};
        const MachineHint hint = hints_.contains(marks.instruction) ? hints_[marks.instruction] : MachineHint();
        form.machineBytes = hint.bytes;
        form.site = marks.texels;
        if (marks.own >= 0 && program_.sites[marks.own].isAccess())
            form.site = marks.own;
        else
            op.site = marks.own;
        try {
            if (instruction.guard) op.guard = form.in(*instruction.guard, pred);
            for (const auto& [waits, after] : afterLast_)
                if (form.is("bra") && form.symbol(form.operand(0)).value < after) form.waits = waits;
            if (!hasHints_ && form.is("ld") && std::ranges::count(instruction.modifiers, ".shared") > 0 &&
                basicBlock_.repeats(form.operand(1).parts.at(0)))
                form.machineBytes = 0;
            for (const auto& [decoder, reach] : decoders) {
                if (op.act) break;
                form.reach = reach;
                form.work = {};
                op.act = decoder(form);
            }
            op.reach = form.reach;
            if (op.act) form.checkUsedUp();
        } catch (const Refusal& refusal) {
            refuse(instruction, i18n(" with {}", refusal.what()));
        }
        if (!op.act) refuse(instruction, "");
        if (form.is("mapa") || std::ranges::count(instruction.modifiers, ".multicast::cluster") > 0)
            program_.reachesOtherBlocks = true;
        program_.ops.push_back(op);
        if (form.afterwards) program_.ops.push_back({form.afterwards, op.guard, {}, line_});
        const Effect::Kind kind = program_.effects.emplace_back(effectOf(form)).kind;
        program_.effects.resize(program_.ops.size());
        if (form.waits != Form::Waits::No && !form.is("bra")) afterLast_[form.waits] = program_.ops.size();
        if (kind == Effect::Kind::Barrier || kind == Effect::Kind::ClusterBarrier || form.is("wgmma") ||
            (form.is("bra") && form.waits != Form::Waits::No))
            program_.warpsWait = true;
        noteRegisters(form);
        basicBlock_.add(form, hint);
        if (form.endsBasicBlock) endBasicBlock();
        if (listener_) listener_(form);
    }

    /// A register is surely set if it was written earlier in the same basic block, or in the function's first.
    void noteRegisters(const Form& form) {
        program_.wordsRead.resize(program_.words.size());
        for (const Slot& slot : form.reads) {
            program_.wordsRead[slot.word] = true;
            const auto written = writtenIn_.find(slot.word);
            if (written == writtenIn_.end() || written->second == costedOps_ || written->second == form.routine.start)
                continue;
            program_.maybeUnset.push_back(slot);
            written->second = form.routine.start;
        }
        if (form.is("atom") ||
            std::ranges::any_of(form.reads, [&](Slot slot) { return symbols_.varying.contains(slot.word); }))
            for (const Slot& slot : form.writes) symbols_.varying.insert(slot.word);
        for (const Slot& slot : form.writes) {
            const auto [written, isFirst] =
                writtenIn_.try_emplace(slot.word, form.instruction.guard ? SIZE_MAX : costedOps_);
            if (!isFirst || slot.word >= program_.wordsRead.size() || !program_.wordsRead[slot.word]) continue;
            program_.maybeUnset.push_back(slot); // It is read further up.
            written->second = form.routine.start;
        }
    }

    [[noreturn]] void refuse(const ptx::Instruction& instruction, const std::string& detail) const {
        throw Refusal("the simulator lacks the instruction {}{}{}{}", instruction.opcode,
                      join(instruction.modifiers, ""), detail, line_ > 0 ? i18n(", on line {}", line_) : "");
    }

    Program& program_;
    Symbols symbols_;
    const DecodeListener& listener_;
    bool hasHints_;
    std::map<int, MachineHint> hints_;
    BasicBlockCost basicBlock_;
    std::map<std::uint32_t, std::size_t> writtenIn_; ///< For each register, the start of its first basic block
    std::unordered_map<const ptx::Instruction*, SiteMap::Marks> marks_;
    int line_ = 0;
    std::size_t costedOps_ = 0;
    std::map<Form::Waits, std::size_t> afterLast_;
};

} // namespace

const Region* placeVariable(const ptx::Module& module, const std::string& name, GlobalMemory& memory,
                            Variables& variables) {
    Program none;
    Symbols symbols(none, memory, variables);
    symbols.declareModule(module);
    symbols.findInModule(name);
    return variables.contains(name) ? variables[name].get() : nullptr;
}

Program decode(const ptx::Module& module, const std::string& entry, const Shape& shape, const DeviceInfo& device,
               const std::vector<std::string>& arguments, GlobalMemory& memory, Variables& variables,
               const std::optional<std::vector<MachineHint>>& hints, const DecodeListener& listener) {
    Program program{.shape = shape, .device = device};
    Decoder(program, memory, variables, hints, listener).decodeModule(module, module.entry(entry), arguments);
    findRoots(program.effects, program.words);
    program.blocksInteract = program.blocksInteract || sharesThroughAtomics(program);
    program.isSettled.resize(program.words.size());
    // Stepping shows each warp's registers, and when each is set.
    if (listener)
        program.warpsWait = true;
    else
        findSettled(program);
    program.shortcuts = {Shortcuts(program, false), Shortcuts(program, true)};
    return program;
}

} // namespace gg::sim
