#include "core/launch/arguments.h"

#include "core/base/error.h"

#include <algorithm>

namespace gg {

std::vector<Argument> argumentsInOrder(const LaunchSpec& spec, const std::vector<Parameter>& parameters,
                                       std::vector<Argument>& rest) {
    std::vector<Argument> ordered(parameters.size());
    for (const bool named : {true, false}) {
        for (const auto& argument : spec.arguments) {
            if (argument.spec.empty()) throw Refusal("the argument {} is empty", argument.name);
            if (argument.name.empty() == named) continue;
            const auto position =
                named ? std::ranges::find(parameters, argument.name, &Parameter::name) - parameters.begin()
                      : std::ranges::find(ordered, "", &Argument::spec) - ordered.begin();
            (position < std::ssize(ordered) ? ordered[position] : rest.emplace_back()) = argument;
        }
    }
    return ordered;
}

const BoundArgument& findBuffer(const std::vector<BoundArgument>& arguments, std::string_view nameOrPosition) {
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        if (arguments[k].name != nameOrPosition && std::to_string(k) != nameOrPosition) continue;
        if (arguments[k].buffer) return arguments[k];
        if (arguments[k].pointers.size() == 1) return arguments[arguments[k].pointers[0].target];
        throw Refusal("argument {} is not a buffer", nameOrPosition);
    }
    throw Refusal("the kernel has no argument {}", nameOrPosition);
}

} // namespace gg
