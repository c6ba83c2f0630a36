#include "app/cli/launch_options.h"

#include "core/device/presets.h"
#include "core/homework/exercises.h"
#include "core/lesson/course.h"
#include "core/source/guess.h"

namespace gg::cli {

LaunchSpec LaunchOptions::spec() const {
    const LaunchSpec opened = namesHomework(source) ? openHomework(source).cases[0].launch : openSource(source);
    LaunchSpec result = laidOver(opened);
    const bool hasShape =
        !opened.arguments.empty() || opened.grid != LaunchSpec().grid || opened.block != LaunchSpec().block;
    if (guesses && !hasShape && grid.empty()) askForGrid(result);
    if (guesses && !hasShape && block.empty()) askForBlock(result);
    return result;
}

LaunchSpec LaunchOptions::spec(KernelCache& kernels) const {
    LaunchSpec result = spec();
    if (!guesses) return result;
    const auto found = kernels.describe(result, preset(isPresetId(device) ? withoutHost(device) : defaultPreset));
    // A name that the user gave and the file lacks is for the run to refuse.
    if (!kernel.empty() && found.kernel != kernel) return result;
    result.kernel = found.kernel;
    std::vector<Argument> unplaced;
    argumentsInOrder(result, found.signature.parameters, unplaced);
    const std::vector<Expectation> given = result.expected;
    fitLaunch(result, found.signature);
    // So is an argument or an expectation that fits nowhere.
    for (const Argument& argument : unplaced)
        if (std::ranges::count(found.signature.variables, argument.name, &Parameter::name) == 0)
            result.arguments.push_back(argument);
    result.expected = given;
    return result;
}

LaunchSpec LaunchOptions::laidOver(LaunchSpec result) const {
    if (!kernel.empty()) result.kernel = kernel;
    if (!grid.empty()) result.grid = parseAxes(grid);
    if (!block.empty()) result.block = parseAxes(block);
    if (!cluster.empty()) result.cluster = parseAxes(cluster);
    if (!shared.empty()) result.shared = shared;
    for (const auto& argument : arguments) result.arguments.push_back(parseArgument(argument));
    for (const auto& text : variables) {
        const auto [name, value, isGuessed, isFromSource] = parseArgument(text);
        if (name.empty()) throw Refusal("--set takes NAME=VALUE, not '{}'", text);
        result.set(name, value);
    }
    for (const auto& text : expected) {
        const auto [buffer, value, isGuessed, isFromSource] = parseArgument(text);
        if (buffer.empty() || value.empty()) throw Refusal("--expect takes ARG=VALUE, not '{}'", text);
        result.expect(buffer, value);
    }
    for (Expectation& expectation : result.expected)
        if (tolerance) expectation.tolerance = tolerance;
    result.includes.insert(result.includes.end(), includes.begin(), includes.end());
    for (const auto& define : defines) {
        const auto [name, value, isGuessed, isFromSource] = parseArgument(define);
        const Variable* variable = result.variable(name);
        if (variable && variable->isMacro)
            result.set(name, value);
        else
            result.defines.push_back(define);
    }
    return result;
}

RunOptions LaunchOptions::runOptions() const {
    if (sampleBlocks < 0) throw Refusal("--sample takes a number of blocks, not {}", sampleBlocks);
    if (!(timeoutSeconds.value_or(1) > 0)) throw Refusal("--timeout must be more than 0 seconds");
    RecordOptions record{
        .timeoutSeconds = timeoutSeconds, .sampleBlocks = sampleBlocks, .checksHazards = detail != "blocks"};
    if (detail != "blocks") record.detail.emplace();
    return {device.empty() && !namesHomework(source) ? deviceOfLaunchFile(source) : device, record};
}

} // namespace gg::cli
