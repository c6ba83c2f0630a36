#include "core/run/sweep.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/source/source_text.h"

#include <algorithm>
#include <cmath>

namespace gg {
namespace {

bool isUsedBy(const LaunchSpec& spec, const std::string& name) {
    std::vector<std::string> texts{spec.shared};
    for (const AxisExpressions& axes : {spec.grid, spec.block, spec.cluster.value_or(spec.block)})
        texts.insert(texts.end(), axes.begin(), axes.end());
    std::ranges::transform(spec.arguments, std::back_inserter(texts), &Argument::spec);
    std::ranges::transform(spec.variables, std::back_inserter(texts), &Variable::value);
    return hasWord(join(texts), name);
}

/// A name that has no value yet becomes a variable, and so does a macro of the launch.
void declare(LaunchSpec& spec, const std::string& name, const std::string& value) {
    const auto isAxis = [&](const char* axis) {
        return name == fmt::format("block.{}", axis) || name == fmt::format("cluster.{}", axis);
    };
    if (std::ranges::any_of(axisNames, isAxis) || name == "shared" || spec.variable(name)) return;
    const bool isMacro = std::erase_if(spec.defines, [&](const std::string& define) {
                             return define.substr(0, define.find('=')) == name;
                         }) > 0;
    if (!isName(name) || name == "i" || !(isMacro || isUsedBy(spec, name)))
        throw Refusal("cannot vary {}: give block.x, block.y, block.z, cluster.x, shared, a variable that the launch "
                      "uses, or a macro from -D",
                      name);
    spec.variables.insert(spec.variables.begin(), {.name = name, .value = value, .isMacro = isMacro});
}

} // namespace

Sweep::Sweep(LaunchSpec launch, std::string_view variation) : spec(std::move(launch)) {
    const auto equals = variation.find('=');
    if (equals == std::string_view::npos) throw Refusal("a sweep takes NAME=V1,V2,…, not '{}'", variation);
    name = trim(variation.substr(0, equals));
    const auto texts = splitList(variation.substr(equals + 1));
    if (std::ranges::count(texts, "") > 0) throw Refusal("a value of {} is missing; write them as in 32,64,128", name);
    if (texts.size() > mostValues) throw Refusal("a sweep takes at most {} values, not {}", mostValues, texts.size());
    for (const auto& text : texts) values.push_back(Expression(text, {}).value());
    if (!std::ranges::all_of(values, [](const Number& value) { return std::isfinite(realOf(value)); }))
        throw Refusal("the values of {} must be finite", name);
    declare(spec, name, numberText(values[0]));
}

LaunchSpec Sweep::specAt(const Number& value) const {
    LaunchSpec moved = spec;
    moved.move(name, numberText(value));
    return moved;
}

Sweep::Point Sweep::run(Runner& runner, const Number& value, const RunOptions& options, int repeats,
                        const std::stop_token& stop) const {
    Point point{value};
    try {
        const LaunchSpec moved = specAt(value);
        Trace trace = runner.run(moved, options, stop).trace;
        Launch& launch = trace.launch();
        std::vector<std::vector<BlockRecord>> runs{launch.blocks};
        while (trace.origin == Origin::Measured && !launch.fault() && std::ssize(runs) < repeats &&
               !stop.stop_requested()) {
            Launch again = runner.run(moved, {options.device, {.timeoutSeconds = options.record.timeoutSeconds}}, stop)
                               .trace.launch();
            runs.push_back(again.blocks);
            if (again.fault()) launch = std::move(again);
        }
        if (launch.fault()) {
            point.problem = launch.fault()->message;
        } else {
            std::ranges::sort(runs, {}, lastEndNs);
            std::ranges::transform(runs, std::back_inserter(point.timesNs), lastEndNs);
            launch.blocks = std::move(runs[runs.size() / 2]);
        }
        point.facts = factsOf(trace);
        point.trace = std::move(trace);
    } catch (const std::exception& error) {
        point.problem = error.what();
    }
    return point;
}

const Trace* Sweep::anyTrace() const {
    const auto found = std::ranges::find_if(points, [](const Point& point) { return point.trace.has_value(); });
    return found == points.end() ? nullptr : &found->trace.value();
}

} // namespace gg
