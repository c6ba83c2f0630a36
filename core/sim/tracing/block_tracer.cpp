#include "core/sim/tracing/block_tracer.h"

namespace gg::sim {
namespace {

using EffectKind = steps::Effect::Kind;

/// Beyond this many links, an effect is made to stand for them.
constexpr std::size_t mostCarriedLinks = 48;

Lanes<Bits> valuesIn(const Warp& warp, Slot slot) {
    Lanes<Bits> values; // NOLINT(*-member-init): filled below
    for (int lane = 0; lane < laneCount; ++lane) values[lane] = warp.get(slot, lane);
    return values;
}

} // namespace

BlockTracer::BlockTracer(TracingContext& context, std::int64_t block)
    : journal(block, static_cast<int>(context.program.shape.warpsPerBlock()), context.room), context_(context),
      script_(context.flows.code.script), frames_(1) {
    journal.steps.frames.emplace_back();
    for (int warp = 0; warp < context.program.shape.warpsPerBlock(); ++warp)
        warps_.push_back({{journal, script_, warp}});
}

void BlockTracer::start() {
    const Program& program = context_.program;
    const steps::CodeMap& code = context_.flows.code;
    const steps::Index heading =
        journal.numberOf(steps::Spot{0, 0, code.firstLine, context_.flows[program.routines[0].start].place.scope});
    for (int warp = 0; WarpFacts& facts : warps_) {
        const auto threads = std::min<std::int64_t>(laneCount, program.shape.block.volume() - warp * laneCount);
        const auto lanes = static_cast<Mask>(lowBits(allLanes, static_cast<int>(threads)));
        journal.beginTurn(warp, lanes, heading, true);
        facts.parameters.resize(program.arguments.size());
        for (std::size_t k = 0; k < program.arguments.size() && code.parameters.size() == program.arguments.size();
             ++k) {
            if (code.parameters[k] < 0) continue;
            const Region& bytes = *program.arguments[k];
            const steps::ThreadVariable& variable = script_.variables.at(code.parameters[k]);
            const bool isStruct = script_.types[variable.type].kind == steps::Type::Kind::Struct;
            const auto size = std::min<Bits>(isStruct ? 4 : 8, Bits{1} << std::countr_zero(bytes.size));
            steps::Effect piece{.target = journal.numberOf(steps::Holder{0, variable.scope, code.parameters[k]}),
                                .lanes = lanes,
                                .element = wholeElementOf(static_cast<std::int64_t>(size))};
            for (; piece.place < bytes.size; piece.place += size) {
                std::memcpy(&piece.value, bytes.bytes + piece.place, size);
                facts.parameters[k].resize(piece.place + size, journal.add(warp, piece, {}));
            }
        }
        ++warp;
    }
}

void BlockTracer::run(Warp& warp, const Op& op, Mask lanes) {
    const Flow& flow = context_.flows[warp.pc - 1];
    forEachFrame(warp, flow, warp.active, [&](const Group& group) { before(group, lanes & group.lanes); });
    if (lanes == 0) return;
    touches_.clear();
    storers_ = 0;
    op.act(warp, lanes);
    forEachFrame(warp, flow, lanes, [&](const Group& group) { after(group); });
}

/// `group` has the lanes that have come to the op, and `acting` those that its guard lets run it.
void BlockTracer::before(const Group& group, Mask acting) {
    const auto& [warp, facts, flow, frame, lanes] = group;
    const std::uint32_t pc = warp.pc - 1;
    const LineFollower::Within within{frame, frames_[frame].depth};
    for (const Flow::Home& home : flow.homes) assignFrom(group, home);
    if (flow.place.line > 0) facts.lines.arrive(lanes, pc, flow.place, within);
    if (const Slot guard = context_.program.ops[pc].guard; flow.isOpaque && guard.bits != 0) {
        const Sources& looked = sourcesOfAll(group, {&guard, 1});
        registerOf(group, FlowTable::steeringRegister).add(looked, lanes);
    }
    if (acting == 0) return;

    const Group actors{warp, facts, flow, frame, acting};
    if (flow.kind == Flow::Kind::Exchange) {
        facts.offered.take(sourcesOf(group, flow.sources[0]), acting);
    } else if (flow.kind == Flow::Kind::Barrier) {
        journal.turnOf(warp.index, acting).flags |= steps::Turn::Waits;
        if (!flow.results.empty()) ballots_.add(sourcesOfAll(actors, flow.sources), acting);
    } else if (flow.kind == Flow::Kind::Return) {
        leave(actors);
    } else if (flow.kind == Flow::Kind::Branch) {
        if (const auto top = context_.flows.loopClosedBy(pc)) facts.lines.loop(acting, pc, *top, flow.place, within);
    }
}

void BlockTracer::after(const Group& group) {
    switch (group.flow.kind) {
    case Flow::Kind::Compute: return compute(group);
    case Flow::Kind::Move: united_ = sourcesOf(group, group.flow.sources[0]); return setResults(group, united_);
    case Flow::Kind::Select: return select(group);
    case Flow::Kind::Parameter:
    case Flow::Kind::Load: return loadRegisters(group);
    case Flow::Kind::Store: return storeRegisters(group);
    case Flow::Kind::Atomic:
        for (std::size_t k = 0; k < group.flow.sources.size(); ++k) update(group, k);
        return;
    case Flow::Kind::Copy: return copy(group);
    case Flow::Kind::Texture: return sample(group);
    case Flow::Kind::Tally: return tally(group);
    case Flow::Kind::Call: return call(group);
    default: return;
    }
}

void BlockTracer::fail(const Finding& fault) {
    context_.room = std::numeric_limits<std::int64_t>::max(); // Nothing more is recorded after this one turn.
    const steps::Turn& turn = journal.turnOf(fault.thread / laneCount, laneBits[fault.thread % laneCount]);
    journal.steps.fault = fault;
    journal.steps.fault->line = journal.steps.spots[turn.spot].line;
}

Sources& BlockTracer::registerOf(const Group& group, std::uint32_t number) {
    const FrameFacts& frame = frames_[group.frame];
    auto& levels = group.facts.registers;
    if (frame.calls >= levels.size()) levels.resize(frame.calls + 1);
    // All of the routine's registers are made at once, so that a reference to one outlasts the use of another.
    if (auto& level = levels[frame.calls]; level.size() < context_.flows.registersOf(frame.routine))
        level.resize(context_.flows.registersOf(frame.routine));
    return levels[frame.calls][number];
}

const Sources& BlockTracer::sourcesOf(const Group& group, Slot slot) {
    static const Sources constant{.set = allLanes};
    const std::uint32_t number = context_.flows.numberOf(slot);
    return number == steps::none ? constant : registerOf(group, number);
}

/// The result lasts until the next call.
const Sources& BlockTracer::sourcesOfAll(const Group& group, std::span<const Slot> slots) {
    united_.clear();
    for (const Slot slot : slots) united_.add(sourcesOf(group, slot), group.lanes);
    if (united_.links.size() > mostCarriedLinks)
        united_.become(
            journal.add(group.warp.index, {.lanes = group.lanes, .kind = EffectKind::Gather}, {.sources = &united_}),
            group.lanes);
    united_.set = allLanes;
    united_.verbatim = 0;
    return united_;
}

void BlockTracer::setResults(const Group& group, const Sources& from) {
    for (const Slot slot : group.flow.results) setResult(group, slot, from, group.lanes);
}

void BlockTracer::setResult(const Group& group, Slot slot, const Sources& from, Mask lanes) {
    if (slot.bits != 0) registerOf(group, context_.flows.numberOf(slot)).take(from, lanes);
}

void BlockTracer::setResult(const Group& group, Slot slot, steps::Index effect, Mask lanes) {
    if (slot.bits != 0) registerOf(group, context_.flows.numberOf(slot)).become(effect, lanes);
}

void BlockTracer::assignFrom(const Group& group, const Flow::Home& home) {
    Sources& held = registerOf(group, context_.flows.numberOf(home.slot));
    const steps::ThreadVariable& variable = script_.variables[home.variable];
    Mask lanes = group.lanes & held.set;
    if (lanes == 0) return;

    // The compiler moves a variable from register to register where paths join, and that is no assignment.
    const steps::Index holder = journal.numberOf(steps::Holder{group.frame, variable.scope, home.variable});
    for (const steps::Link& link : held.links)
        if (const steps::Effect& source = journal.steps.effects[link.effect];
            source.kind == EffectKind::Assign && source.target == holder)
            lanes &= ~(link.lanes & held.verbatim);
    if (lanes == 0) return;

    const auto values = valuesIn(group.warp, home.slot);
    const Element element =
        wholeElementOf(std::min<std::int64_t>(script_.types[variable.type].bytes, home.slot.bits == 64 ? 8 : 4));
    const steps::Index effect = journal.add(group.warp.index, {.target = holder, .lanes = lanes, .element = element},
                                            {.values = &values, .sources = &held});
    if (!held.isNamed) held.become(effect, lanes);
    held.isNamed = true;
}

void BlockTracer::compute(const Group& group) {
    if (!group.flow.results.empty()) setResults(group, sourcesOfAll(group, group.flow.sources));
}

void BlockTracer::select(const Group& group) {
    const auto& sources = group.flow.sources;
    const Mask first = group.warp.predicate(sources[2]);
    united_.clear();
    united_.take(sourcesOf(group, sources[0]), group.lanes & first);
    united_.take(sourcesOf(group, sources[1]), group.lanes & ~first);
    setResults(group, united_);
}

void BlockTracer::exchange(Warp& warp, Mask lanes, const Lanes<Bits>& from) {
    forEachFrame(warp, context_.flows[warp.pc - 1], lanes, [&](const Group& group) {
        const auto& results = group.flow.results;
        if (results.empty()) return;
        const auto values = valuesIn(warp, results[0]);
        const Sources& choosers = sourcesOfAll(group, std::span(group.flow.sources).subspan(1));
        const steps::Index effect = journal.add(warp.index, {.lanes = group.lanes, .kind = EffectKind::Exchange},
                                                {&values, &from, &group.facts.offered, &choosers});
        setResults(group, choosers); // A shuffle's second result says only whether its lane exists.
        setResult(group, results[0], effect, group.lanes);
    });
}

void BlockTracer::openBarrier() {
    journal.endRound();
    countedBallots_ = std::exchange(ballots_, {});
}

void BlockTracer::tally(const Group& group) {
    const Slot result = group.flow.results.at(0);
    const auto values = valuesIn(group.warp, result);
    const steps::Effect counted{.place = allLanes, .lanes = group.lanes, .kind = EffectKind::Exchange};
    setResult(group, result, journal.add(group.warp.index, counted, {.values = &values, .sources = &countedBallots_}),
              group.lanes);
}

} // namespace gg::sim
