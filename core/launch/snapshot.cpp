#include "core/launch/snapshot.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/text.h"
#include "core/launch/tensor_map.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

namespace gg {
namespace {

const std::string& heldBy(const BoundArgument& argument) {
    return argument.buffer ? argument.buffer->data : argument.scalar;
}

void nameBuffer(BoundArgument& target, const std::string& name, const Parameter& pointer) {
    if (isName(target.name.substr(0, target.name.find('.')))) return; // The first pointer to it has named it.
    target.name = name;
    Contents& contents = target.buffer.value();
    const Element element = pointer.pointee.value_or(Element::U32);
    if (contents.bytes() % sizeOf(element) != 0) return;
    contents.count = contents.bytes() / sizeOf(element);
    contents.element = element;
}

bool hasFittingShape(const Contents& buffer) {
    std::int64_t left = buffer.count;
    for (const std::int64_t extent : buffer.shape) left = extent > 0 && left % extent == 0 ? left / extent : -1;
    return buffer.shape.empty() || (left == 1 && buffer.shape.size() <= 32);
}

} // namespace

std::int64_t bytesOf(const Snapshot& snapshot) {
    std::int64_t bytes = 0;
    for (const auto& argument : snapshot) bytes += std::ssize(heldBy(argument));
    return bytes;
}

bool KeptMemory::hasRoomFor(std::int64_t moreBytes, bool isNew) const {
    constexpr std::int64_t firstLaunches = 16;
    constexpr std::int64_t mostLaunches = 64;
    // A repeated launch may fill only half of the room, which leaves the rest to kernels that are yet to come.
    return launches < (isNew ? mostLaunches : firstLaunches) && bytes + moreBytes <= mostKeptBytes / (isNew ? 1 : 2);
}

void checkSnapshot(const Snapshot& snapshot) {
    if (!std::ranges::is_sorted(snapshot, {}, &BoundArgument::role))
        throw Refusal("it is damaged: a launch's arguments are out of order");
    for (const auto& argument : snapshot) {
        const auto bytes = std::ssize(heldBy(argument));
        const auto& buffer = argument.buffer;
        bool fits = !argument.expected && !(buffer && argument.role == BoundArgument::Role::Variable) &&
                    (!argument.texture || (buffer && isWithin(*argument.texture, bytes))) &&
                    (!buffer || (buffer->fill.empty() && hasFittingShape(*buffer) && !buffer->isPicture &&
                                 buffer->element <= Element::F64 && buffer->count > 0 && buffer->count <= bytes &&
                                 buffer->bytes() == bytes));
        for (const auto& [at, target, offset] : argument.pointers)
            fits = fits && at >= 0 && at <= bytes - 8 && target >= 0 && target < std::ssize(snapshot) &&
                   snapshot[target].buffer && std::llabs(offset / 2) < std::int64_t{1} << 40;
        if (!fits) throw Refusal("it is damaged: a launch's arguments do not agree with each other");
    }
}

Snapshot namedFor(const Snapshot& snapshot, const std::vector<Parameter>& parameters,
                  const std::vector<Parameter>& variables) {
    Snapshot named = snapshot;
    bool fits =
        std::ranges::count(named, BoundArgument::Role::Parameter, &BoundArgument::role) == std::ssize(parameters);
    for (std::size_t k = 0; fits && k < parameters.size(); ++k) {
        const Parameter& parameter = parameters[k];
        fits = (named[k].buffer ? 8 : std::ssize(named[k].scalar)) == parameter.bytes;
        named[k].name = parameter.name;
        for (const auto& pointer : named[k].pointers) {
            const auto field = std::ranges::find(parameter.fields, pointer.at, &Parameter::offset);
            if (field == parameter.fields.end())
                nameBuffer(named[pointer.target], parameter.name, parameter);
            else
                nameBuffer(named[pointer.target], parameter.name + "." + field->name, *field);
        }
    }
    if (!fits)
        throw Refusal("the kernel's parameters have changed since its arguments were captured; run the program again");
    // Variables come last, so removing them does not move the target of any pointer.
    std::erase_if(named, [&](const BoundArgument& argument) {
        return argument.role == BoundArgument::Role::Variable &&
               std::ranges::count(variables, argument.name, &Parameter::symbol) == 0;
    });
    return named;
}

void dropUnreached(std::vector<BoundArgument>& arguments) {
    std::vector<bool> isKept(arguments.size());
    std::vector<std::size_t> open;
    for (std::size_t k = 0; k < arguments.size(); ++k)
        if (arguments[k].role != BoundArgument::Role::Pointee) open.push_back(k);
    while (!open.empty()) {
        const std::size_t next = open.back();
        open.pop_back();
        if (isKept[next]) continue;
        isKept[next] = true;
        for (const auto& pointer : arguments[next].pointers) open.push_back(pointer.target);
    }
    std::vector<BoundArgument> kept;
    std::vector<std::int64_t> positions;
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        positions.push_back(std::ssize(kept));
        if (isKept[k]) kept.push_back(std::move(arguments[k]));
    }
    for (auto& argument : kept)
        for (auto& pointer : argument.pointers) pointer.target = positions[pointer.target];
    arguments = std::move(kept);
}

