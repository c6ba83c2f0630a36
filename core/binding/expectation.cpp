#include "core/binding/expectation.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/binding/data_file.h"
#include "core/launch/argument_text.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace gg {
namespace {

/// Two right programs may add in different orders, or fuse a product with a sum, so their last digits differ.
double usualTolerance(Element element) {
    switch (element) {
    case Element::F64: return 1e-10;
    case Element::F32: return 1e-4;
    case Element::F16: return 1e-2;
    case Element::BF16: return 5e-2;
    default: return 0;
    }
}

/// A buffer as it is before the launch. It takes one index, or one for each axis of its shape.
Readable elementsOf(const std::string& name, const Contents& buffer, std::size_t subscripts) {
    const auto extents = subscripts == 1 ? std::vector{buffer.count} : buffer.shape;
    if (subscripts == 0) throw Refusal("{0} is a buffer, so it needs an index, as in {0}[i]", name);
    if (extents.size() != subscripts)
        throw Refusal("{} is given {} indices, and its shape has {}", name, subscripts,
                      std::max<std::size_t>(extents.size(), 1));
    return {isReal(buffer.element),
            [=, element = buffer.element, bytes = std::make_shared<std::string>(buffer.allBytes())](
                std::int64_t i, std::span<const std::int64_t> indices) {
                std::int64_t index = 0;
                for (std::size_t axis = 0; axis < extents.size(); ++axis) {
                    if (indices[axis] < 0 || indices[axis] >= extents[axis])
                        throw Refusal("for i = {} it reads {}[{}], and there is no such element", i, name,
                                      fmt::format("{}", fmt::join(indices, "][")));
                    index = index * extents[axis] + indices[axis];
                }
                return numberAt(element, &(*bytes)[index * sizeOf(element)]);
            }};
}

std::optional<Readable> argumentNamed(const std::string& path, const std::vector<Parameter>& parameters,
                                      std::vector<BoundArgument>& arguments) {
    const std::string name = path.substr(0, path.find('['));
    const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
    if (parameter != parameters.end() && parameter->kind == Parameter::Kind::Scalar && path == name) {
        const Number value = numberAt(parameter->element, arguments[parameter - parameters.begin()].scalar.data());
        return Readable{isReal(parameter->element), [value](auto...) { return value; }};
    }
    if (std::ranges::count(arguments, name, &BoundArgument::name) == 0 || path.find("].") != std::string::npos)
        return std::nullopt;
    return elementsOf(name, findBuffer(arguments, name).buffer.value(), std::ranges::count(path, '['));
}

/// `valuesOf` fills a span of std::int64_t or of double with the elements from a given one on.
Contents contentsLike(const Contents& buffer, const auto& valuesOf) {
    Contents contents{.element = buffer.element, .count = buffer.count, .data = std::string(buffer.bytes(), '\0')};
    withType(buffer.element, [&]<class T>(T) {
        std::array<std::conditional_t<std::is_integral_v<T>, std::int64_t, double>, 2048> chunk{};
        for (std::int64_t first = 0; first < buffer.count; first += std::ssize(chunk)) {
            const auto values = std::span(chunk).first(std::min(std::ssize(chunk), buffer.count - first));
            valuesOf(first, values);
            std::ranges::transform(values, reinterpret_cast<T*>(contents.data.data()) + first,
                                   [](auto value) { return static_cast<T>(value); });
        }
    });
    return contents;
}

/// NumPy often answers in a wider type than the kernel's, so the file's numbers are converted.
Contents expectedInFile(const Path& path, const Contents& buffer) {
    const Contents file = readDataFile(path);
    if (file.count != buffer.count)
        throw Refusal("{} has {}, and the buffer has {}", path.string(), counted(file.count, "element"),
                      grouped(buffer.count));
    if (isReal(file.element) && !isReal(buffer.element))
        throw Refusal("{} holds {}, and the buffer holds whole numbers", path.string(), nameOf(file.element));
    return contentsLike(buffer, [&]<class Wide>(std::int64_t first, std::span<Wide> values) {
        for (Wide& value : values)
            value = std::visit([](auto number) { return static_cast<Wide>(number); },
                               numberAt(file.element, &file.data[first++ * sizeOf(file.element)]));
    });
}

Contents expectedOf(const std::string& value, const Contents& buffer, const Scope& scope,
                    const std::vector<Parameter>& parameters, std::vector<BoundArgument>& arguments) {
    if (value.starts_with('@')) return expectedInFile(fileOf(value), buffer);
    if (value == "random") return {buffer.element, buffer.count, value, buffer.seed};

    bool readsArguments = false;
    const Expression expression(value, scope, Expression::Index::Allowed, [&](const std::string& path) {
        readsArguments = true;
        return argumentNamed(path, parameters, arguments);
    });
    // A formula in `i` alone stays a recipe, which the worker keeps from run to run.
    if (!readsArguments) return {buffer.element, buffer.count, expression.boundText(), buffer.seed};
    return contentsLike(buffer, [&](std::int64_t first, auto values) { expression.evaluate(first, values); });
}

} // namespace

std::optional<ReferenceKernel> referenceOf(const Expectation& expectation) {
    auto parts = partsOf(expectation.value, "reference");
    if (!parts) return std::nullopt;
    ReferenceKernel reference;
    if (parts->front().starts_with('@')) {
        reference.file = fileOf(parts->front());
        parts->erase(parts->begin());
    }
    reference.kernel = join(*parts); // A template's arguments have commas of their own.
    if (reference.file.empty() && reference.kernel.empty())
        throw Refusal("write reference(KERNEL), reference(@FILE) or reference(@FILE, KERNEL)");
    return reference;
}

void bindExpectation(const Expectation& expectation, const Scope& scope, const std::vector<Parameter>& parameters,
                     std::vector<BoundArgument>& arguments) {
    BoundArgument& argument = findBuffer(arguments, expectation.buffer);
    const Contents& buffer = argument.buffer.value();
    argument.tolerance = expectation.tolerance.value_or(usualTolerance(buffer.element));
    try {
        if (!referenceOf(expectation))
            argument.expected = expectedOf(expectation.value, buffer, scope, parameters, arguments);
    } catch (const Refusal& refusal) {
        throw Refusal("what {} should hold: {}", expectation.buffer, refusal.what());
    }
}

} // namespace gg
