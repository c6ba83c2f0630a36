#include "core/launch/spec.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/regex.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace gg {
namespace {

Dim3 evaluateAxes(const AxisExpressions& axes, std::string_view what, const Scope& scope) {
    const auto extent = [&](std::size_t axis) {
        return Expression(axes[axis], scope).wholeValue(fmt::format("{}.{}", what, axisNames[axis]));
    };
    return {extent(0), extent(1), extent(2)};
}

/// Puts a size's axes in scope, once they are known to be safe to divide by.
void publish(const Dim3& size, std::string_view what, Scope& scope) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::string name = fmt::format("{}.{}", what, axisNames[axis]);
        if (size[axis] < 1) throw Refusal("{} is {}, and must be at least 1", name, size[axis]);
        scope[name] = size[axis];
    }
}

} // namespace

Source Source::read(const Path& path) {
    std::string text = readFile(path, mostTextBytes);
    if (text.starts_with(byteOrderMark)) text.erase(0, byteOrderMark.size());
    if (text.find('\0') != std::string::npos) throw Refusal("{} is not UTF-8 text; save it as UTF-8", path.string());
    return {path.filename().string(), std::move(text), std::filesystem::absolute(path).parent_path()};
}

const Variable* LaunchSpec::variable(std::string_view name) const {
    const auto found = std::ranges::find(variables, name, &Variable::name);
    return found == variables.end() ? nullptr : &*found;
}

void LaunchSpec::set(const std::string& name, const std::string& value) {
    if (!isName(name) || name == "i") throw Refusal("'{}' cannot be a variable's name", name);
    auto found = std::ranges::find(variables, name, &Variable::name);
    Variable& target = found != variables.end() ? *found : variables.emplace_back();
    target.name = name;
    target.value = value;
}

void LaunchSpec::expect(const std::string& buffer, const std::string& value) {
    std::erase_if(expected, [&](const Expectation& expectation) { return expectation.buffer == buffer; });
    if (!value.empty()) expected.push_back({buffer, value});
}

void LaunchSpec::move(const std::string& name, const std::string& value) {
    std::string* expression = name == "shared" && !variable(name) ? &shared : nullptr;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (name == fmt::format("block.{}", axisNames[axis])) expression = &block[axis];
        if (name == fmt::format("cluster.{}", axisNames[axis]))
            expression = &(cluster ? *cluster : cluster.emplace(parseAxes("1")))[axis];
    }
    if (!expression || variable(*expression))
        set(expression ? *expression : name, value);
    else
        *expression = value;
}

AxisExpressions parseAxes(std::string_view text) {
    if (text.size() > 2000) throw Refusal("a size may have at most 2,000 characters");
    std::string list(trim(text));
    static const Regex product(R"(([1-9]\d*)\s*(?:x|X|×)\s*(\d+)(?:\s*(?:x|X|×)\s*(\d+))?)");
    static const Regex wrapped(R"((?:dim3)?\s*\((.*)\))");
    if (const auto sizes = product.matchWhole(list)) {
        list = join({sizes->at(1), sizes->at(2), sizes->at(3).empty() ? "1" : sizes->at(3)});
    } else if (const auto inner = wrapped.matchWhole(list)) {
        // In "(N+15)/16, (N+15)/(16)" the outer brackets are not a pair.
        int depth = 0;
        const auto closesEarly = [&](char character) {
            if (character == '(') ++depth;
            return character == ')' && --depth < 0;
        };
        if (std::ranges::none_of(inner->at(1), closesEarly)) list = inner->at(1);
    }
    const auto parts = splitList(list);
    if (parts.size() > 3 || std::ranges::count(parts, "") > 0)
        throw Refusal("'{}' is not a size; write X, X,Y or X,Y,Z", text);
    AxisExpressions axes{"1", "1", "1"};
    std::ranges::copy(parts, axes.begin());
    return axes;
}

std::string axesText(const AxisExpressions& axes) {
    std::vector<std::string> shown(axes.begin(), axes.end());
    while (shown.size() > 1 && shown.back() == "1") shown.pop_back();
    return join(shown);
}

Argument parseArgument(std::string_view text) {
    const auto equals = text.find('=');
    const bool named = equals != std::string_view::npos && isName(trim(text.substr(0, equals))) &&
                       !text.substr(equals).starts_with("==");
    if (!named) return {"", std::string(trim(text))};
    return {std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

Evaluated evaluateVariables(const LaunchSpec& spec) {
    Evaluated result;
    result.defines = spec.defines;
    for (const auto& variable : spec.variables) {
        const Number value = Expression(variable.value, result.scope).value();
        const auto isValue = [&](std::int64_t choice) { return Number(choice) == value; };
        if (!variable.choices.empty() && std::ranges::none_of(variable.choices, isValue))
            throw Refusal("{} is {}, and must be one of {}", variable.name, numberText(value),
                          fmt::to_string(fmt::join(variable.choices, ", ")));
        result.scope[variable.name] = value;
        if (variable.isMacro) result.defines.push_back(variable.name + "=" + numberText(value));
    }
    return result;
}

Evaluated evaluate(const LaunchSpec& spec) {
    Evaluated result = evaluateVariables(spec);
    Shape& shape = result.shape;
    shape.block = evaluateAxes(spec.block, "block", result.scope);
    publish(shape.block, "block", result.scope);
    if (spec.cluster) {
        shape.cluster = evaluateAxes(*spec.cluster, "cluster", result.scope);
        publish(shape.cluster, "cluster", result.scope);
    }
    shape.grid = spec.freeGrid ? *spec.freeGrid : evaluateAxes(spec.grid, "grid", result.scope);
    publish(shape.grid, "grid", result.scope);
    shape.sharedBytes = Expression(spec.shared, result.scope).wholeValue(translated("dynamic shared memory"));
    return result;
}

} // namespace gg