void findReadOnly(std::vector<BoundArgument>& arguments, const std::vector<Parameter>& parameters) {
    std::vector<bool> mayBeWritten(arguments.size());
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        const bool onlyReads =
            k < parameters.size() && parameters[k].kind == Parameter::Kind::Pointer && !parameters[k].mayBeWritten;
        for (const auto& pointer : arguments[k].pointers)
            mayBeWritten[pointer.target] = mayBeWritten[pointer.target] || !onlyReads;
    }
    for (std::size_t k = 0; k < arguments.size(); ++k)
        if (arguments[k].role == BoundArgument::Role::Pointee) arguments[k].mayBeWritten = mayBeWritten[k];
}

bool isIndexedByAxes(const BoundArgument& buffer, const std::vector<BoundArgument>& arguments) {
    if (!buffer.buffer || buffer.buffer->shape.size() < 2) return false;
    const auto isPassed = [&](const char* part, std::size_t axis, std::int64_t value) {
        const auto found =
            std::ranges::find(arguments, fmt::format("{}.{}[{}]", buffer.name, part, axis), &BoundArgument::name);
        return found != arguments.end() &&
               found->scalar == std::string_view(reinterpret_cast<char*>(&value), sizeof value);
    };
    const auto& shape = buffer.buffer->shape;
    std::int64_t stride = sizeOf(buffer.buffer->element);
    for (std::size_t axis = shape.size(); axis > 0; stride *= shape[--axis])
        if (!isPassed("shape", axis - 1, shape[axis - 1]) || !isPassed("strides", axis - 1, stride)) return false;
    return true;
}

std::string capturedText(const Snapshot& snapshot, std::size_t position, const Parameter& parameter) {
    if (position >= snapshot.size()) return "";
    const BoundArgument& argument = snapshot[position];
    if (argument.texture) return argument.texture->isSurface ? translated("a surface") : translated("a texture");
    if (TensorMap::in(argument.scalar)) return translated("a tensor map");
    if (parameter.kind == Parameter::Kind::Aggregate || std::ssize(argument.scalar) != sizeOf(parameter.element))
        return translated("a struct");
    if (const Contents* shaped =
            argument.pointers.empty() ? nullptr : &snapshot[argument.pointers[0].target].buffer.value();
        shaped && !shaped->shape.empty())
        return fmt::format("{}[{}]", nameOf(shaped->element), fmt::join(shaped->shape, "]["));
    if (!argument.pointers.empty())
        return i18n("a buffer of {}", bytesText(std::ssize(heldBy(snapshot[argument.pointers[0].target]))));
    return withType(parameter.element, [&]<class T>(T) {
        std::array<char, sizeof(T)> bytes{};
        std::memcpy(bytes.data(), argument.scalar.data(), sizeof(T));
        return fmt::format("{:.{}g}", static_cast<double>(std::bit_cast<T>(bytes)), std::is_integral_v<T> ? 17 : 7);
    });
}

} // namespace gg
