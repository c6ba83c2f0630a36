#include "core/replay/values.h"

#include "core/base/i18n.h"
#include "core/base/text.h"

namespace gg::steps {
namespace {

constexpr int deepestPart = 24;

/// `budget` counts down with each type that is looked at, so even a damaged script gets an answer soon.
void addParts(const Script& script, const Part& part, int depth, std::size_t most, std::size_t& budget,
              std::vector<Part>& parts) {
    const Type& type = script.types[part.type];
    if (parts.size() == most || budget == 0 || depth > deepestPart) return;
    --budget;
    if (type.kind == Type::Kind::Array) {
        for (std::int64_t k = 0; k < type.count && parts.size() < most && budget > 0; ++k)
            addParts(
                script,
                {fmt::format("{}[{}]", part.path, k), type.target, part.offset + k * script.types[type.target].bytes},
                depth + 1, most, budget, parts);
    } else if (type.kind == Type::Kind::Struct) {
        for (const auto& [name, memberType, offset, firstBit, bits] : type.members)
            addParts(
                script,
                {name.empty() ? part.path : part.path + "." + name, memberType, part.offset + offset, firstBit, bits},
                depth + 1, most, budget, parts);
    } else {
        parts.push_back(part);
    }
}

bool isSigned(Element element) { return nameOf(element).starts_with('i'); }

std::string realText(double value, Element element, int digits) {
    if (digits > 0) {
        // Whole numbers up to a million read better in full than with an exponent.
        const bool isPlain = std::abs(value) >= std::pow(10.0, digits) - 1 && std::abs(value) < 1e6;
        return isPlain ? fmt::format("{:.0f}", value) : fmt::format("{:.{}g}", value, digits);
    }
    if (element == Element::F64) return fmt::format("{}", value);
    return element == Element::F32 ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{:.5g}", value);
}

std::string pointerText(const Replay& replay, const Value& value, Index frame) {
    if (value.bits == 0) return "nullptr";
    const Location target = replay.locate(value.bits, frame, 0);
    if (target.kind == Location::Kind::Variable) {
        const ThreadVariable& variable = replay.script.variables[replay.block.holders[target.target].variable];
        const bool isWhole = target.offset == 0 && replay.type(value.type).target == variable.type;
        return "&" + (isWhole ? variable.name : nameOf(replay, target));
    }
    if (target.kind != Location::Kind::Array) return fmt::format("{:#x}", value.bits);
    const ArrayLook& look = replay.looks[target.target];
    if (target.offset % look.elementBytes == 0)
        return "&" + elementName(replay, target.target, target.offset / look.elementBytes);
    const bool isMember = replay.type(look.type).kind == Type::Kind::Struct && target.offset > 0;
    return isMember ? "&" + nameOf(replay, target) : fmt::format("(char*){} + {}", look.name, target.offset);
}

/// The type of the whole that a location lies in, and the location's offset in that.
std::pair<int, std::int64_t> wholeAround(const Replay& replay, const Location& location) {
    if (location.kind == Location::Kind::Variable)
        return {replay.script.variables[replay.block.holders[location.target].variable].type, location.offset};
    const ArrayLook& look = replay.looks[location.target];
    return {look.type, location.offset % look.elementBytes};
}

} // namespace

std::vector<Part> partsOf(const Script& script, int type, std::size_t most) {
    std::vector<Part> parts;
    std::size_t budget = 1024 + deepestPart * most;
    addParts(script, {"", type}, 0, most, budget, parts);
    return parts;
}

Part partAt(const Script& script, int type, std::int64_t offset) {
    Part part{"", type};
    for (int depth = 0; depth < deepestPart; ++depth) {
        const Type& whole = script.types[part.type];
        const std::int64_t within = offset - part.offset;
        if (whole.kind == Type::Kind::Array && script.types[whole.target].bytes > 0) {
            const std::int64_t size = script.types[whole.target].bytes;
            part = {fmt::format("{}[{}]", part.path, within / size), whole.target, part.offset + within / size * size};
            continue;
        }
        const auto member = std::ranges::find_if(whole.members, [&](const Member& it) {
            return within >= it.offset && within < it.offset + script.types[it.type].bytes;
        });
        if (whole.kind != Type::Kind::Struct || member == whole.members.end()) break;
        part = {member->name.empty() ? part.path : part.path + "." + member->name, member->type,
                part.offset + member->offset, member->firstBit, member->bits};
    }
    return part;
}

Value valueOf(const Replay& replay, const Location& whole, const Part& part, Time time) {
    const Type& type = replay.type(part.type);
    if (type.kind == Type::Kind::Unknown || type.kind == Type::Kind::Struct || type.kind == Type::Kind::Array)
        return {{}, part.type};
    Value value{replay.read(whole + part.offset, std::min<std::int64_t>(type.bytes, 8), time), part.type};
    if (type.bytes == 16) {
        const Reading upper = replay.read(whole + (part.offset + 8), 8, time);
        value.state = std::max(value.state, upper.state);
        value.upperBits = upper.bits;
    }
    if (part.bits > 0) {
        value.bits = lowBits(value.bits >> part.firstBit, part.bits);
        if (isSigned(type.element) && type.kind != Type::Kind::Enum) value.bits = signExtended(value.bits, part.bits);
    }
    return value;
}

Named variableAt(const Replay& replay, int variable, Index frame, int thread, Time time) {
    const Named own{replay.locationOf(variable, frame, thread), replay.script.variables[variable].type};
    if (replay.type(own.type).kind != Type::Kind::Reference) return own;
    const Reading address = replay.read(own.location, 8, time);
    const Location unset{Location::Kind::Variable, none};
    const Location target = address.state == Reading::State::Unset ? unset : replay.locate(address.bits, frame, thread);
    return {target, replay.type(own.type).target};
}

Named elementAt(const Replay& replay, Index array, std::int64_t index) {
    return {{Location::Kind::Array, array, index * replay.looks[array].elementBytes}, replay.looks[array].type};
}

Number numberOf(const Script& script, const Value& value) {
    return numberAt(script.types[value.type].element, reinterpret_cast<const char*>(&value.bits));
}

std::string textOf(const Replay& replay, const Value& value, const Wording& wording) {
    if (!value.isKnown())
        return value.state == Reading::State::Unset ? translated("not set yet") : translated("not known");
    const Type& type = replay.type(value.type);
    if (type.kind == Type::Kind::Pointer || type.kind == Type::Kind::Reference)
        return pointerText(replay, value, wording.frame);
    if (type.kind == Type::Kind::Bool) return value.bits != 0 ? "true" : "false";
    if (type.bytes == 16) {
        const auto wide = __uint128_t{value.upperBits} << 64 | value.bits;
        return isSigned(type.element) ? fmt::format("{}", static_cast<__int128_t>(wide)) : fmt::format("{}", wide);
    }
    if (type.element == Element::U64) return std::to_string(value.bits);

    const Number number = numberOf(replay.script, value);
    if (const auto* real = std::get_if<double>(&number)) return realText(*real, type.element, wording.digits);
    const auto enumerator = std::ranges::find(type.members, std::get<std::int64_t>(number), &Member::offset);
    return enumerator != type.members.end() ? enumerator->name : numberText(number);
}

std::string textOf(const Replay& replay, const Named& named, Time time, const Wording& wording) {
    constexpr std::size_t mostShown = 4;
    const auto parts = partsOf(replay.script, named.type, mostShown + 1);
    if (parts.size() == 1 && parts[0].path.empty())
        return textOf(replay, valueOf(replay, named.location, parts[0], time), wording);

    std::vector<std::string> texts;
    std::optional<Value> missing;
    bool hasAny = false;
    for (const Part& part : parts) {
        const Value value = valueOf(replay, named.location, part, time);
        hasAny = hasAny || value.isKnown();
        if (!value.isKnown()) missing = value;
        texts.emplace_back(texts.size() == mostShown ? "…" : value.isKnown() ? textOf(replay, value, wording) : "?");
    }
    return !hasAny && missing ? textOf(replay, *missing) : "{" + join(texts) + "}";
}

std::string elementName(const Replay& replay, Index array, std::int64_t index) {
    const ArrayLook& look = replay.looks[array];
    if (look.shape.empty() && index == 0) return look.name;
    return fmt::format("{}[{}]", look.name, subscriptsOf(index, look.shape));
}

std::string nameOf(const Replay& replay, const Location& location) {
    const auto [type, offset] = wholeAround(replay, location);
    const std::string path = partAt(replay.script, type, offset).path;
    if (location.kind == Location::Kind::Variable)
        return replay.script.variables[replay.block.holders[location.target].variable].name + path;
    return elementName(replay, location.target, location.offset / replay.looks[location.target].elementBytes) + path;
}

std::string textOf(const Replay& replay, Node node, int digits) {
    const Effect& effect = replay.block.effects[node.effect];
    const Location location = replay.locationOf(node);
    Value value{{Reading::State::Known, replay.block.valueOf(effect, node.lane)},
                numberType(replay.script, effect.element)};
    if (location.kind != Location::Kind::Nowhere) {
        const auto [type, offset] = wholeAround(replay, location);
        const Part part = partAt(replay.script, type, offset);
        const Type& own = replay.type(part.type);
        const bool isPlain =
            own.kind != Type::Kind::Struct && own.kind != Type::Kind::Array && own.kind != Type::Kind::Unknown;
        // One access may move several narrow elements, and the first of them is the one that is named.
        if (isPlain && part.offset == offset && own.bytes <= sizeOf(effect.element) &&
            (!isReal(effect.element) || own.element == effect.element))
            value.type = part.type;
    }
    if (value.type < 0) return translated("not known");
    return textOf(replay, value, {digits, replay.block.spots[replay.timeline.turnOf(node.effect).spot].frame});
}

std::string threadName(const Replay& replay, int thread) {
    const Dim3& block = replay.stage.shape.block;
    return i18n("thread {}", indexText(block.indexAt(thread), block));
}

} // namespace gg::steps
