#include "core/launch/arguments.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/launch/npy.h"

#include <algorithm>

namespace gg {
namespace {

std::string parameterList(const std::vector<Parameter>& parameters) {
    std::vector<std::string> names;
    names.reserve(parameters.size());
    for (const auto& parameter : parameters) names.push_back(parameter.name);
    return names.empty() ? "the kernel has no parameters" : "the kernel's parameters are " + join(names);
}

/// Named arguments take their parameters; the others fill the rest in order.
std::vector<std::string> specsInOrder(const std::vector<Argument>& arguments,
                                      const std::vector<Parameter>& parameters) {
    std::vector<std::string> specs(parameters.size());
    for (const auto& [name, spec] : arguments) {
        if (spec.empty()) throw Refusal("the argument {} is empty", name);
        if (name.empty()) continue;
        const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
        if (parameter == parameters.end())
            throw Refusal("there is no parameter {}: {}", name, parameterList(parameters));
        specs[static_cast<std::size_t>(parameter - parameters.begin())] = spec;
    }
    for (const auto& [name, spec] : arguments) {
        if (!name.empty()) continue;
        const auto free = std::ranges::find(specs, "");
        if (free == specs.end())
            throw Refusal("the argument '{}' is one too many: {}", spec, parameterList(parameters));
        *free = spec;
    }
    for (std::size_t k = 0; k < specs.size(); ++k)
        if (specs[k].empty())
            throw Refusal("parameter {} has no argument; give each one an --arg: {}", parameters[k].name,
                          parameterList(parameters));
    return specs;
}

std::string boundFill(std::string_view fill, const Scope& scope) {
    return fill == "random" ? "random" : Expression(fill, scope, Expression::Index::Allowed).boundText();
}

Contents bufferOf(std::string_view spec, const Scope& scope, std::size_t position) {
    if (spec.starts_with('@')) return readNpy(spec.substr(1));
    const auto open = spec.find('[');
    const auto close = spec.find(']');
    const auto element = elementNamed(trim(spec.substr(0, open)));
    if (!element)
        throw Refusal("'{}' is not an element type; use i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32 or f64",
                      spec.substr(0, open));
    const auto rest = close == std::string_view::npos ? "?" : trim(spec.substr(close + 1));
    if (!rest.empty() && !rest.starts_with(':')) throw Refusal("'{}' is not a buffer; write TYPE[COUNT]:FILL", spec);

    Contents contents;
    contents.element = *element;
    contents.count = Expression(spec.substr(open + 1, close - open - 1), scope).wholeValue("the count");
    constexpr std::int64_t maxCount = std::int64_t{1} << 40;
    if (contents.count < 1 || contents.count > maxCount)
        throw Refusal("the count is {}, and must be from 1 to {}", grouped(contents.count), grouped(maxCount));
    contents.fill = rest.empty() ? "0" : boundFill(trim(rest.substr(1)), scope);
    contents.seed = position;
    return contents;
}

std::string scalarOf(const Expression& expression, const Parameter& parameter) {
    return withType(parameter.element, [&]<class T>(T value) {
        if (parameter.isBool) return std::string(1, realOf(expression.value()) != 0 ? '\1' : '\0');
        if constexpr (std::is_integral_v<T>) {
            std::int64_t whole = 0;
            expression.evaluate(0, std::span(&whole, 1));
            constexpr int bits = 8 * sizeof(T);
            if constexpr (bits < 64) {
                if (whole < -(std::int64_t{1} << (bits - 1)) || whole >= std::int64_t{1} << bits)
                    throw Refusal("{} does not fit in its {} bits", grouped(whole), bits);
            }
            value = static_cast<T>(whole);
        } else {
            value = static_cast<T>(realOf(expression.value()));
        }
        return std::string(reinterpret_cast<const char*>(&value), sizeof value);
    });
}

BoundArgument bindOne(const std::string& spec, const Scope& scope, const Parameter& parameter, std::size_t position) {
    using enum Parameter::Kind;
    if (parameter.kind == Aggregate) throw Refusal("it is a struct passed by value, which cannot be given yet");
    BoundArgument argument;
    argument.name = parameter.name;
    if (const std::string opening = "texture("; spec.starts_with(opening) && spec.ends_with(')')) {
        if (parameter.kind == Pointer || sizeOf(parameter.element) != 8)
            throw Refusal("it is not a cudaTextureObject_t");
        const auto parts = splitList(spec.substr(opening.size(), spec.size() - opening.size() - 1));
        if (parts.empty()) throw Refusal("a texture needs a buffer, as in texture(f32[64]:i)");
        const Contents& texels = argument.buffer.emplace(bufferOf(parts[0], scope, position));
        argument.texture = textureOf(texels.element, texels.count, std::span(parts).subspan(1), scope);
        return argument;
    }
    if (spec.starts_with('@') || spec.find('[') != std::string::npos) {
        if (parameter.kind == Scalar) throw Refusal("it is a scalar, but '{}' is a buffer", spec);
        argument.buffer = bufferOf(spec, scope, position);
        argument.mayBeWritten = parameter.mayBeWritten;
        return argument;
    }
    const Expression expression(spec == "nullptr" ? "0" : spec, scope);
    if (parameter.kind == Pointer && realOf(expression.value()) != 0)
        throw Refusal("it is a pointer, but '{}' is a number; give a buffer such as f32[1024]:i", spec);
    argument.scalar = scalarOf(expression, parameter);
    return argument;
}

} // namespace

std::vector<BoundArgument> bindArguments(const LaunchSpec& spec, const Scope& scope,
                                         const std::vector<Parameter>& parameters) {
    const auto specs = specsInOrder(spec.arguments, parameters);
    std::vector<BoundArgument> arguments;
    for (std::size_t k = 0; k < specs.size(); ++k) {
        try {
            arguments.push_back(bindOne(specs[k], scope, parameters[k], k));
        } catch (const Refusal& refusal) {
            throw Refusal("argument {}: {}", parameters[k].name, refusal.what());
        }
    }
    for (const auto& expectation : spec.expected) {
        BoundArgument& argument = findBuffer(arguments, expectation.buffer);
        const Contents& buffer = argument.buffer.value();
        argument.expected =
            Contents{buffer.element, buffer.count, boundFill(expectation.value, scope), buffer.seed, {}};
        argument.tolerance = expectation.tolerance;
    }
    return arguments;
}

BoundArgument& findBuffer(std::vector<BoundArgument>& arguments, std::string_view nameOrPosition) {
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        if (arguments[k].name != nameOrPosition && std::to_string(k) != nameOrPosition) continue;
        if (!arguments[k].buffer) throw Refusal("argument {} is not a buffer", nameOrPosition);
        return arguments[k];
    }
    throw Refusal("the kernel has no argument {}", nameOrPosition);
}

} // namespace gg
