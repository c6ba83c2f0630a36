#include "core/run/stepper.h"

#include "core/base/regex.h"
#include "core/binding/data_file.h"
#include "core/launch/matrix_width.h"
#include "core/launch/snapshot.h"
#include "core/ptx/names.h"
#include "core/replay/replay.h"
#include "core/steps/check.h"

namespace gg {
namespace {

/// Unoptimized cooperative groups always work out where the system's own shared memory is, which the simulator lacks.
/// The ordinary build shows whether they go on to use it.
std::string withoutUnusedScratch(const std::string& unoptimized, const std::string& ordinary) {
    const std::string scratch = "%reserved_smem_offset_1";
    const auto asks = [&](const std::string& ptx) { return ptx.find(scratch) != std::string::npos; };
    return asks(unoptimized) && !asks(ordinary) ? Regex(scratch).replaceAll(unoptimized, "0") : unoptimized;
}

void describeBuffer(steps::Array& array, const BoundArgument& argument, const BoundLaunch& launch,
                    const steps::Script& script) {
    const Contents& buffer = argument.buffer.value();
    array.type = steps::numberType(script, buffer.element);
    const bool mayBePicture =
        buffer.isPicture || buffer.shape.size() == 3 ||
        std::ranges::any_of(launch.arguments, [](const auto& it) { return it.buffer && it.buffer->isPicture; });
    Contents shaped{.count = buffer.count,
                    .shape = mayBePicture ? pictureShapeOf(buffer, launch.arguments) : std::vector<std::int64_t>()};
    array.isPicture = shaped.isPicture = !shaped.shape.empty();
    if (!array.isPicture) shaped.shape = buffer.shape;
    array.shape = shaped.shape.empty() ? std::vector{buffer.count} : shaped.shape;
    array.isIndexedByAxes = array.shape == buffer.shape && isIndexedByAxes(argument, launch.arguments);
    array.widths = possibleWidths(shaped, launch.arguments, launch.values.shape);
}

void describeVariable(steps::Array& array, const DebugKernel& kernel) {
    const steps::Script& script = kernel.code.script;
    const bool isDynamic = array.space == steps::Array::Space::Shared && array.symbol.empty();
    const std::string symbol =
        isDynamic && !kernel.dynamicSymbols.empty() ? kernel.dynamicSymbols.front() : array.symbol;
    const auto declared = std::ranges::find(script.statics, symbol, &steps::StaticVariable::symbol);
    if (!symbol.empty()) array.name = declared == script.statics.end() ? bareName(symbol) : declared->name;
    if (array.rank >= 0) array.name = i18n("rank {}'s {}", array.rank, array.name);

    if (declared != script.statics.end()) {
        for (array.type = declared->type; script.types[array.type].kind == steps::Type::Kind::Array;
             array.type = script.types[array.type].target)
            array.shape.push_back(script.types[array.type].count);
    }
    if (declared == script.statics.end() || script.types[array.type].bytes == 0) {
        array.type = steps::numberType(script, array.bytes % 4 == 0 ? Element::I32 : Element::U8);
        array.shape = {0};
    }
    // An extern array has no length of its own.
    if (!array.shape.empty() && array.shape[0] == 0) {
        array.shape[0] = array.bytes / script.types[array.type].bytes;
        for (const std::int64_t extent : std::span(array.shape).subspan(1))
            array.shape[0] /= std::max<std::int64_t>(extent, 1);
    }
}

std::shared_ptr<const steps::Stage> stageOf(std::vector<steps::Array> arrays, const BoundLaunch& launch,
                                            const DebugKernel& kernel) {
    steps::Stage stage{launch.values.shape, kernel.code.script, std::move(arrays)};
    std::size_t next = 0;
    for (const BoundArgument& argument : launch.arguments)
        if (argument.buffer) describeBuffer(stage.arrays.at(next++), argument, launch, stage.script);
    for (steps::Array& array : std::span(stage.arrays).subspan(next)) describeVariable(array, kernel);
    // Other names of dynamic shared memory are known by having no symbol, as the array itself has none.
    for (steps::StaticVariable& variable : stage.script.statics)
        if (std::ranges::count(kernel.dynamicSymbols, variable.symbol) > 0) variable.symbol.clear();
    // Each block takes its own amount from malloc.
    stage.arrays.back().bytes = steps::none - 1;
    steps::check(stage);
    return std::make_shared<const steps::Stage>(std::move(stage));
}

Stepper::Recorded recordedOf(steps::Answer& answer, std::shared_ptr<const steps::Stage> stage) {
    Stepper::Recorded recorded{{std::move(stage)}, std::move(answer.watchedWriters), std::move(answer.fault)};
    for (steps::BlockSteps& block : answer.blocks) {
        steps::check(block, *recorded.steps.stage);
        recorded.steps.blocks.push_back(std::make_shared<const steps::BlockSteps>(std::move(block)));
    }
    if (!answer.outcomes.empty())
        recorded.steps.outcomes = std::make_shared<const std::vector<steps::Outcome>>(std::move(answer.outcomes));
    return recorded;
}

} // namespace

BoundLaunch Stepper::bind(LaunchSpec spec, const DeviceInfo& device) {
    const auto expected = std::exchange(spec.expected, {}); // Working them out may be slow, and steps do not need them.
    BoundLaunch launch(kernels, std::move(spec), steppingDevice(device));
    launch.spec.expected = expected;
    if (launch.spec.captured) findReadOnly(launch.arguments, launch.kernel->parameters());
    return launch;
}

Stepper::Recorded Stepper::record(const BoundLaunch& launch, steps::Request request, const std::stop_token& stop) {
    const auto kernel = kernels.debugKernel(launch.spec, launch.values, launch.device);
    request.code = kernel->code;
    request.code.script.files.clear();
    protocol::Step step{{launch.kernel->image(), launch.values.shape, launch.arguments}, std::move(request)};
    step.launch.kernel.plain = withoutUnusedScratch(kernel->ptx, step.launch.kernel.plain);
    step.launch.kernel.entry = kernel->entry;
    for (BoundArgument& argument : step.launch.arguments)
        if (argument.role == BoundArgument::Role::Variable) argument.name = kernel->symbolLike(argument.name);

    steps::Answer answer = ask(launch, std::move(step), stop);
    return recordedOf(answer, stageOf(std::move(answer.arrays), launch, *kernel));
}

Stepper::Recorded Stepper::survey(const BoundLaunch& launch, const std::optional<steps::Watched>& watched,
                                  const std::stop_token& stop) {
    steps::Answer answer = ask(
        launch,
        {{launch.kernel->image(), launch.values.shape, launch.arguments}, {.runsAll = true, .watched = watched}}, stop);
    return recordedOf(answer, nullptr);
}

steps::Answer Stepper::ask(const BoundLaunch& launch, protocol::Step request, const std::stop_token& stop) {
    request.launch.options.timeoutSeconds = timeoutSeconds;
    try {
        if (!worker_ || worker_->hasEnded()) {
            openDevice_.clear();
            worker_ = std::make_unique<Worker>("", stop);
        }
        if (std::exchange(openDevice_, launch.device.id) != launch.device.id)
            worker_->ask<protocol::DeviceOpened>(protocol::OpenDevice{launch.device}, stop);
        return worker_->ask<steps::Answer>(std::move(request), stop, progress);
    } catch (const WorkerLost&) {
        worker_.reset();
        throw;
    }
}

void merge(steps::Steps& steps, const steps::Steps& more) {
    // Steps from a file may be of other headers or data than those that are here now.
    if (steps.stage && more.stage && *steps.stage != *more.stage) steps = {};
    if (!steps.stage) steps.stage = more.stage;
    if (!steps.outcomes) steps.outcomes = more.outcomes;
    if (steps.stage && steps.outcomes && !fits(*steps.outcomes, *steps.stage)) steps.outcomes = nullptr;
    for (const auto& block : more.blocks)
        if (!steps.find(block->block)) steps.blocks.push_back(block);
}

steps::Index arrayNamed(const BoundLaunch& launch, std::string_view buffer) {
    const BoundArgument& named = findBuffer(launch.arguments, buffer);
    return std::count_if(launch.arguments.data(), &named,
                         [](const BoundArgument& it) { return it.buffer.has_value(); });
}

} // namespace gg
