#include "core/source/guess.h"

#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/source/own_launch.h"

#include <algorithm>

namespace gg {
namespace {

std::optional<std::int64_t> wholeOf(const std::optional<Number>& number) {
    const auto* whole = number ? std::get_if<std::int64_t>(&*number) : nullptr;
    return whole ? std::optional(*whole) : std::nullopt;
}

/// The whole numbers among the source's own arguments that may be sizes.
std::vector<std::int64_t> sizesIn(const OwnLaunch& own, const Signature& signature) {
    std::vector<std::int64_t> sizes;
    for (std::size_t k = 0; k < own.arguments.size(); ++k)
        if (const auto size = wholeOf(own.arguments[k]);
            size > 1 && signature.parameters[k].kind == Parameter::Kind::Scalar)
            sizes.push_back(size.value());
    return sizes;
}

GuessedAxes guessBlock(const Signature& signature, const OwnLaunch& own) {
    constexpr std::array<Dim3, 3> blocks{{{256, 1, 1}, {16, 16, 1}, {8, 8, 4}}};
    const auto& bound = signature.blockBound;
    const Dim3 block = own.block.value_or(
        bound && (signature.requiresBound || bound->volume() < 256) ? *bound : blocks.at(signature.dimensions - 1));
    return {{std::to_string(block.x), std::to_string(block.y), std::to_string(block.z)}, own.block.has_value()};
}

/// A grid must consist of whole clusters.
std::string blocksFor(const std::string& size, int axis, const LaunchSpec& spec, const Signature& signature) {
    std::string cluster = spec.cluster ? fmt::format("cluster.{}", axisNames[axis]) : "1";
    if (signature.cluster) cluster = std::to_string((*signature.cluster)[axis]);
    if (cluster == "1") return size == "1" ? size : fmt::format("ceil_div({}, block.{})", size, axisNames[axis]);
    return size == "1" ? cluster : fmt::format("{2} * ceil_div({0}, {2} * block.{1})", size, axisNames[axis], cluster);
}

GuessedAxes guessGrid(const LaunchSpec& spec, const Signature& signature, const OwnLaunch& own) {
    GuessedAxes grid{.isFromSource = own.grid.has_value()};
    for (int axis = 0; axis < 3; ++axis) {
        if (!own.grid) {
            grid.axes[axis] = blocksFor(axis < signature.dimensions ? "N" : "1", axis, spec, signature);
            continue;
        }
        // A grid that covers one of the sizes keeps doing so as the block's slider moves.
        grid.axes[axis] = std::to_string((*own.grid)[axis]);
        for (const std::int64_t size : sizesIn(own, signature))
            if (own.block && (*own.block)[axis] > 1 && (*own.grid)[axis] > 1 &&
                ceilDiv(size, (*own.block)[axis]) == (*own.grid)[axis])
                grid.axes[axis] = blocksFor(std::to_string(size), axis, spec, signature);
    }
    return grid;
}

void guessShape(LaunchSpec& spec, const Signature& signature, const OwnLaunch& own) {
    // Clusters of one block change nothing, but give their size a slider.
    if (const AxisExpressions single = parseAxes("1"); spec.cluster.value_or(single) == single)
        spec.cluster = signature.usesClusters && !signature.cluster ? std::optional(single) : std::nullopt;
    if (spec.blockGuess()) spec.block = spec.guessedBlock.emplace(guessBlock(signature, own)).axes;
    if (spec.gridGuess()) spec.grid = spec.guessedGrid.emplace(guessGrid(spec, signature, own)).axes;
    if (!spec.sharedGuess() && (spec.shared != "0" || !spec.blockGuess())) return;
    spec.shared = signature.usesDynamicShared ? "16 * block.x * block.y * block.z" : "0";
    if (own.sharedBytes) spec.shared = numberText(*own.sharedBytes);
    spec.guessedShared = {{spec.shared}, own.sharedBytes || !signature.usesDynamicShared};
}

/// What N stands for, so that what is guessed goes with what is known.
std::int64_t guessSize(const Signature& signature, const OwnLaunch& own) {
    constexpr std::array<std::int64_t, 3> usual{1 << 18, 256, 64};
    const auto sizes = sizesIn(own, signature);
    const std::int64_t largest = sizes.empty() ? 0 : std::ranges::max(sizes);
    constexpr std::int64_t most = std::int64_t{1} << 40;
    if (own.grid && own.block && own.grid->x < most && own.block->x <= 1024)
        return std::clamp(std::max(largest, own.grid->x * own.block->x), std::int64_t{1}, most);
    return largest > 0 ? std::min(largest, most) : usual.at(signature.dimensions - 1);
}

std::string bufferText(const Parameter& parameter, const std::string& count) {
    return fmt::format("{}[{}]:{}", nameOf(parameter.pointee.value_or(Element::F32)), count,
                       parameter.mayBeWritten && parameter.offset == 0 ? "0" : "random");
}

std::optional<std::string> ownValue(const Parameter& parameter, const OwnLaunch& own, std::size_t position) {
    const auto& value = own.arguments[position];
    if (!value) return std::nullopt;
    if (parameter.kind == Parameter::Kind::Scalar) return numberText(*value);
    const std::int64_t count = wholeOf(value).value_or(0) / sizeOf(parameter.pointee.value_or(Element::F32));
    if (count <= 0) return std::nullopt;
    std::string buffer = bufferText(parameter, std::to_string(count));
    const auto offset = own.offsets.find(position);
    if (offset == own.offsets.end()) return buffer;
    const std::int64_t index = wholeOf(offset->second).value_or(count);
    const bool isInside = index < count && parameter.pointeeBytes == sizeOf(parameter.pointee.value_or(Element::F32));
    return isInside ? std::optional(fmt::format("offset({}, {})", buffer, index)) : std::nullopt;
}

bool isPlainGuess(const GuessedAxes* guess) { return guess && !guess->isFromSource; }

bool hasGuessedShape(const LaunchSpec& spec) {
    return isPlainGuess(spec.gridGuess()) || isPlainGuess(spec.blockGuess()) || isPlainGuess(spec.sharedGuess());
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
    if (parameter.type == "cudaSurfaceObject_t")
        return dimensions == 1 ? "surface(f32[N]:random, width=N)" : "surface(f32[N*N]:random, width=N, height=N)";
    if (parameter.kind != Scalar) {
        const Element element = parameter.pointee.value_or(Element::F32);
        const std::int64_t each = ceilDiv(parameter.pointeeBytes, sizeOf(element));
        return bufferText(parameter, (each > 1 ? fmt::format("{}*", each) : "") +
                                         join(std::vector<std::string>(dimensions, "N"), "*"));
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
    const OwnLaunch own = ownLaunchOf(spec, signature);
    for (std::size_t k = 0; k < parameters.size(); ++k) {
        Argument& argument = fitted[k];
        const bool wasRenamed = argument.spec.empty() && k < spec.arguments.size() && !isVariable(spec.arguments[k]) &&
                                std::ranges::count(rest, spec.arguments[k].name, &Argument::name) > 0;
        if (wasRenamed) argument = spec.arguments[k];
        for (auto& expectation : spec.expected)
            if (wasRenamed && expectation.buffer == argument.name) expectation.buffer = parameters[k].name;
        if (argument.spec.empty() || argument.isGuessed) {
            const auto value = ownValue(parameters[k], own, k);
            // A struct or a table may hold pointers, so its size alone is not enough to go by.
            const bool isKnown = value && (parameters[k].kind == Parameter::Kind::Scalar || parameters[k].isExact);
            argument = {"", value.value_or(guessValue(parameters[k], signature.dimensions)), true, isKnown};
        }
        argument.name = parameters[k].name;
    }
    std::ranges::copy_if(rest, std::back_inserter(fitted), isVariable);
    std::erase_if(spec.expected, [&](const Expectation& expectation) {
        return std::ranges::count(parameters, expectation.buffer, &Parameter::name) == 0;
    });
    spec.arguments = std::move(fitted);

    if (hasNoShape) {
        askForGrid(spec);
        askForBlock(spec);
    }
    guessShape(spec, signature, own);
    const bool needsSize =
        isPlainGuess(spec.gridGuess()) || std::ranges::any_of(spec.arguments, [](const Argument& argument) {
            return argument.isGuessed && !argument.isFromSource;
        });
    const std::int64_t size = guessSize(signature, own);
    if (needsSize && !spec.variable("N"))
        spec.variables.push_back({"N", std::to_string(size), translated("Problem size"), 1, 16 * size});
}

void askForGrid(LaunchSpec& spec) {
    spec.freeGrid.reset();
    spec.guessedGrid = {spec.grid};
}

void askForBlock(LaunchSpec& spec) { spec.guessedBlock = {spec.block}; }

std::string guessText(const LaunchSpec& spec) {
    std::vector<std::string> guessed;
    if (hasGuessedShape(spec)) guessed.emplace_back(translated("the launch's shape"));
    bool followsSource =
        (spec.gridGuess() && spec.gridGuess()->isFromSource) || (spec.blockGuess() && spec.blockGuess()->isFromSource);
    bool fillsBuffers = false;
    for (const Argument& argument : spec.arguments) {
        if (argument.isGuessed && !argument.isFromSource) guessed.push_back(argument.name);
        followsSource = followsSource || argument.isFromSource;
        fillsBuffers = fillsBuffers || (argument.isFromSource && argument.spec.find('[') != std::string::npos);
    }
    if (fillsBuffers) guessed.emplace_back(translated("what the buffers hold"));
    if (guessed.empty()) return followsSource ? translated("The launch is the one in the file.") : "";
    return i18n("Guessed: {}.", join(guessed)) +
           (followsSource ? translated(" The rest is from the file's own launch.") : "");
}

bool restsOnGuess(const LaunchSpec& spec) {
    // Made-up reals seldom lead a kernel astray, but made-up whole numbers may be taken for indices.
    return hasGuessedShape(spec) || std::ranges::any_of(spec.arguments, [](const Argument& argument) {
               const bool holdsWholeNumbers = hasWord(argument.spec, "random") && !hasWord(argument.spec, "f16") &&
                                              !hasWord(argument.spec, "f32") && !hasWord(argument.spec, "f64");
               return argument.isGuessed && (!argument.isFromSource || holdsWholeNumbers);
           });
}

} // namespace gg
