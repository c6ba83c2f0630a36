#include "core/launch/guess.h"

#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

#include <algorithm>

namespace gg {
namespace {

void guessShape(LaunchSpec& spec, const Signature& signature) {
    constexpr std::array<std::array<std::int64_t, 3>, 3> blocks{{{256, 1, 1}, {16, 16, 1}, {8, 8, 4}}};
    auto block = blocks.at(signature.dimensions - 1);
    const auto& bound = signature.blockBound;
    if (bound && (signature.requiresBound || bound->volume() < 256)) block = {bound->x, bound->y, bound->z};
    for (int axis = 0; axis < 3; ++axis) {
        spec.block[axis] = std::to_string(block[axis]);
        spec.grid[axis] = axis < signature.dimensions ? fmt::format("ceil_div(N, block.{})", axisNames[axis]) : "1";
    }
    if (signature.usesDynamicShared && spec.shared == "0") spec.shared = "16 * block.x * block.y * block.z";
}

std::string guessValue(const Parameter& parameter, int dimensions) {
    using enum Parameter::Kind;
    if (parameter.kind == Aggregate) {
        std::vector<std::string> values;
        for (const auto& field : parameter.fields) values.push_back(guessValue(field, dimensions));
        return "{" + join(values) + "}";
    }
    if (parameter.type == "cudaTextureObject_t")
        return dimensions == 1 ? "texture(f32[N]:random)" : "texture(f32[N*N]:random, width=N, height=N)";
    if (parameter.kind != Scalar) {
        const Element element = parameter.pointee.value_or(Element::F32);
        const std::int64_t each = ceilDiv(parameter.pointeeBytes, sizeOf(element));
        return fmt::format("{}[{}{}]:{}", nameOf(element), each > 1 ? fmt::format("{}*", each) : "",
                           join(std::vector<std::string>(dimensions, "N"), "*"),
                           parameter.mayBeWritten && parameter.offset == 0 ? "0" : "random");
    }
    const std::string name = lowerCase(parameter.name);
    const auto mentions = [&](auto... parts) { return ((name.find(parts) != std::string::npos) || ...); };
    if (mentions("offset", "start", "first", "begin", "shift")) return "0";
    if (mentions("iter", "round", "repeat", "step", "radius")) return "4";
    return isReal(parameter.element) || parameter.bytes < 4 || (dimensions == 1 && mentions("stride")) ? "1" : "N";
}

} // namespace

void fitLaunch(LaunchSpec& spec, const Signature& signature) {
    if (spec.captured) return;
    const auto& parameters = signature.parameters;
    const bool hasNoShape =
        spec.grid == LaunchSpec().grid && spec.block == LaunchSpec().block && !spec.freeGrid && spec.arguments.empty();
    std::vector<Argument> rest;
    auto fitted = argumentsInOrder(spec, parameters, rest);
    const auto isVariable = [&](const Argument& argument) {
        return std::ranges::count(signature.variables, argument.name, &Parameter::name) > 0;
    };
    bool needsSize = hasNoShape;
    for (std::size_t k = 0; k < parameters.size(); ++k) {
        Argument& argument = fitted[k];
        const bool wasRenamed = argument.spec.empty() && k < spec.arguments.size() && !isVariable(spec.arguments[k]) &&
                                std::ranges::count(rest, spec.arguments[k].name, &Argument::name) > 0;
        if (wasRenamed) argument = spec.arguments[k];
        for (auto& expectation : spec.expected)
            if (wasRenamed && expectation.buffer == argument.name) expectation.buffer = parameters[k].name;
        if (argument.spec.empty() || argument.isGuessed)
            argument = {"", guessValue(parameters[k], signature.dimensions), true};
        argument.name = parameters[k].name;
        needsSize = needsSize || argument.isGuessed;
    }
    std::ranges::copy_if(rest, std::back_inserter(fitted), isVariable);
    std::erase_if(spec.expected, [&](const Expectation& expectation) {
        return std::ranges::count(parameters, expectation.buffer, &Parameter::name) == 0;
    });
    spec.arguments = std::move(fitted);

    if (hasNoShape) guessShape(spec, signature);
    constexpr std::array<std::int64_t, 3> sizes{1 << 18, 256, 64};
    const std::int64_t size = sizes.at(signature.dimensions - 1);
    if (needsSize && !spec.variable("N"))
        spec.variables.push_back({"N", std::to_string(size), translated("Problem size"), 1, 16 * size});
}

} // namespace gg
