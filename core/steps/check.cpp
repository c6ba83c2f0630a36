#include "core/steps/check.h"

#include "core/base/error.h"

namespace gg::steps {
namespace {

constexpr std::int64_t mostTypeBytes = std::int64_t{1} << 32;

void require(bool holds, const char* what) {
    if (!holds) throw Refusal("it is damaged: the recorded {} do not agree with each other", translated(what));
}

bool isIn(std::int64_t index, const auto& table) { return index >= 0 && index < std::ssize(table); }
bool isInOrNone(std::int64_t index, const auto& table) { return index == -1 || isIn(index, table); }

bool isSound(const Type& type, const std::vector<Type>& types) {
    using enum Type::Kind;
    const auto isSoundMember = [&](const Member& member) {
        return isIn(member.type, types) && member.firstBit >= 0 && member.firstBit < 64 && member.bits >= 0 &&
               member.bits <= 64 && (type.kind == Enum || (member.offset >= 0 && member.offset <= type.bytes));
    };
    const bool hasTarget = type.kind == Array || type.kind == Reference;
    return type.kind >= Unknown && type.kind <= Array && type.bytes >= 0 && type.bytes <= mostTypeBytes &&
           type.element <= Element::F64 && (hasTarget ? isIn(type.target, types) : isInOrNone(type.target, types)) &&
           type.count >= 0 && type.count <= mostTypeBytes / 4 && std::ranges::all_of(type.members, isSoundMember);
}

bool isSound(const Array& array, const Script& script) {
    if (!isIn(array.type, script.types) || array.bytes < 0 || array.bytes >= mostTypeBytes) return false;
    const std::int64_t size = script.types[array.type].bytes;
    if (size == 0) return false;
    std::int64_t room = array.bytes / size;
    for (const std::int64_t extent : array.shape) {
        if (extent < 0 || extent > room) return false;
        room /= std::max<std::int64_t>(extent, 1);
    }
    return array.space >= Array::Space::Buffer && array.space <= Array::Space::Heap && array.shape.size() <= 32 &&
           array.rank >= -1 && (array.rank < 0 || array.space == Array::Space::Shared) &&
           (array.before.empty() || std::ssize(array.before) == array.bytes) &&
           std::ranges::all_of(array.widths, [&](auto width) { return width >= 1 && width <= array.bytes / size; }) &&
           (!array.isPicture || (array.shape.size() == 3 && size == 1 && array.shape[2] <= 4 &&
                                 array.shape[0] * array.shape[1] * array.shape[2] == array.bytes && array.bytes > 0));
}

void checkPlaces(const BlockSteps& block, const Script& script) {
    for (Index k = 0; k < block.frames.size(); ++k)
        require(k == 0 ? block.frames[k].caller == none : block.frames[k].caller < k, forTranslation("calls"));
    for (const Spot& spot : block.spots)
        require(isIn(spot.frame, block.frames) && isIn(spot.file, script.files) && spot.line >= 0 &&
                    isInOrNone(spot.scope, script.scopes),
                forTranslation("lines"));
    for (const Holder& holder : block.holders)
        require(isIn(holder.frame, block.frames) && isIn(holder.scope, script.scopes) &&
                    isInOrNone(holder.variable, script.variables),
                forTranslation("variables"));
}

void checkTurns(const BlockSteps& block, const Shape& shape) {
    require(!block.turns.empty() && block.turns[0].firstEffect == 0, forTranslation("steps"));
    for (Index k = 0; k < block.turns.size(); ++k) {
        const Turn& turn = block.turns[k];
        require(isIn(turn.spot, block.spots) && turn.lanes != 0 &&
                    turn.warp * laneCount + static_cast<int>(std::bit_width(turn.lanes)) <= shape.block.volume() &&
                    turn.firstEffect <= block.endOfEffects(k) && (k == 0 || turn.round >= block.turns[k - 1].round),
                forTranslation("steps"));
    }
}

bool isSound(Index number, const BlockSteps& block, const Stage& stage) {
    using enum Effect::Kind;
    const Effect& effect = block.effects[number];
    if (effect.kind > Gather || effect.element > Element::F64 || !block.patterns.has(effect.valuePattern) ||
        !block.patterns.has(effect.placePattern) || block.endOfLinks(number) > block.links.size() ||
        std::size_t{effect.firstLink} + effect.choosers > block.endOfLinks(number))
        return false;
    for (Index link = effect.firstLink; link < block.endOfLinks(number); ++link)
        if (block.links[link].effect >= number) return false;

    if (effect.kind == Assign || effect.kind == Leave)
        return isIn(effect.target, block.holders) &&
               (block.holders[effect.target].variable >= 0) == (effect.kind == Assign);
    if (!effect.isOfMemory()) return true;
    if (!isIn(effect.target, stage.arrays)) return false;
    const std::int64_t last = stage.arrays[effect.target].bytes - sizeOf(effect.element);
    return lanesWhere(effect.lanes, [&](int lane) { return block.placeOf(effect, lane) > last; }) == 0;
}

bool isSound(const Handover& handover, const BlockSteps& block, const Shape& shape) {
    if (!isIn(handover.load, block.effects) || handover.lane >= laneCount || handover.storeLane >= laneCount)
        return false;
    const Effect& load = block.effects[handover.load];
    const std::int64_t within = std::int64_t{handover.offset} - block.placeOf(load, handover.lane);
    return load.reads() && hasLane(load.lanes, handover.lane) && handover.block < shape.grid.volume() && within >= 0 &&
           std::has_single_bit(handover.bytes) && within + handover.bytes <= sizeOf(load.element);
}

} // namespace

void check(const Stage& stage) {
    const Script& script = stage.script;
    require(!script.files.empty(), forTranslation("lines"));
    for (const Type& type : script.types) require(isSound(type, script.types), forTranslation("types"));
    for (int k = 0; const CodeScope& scope : script.scopes)
        require(scope.parent >= -1 && scope.parent < k++, forTranslation("scopes"));
    for (const ThreadVariable& variable : script.variables)
        require(isIn(variable.type, script.types) && isIn(variable.scope, script.scopes), forTranslation("variables"));
    for (const StaticVariable& variable : script.statics)
        require(isIn(variable.type, script.types), forTranslation("variables"));
    for (const Array& array : stage.arrays) require(isSound(array, script), forTranslation("arrays"));
}

void check(const BlockSteps& block, const Stage& stage) {
    require(block.block >= 0 && block.block < stage.shape.grid.volume() && block.effects.size() < none / laneCount,
            forTranslation("steps"));
    checkPlaces(block, stage.script);
    checkTurns(block, stage.shape);
    for (Index turn = 0; turn < block.turns.size(); ++turn) {
        const auto threads = stage.shape.block.volume() - block.turns[turn].warp * laneCount;
        require(block.endOfEffects(turn) <= block.effects.size(), forTranslation("steps"));
        for (Index k = block.turns[turn].firstEffect; k < block.endOfEffects(turn); ++k)
            require(isSound(k, block, stage) && static_cast<int>(std::bit_width(block.effects[k].lanes)) <= threads,
                    forTranslation("values"));
    }
    for (const Handover& handover : block.handovers)
        require(isSound(handover, block, stage.shape), forTranslation("values"));
    require(!block.fault || (block.fault->thread >= -1 && block.fault->thread < stage.shape.block.volume()),
            forTranslation("steps"));
}

void check(const std::vector<Outcome>& outcomes, const Stage& stage) {
    require(fits(outcomes, stage), forTranslation("arrays"));
}

bool fits(const std::vector<Outcome>& outcomes, const Stage& stage) {
    if (outcomes.size() > stage.arrays.size()) return false;
    for (std::size_t k = 0; k < outcomes.size(); ++k) {
        const auto& [after, writers] = outcomes[k];
        const auto isSoundStretch = [&](const Stretch& stretch) {
            return stretch.offset <= stage.arrays[k].bytes &&
                   (stretch.block == none || stretch.block < stage.shape.grid.volume());
        };
        if ((!after.empty() && std::ssize(after) != stage.arrays[k].bytes) ||
            !std::ranges::is_sorted(writers, {}, &Stretch::offset) || !std::ranges::all_of(writers, isSoundStretch))
            return false;
    }
    return true;
}

} // namespace gg::steps
