#include "core/replay/condition.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace gg::steps {
namespace {

Scope builtInsOf(const Replay& replay) {
    const Shape& shape = replay.stage.shape;
    Scope scope{{"warpSize", std::int64_t{laneCount}}};
    for (const auto& [name, value] : {std::pair{"blockIdx", shape.grid.indexAt(replay.block.block)},
                                      {"blockDim", shape.block},
                                      {"gridDim", shape.grid}})
        for (std::size_t axis = 0; axis < axisNames.size(); ++axis)
            scope[fmt::format("{}.{}", name, axisNames[axis])] = value[axis];
    return scope;
}

/// It also looks into base classes and nameless unions.
std::optional<Member> memberNamed(const Script& script, int type, std::string_view name, int depth = 0) {
    if (script.types[type].kind != Type::Kind::Struct || depth > 8) return std::nullopt;
    for (const Member& member : script.types[type].members) {
        if (member.name == name) return member;
        if (auto inner = member.name.empty() ? memberNamed(script, member.type, name, depth + 1) : std::nullopt) {
            inner->offset += member.offset;
            return inner;
        }
    }
    return std::nullopt;
}

} // namespace

Condition::Condition(const Replay& replay, const Spot& spot, const std::string& text)
    : replay_(replay), spot_(spot), expression_(text, builtInsOf(replay), Expression::Index::Refused,
                                                [this](const std::string& name) { return find(name); }) {}

Mask Condition::holdsFor(int warp, Mask lanes, Time time) {
    time_ = time;
    unset_ = 0;
    Lanes<double> values{};
    // Runs of lanes are taken together, and the others left out, since the expression may make no sense for those.
    for (Mask left = lanes; left != 0;) {
        const int first = firstLane(left);
        const int count = std::countr_one(left >> first);
        expression_.evaluate(warp * laneCount + first, std::span(values).subspan(first, count));
        left &= ~static_cast<Mask>(lowBits(allLanes, first + count));
    }
    return lanesWhere(lanes & ~unset_, [&](int lane) { return values[lane] != 0; });
}

std::optional<Readable> Condition::find(const std::string& name) {
    for (std::size_t axis = 0; axis < axisNames.size(); ++axis)
        if (name == fmt::format("threadIdx.{}", axisNames[axis]))
            return Readable{false, [axis, block = replay_.stage.shape.block](std::int64_t thread, auto) {
                                return block.indexAt(thread)[axis];
                            }};

    const std::string head = name.substr(0, name.find_first_of(".["));
    std::string_view path = std::string_view(name).substr(head.size());
    for (const int variable : replay_.variables.visibleAt(spot_)) {
        if (replay_.script.variables[variable].name != head) continue;
        return follow(path, variableAt(replay_, variable, spot_.frame, 0, 0).type, {}, [this, variable](int thread) {
            return variableAt(replay_, variable, spot_.frame, thread, time_).location;
        });
    }

    const auto look = std::ranges::find(replay_.looks, head, &ArrayLook::name);
    if (look == replay_.looks.end()) return std::nullopt;
    std::vector<Hop> hops;
    for (std::int64_t bytes = look->count * look->elementBytes; const std::int64_t extent : look->shape) {
        if (!path.starts_with("[]")) throw Refusal("{} needs {}", head, counted(std::ssize(look->shape), "subscript"));
        path.remove_prefix(2);
        hops.push_back({Hop::Kind::Subscript, bytes /= std::max<std::int64_t>(extent, 1)});
    }
    return follow(path, look->type, hops, [array = static_cast<Index>(look - replay_.looks.begin())](int) {
        return Location{Location::Kind::Array, array};
    });
}

std::optional<Readable> Condition::follow(std::string_view path, int type, std::vector<Hop> hops,
                                          std::function<Location(int)> start) {
    Part part{"", type};
    while (!path.empty()) {
        const Type& whole = replay_.type(part.type);
        const auto length = path.starts_with("[]") ? 2 : std::min(path.find_first_of(".[", 1), path.size());
        if (path.starts_with("[]") && whole.target >= 0) {
            hops.push_back({whole.kind == Type::Kind::Array ? Hop::Kind::Subscript : Hop::Kind::ThroughPointer,
                            replay_.type(whole.target).bytes});
            part = {"", whole.target};
        } else if (const auto member = memberNamed(replay_.script, part.type, path.substr(1, length - 1))) {
            hops.push_back({Hop::Kind::Member, member->offset});
            part = {"", member->type, 0, member->firstBit, member->bits};
        } else {
            return std::nullopt;
        }
        path.remove_prefix(length);
    }
    const Type& plain = replay_.type(part.type);
    if (plain.kind == Type::Kind::Struct || plain.kind == Type::Kind::Array)
        throw Refusal("a struct or an array cannot be compared as a whole; name one of its parts");

    const bool readsReals = isReal(plain.element);
    return Readable{
        readsReals,
        [=, this, start = std::move(start)](std::int64_t index, std::span<const std::int64_t> subscripts) -> Number {
            const auto thread = static_cast<int>(index);
            Location location = start(thread);
            for (auto subscript = subscripts.begin(); const auto& [kind, bytes] : hops) {
                if (kind == Hop::Kind::ThroughPointer)
                    location = replay_.locate(replay_.read(location, 8, time_).bits, spot_.frame, thread);
                const Bits times = kind == Hop::Kind::Member ? 1 : *subscript++;
                location.offset = signExtended(location.offset + times * bytes, 48);
            }
            const Value value = valueOf(replay_, location, part, time_);
            if (value.isKnown()) return numberOf(replay_.script, value);
            unset_ |= laneBits[thread % laneCount];
            return readsReals ? Number(1.0) : Number(std::int64_t{1}); // Anything may be divided by this.
        }};
}

} // namespace gg::steps
