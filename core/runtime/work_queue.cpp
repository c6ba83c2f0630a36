#include "core/runtime/work_queue.h"

#include "core/base/text.h"
#include "core/runtime/attributes.h"
#include "core/runtime/failure.h"
#include "core/runtime/launch_checks.h"
#include "core/runtime/log.h"

#include <ranges>

namespace gg::runtime {

void WorkQueue::add(const Task& task, const Placement& placement) {
    const Work work{.number = count_,
                    .stream = placement.node ? placement.branchStream : placement.stream,
                    .place = placement.place,
                    .streamName = placement.streamName,
                    .isInGraph = placement.node.has_value()};
    const capture::Queued queued{
        .stream = placement.stream, .atNs = streams_.nowNs(), .place = placement.place, .node = placement.node};
    if (const auto* copy = std::get_if<CopyTask>(&task)) return run(*copy, work, queued);
    if (const auto* library = std::get_if<LibraryWork>(&task)) return run(*library, work, queued);

    const auto& [handle, kernel, call] = std::get<LaunchTask>(task);
    Ancestor ancestor{work, placement.stream, kernel, call.shape};
    ancestor.work.kind = Work::Kind::Launch;
    ancestor.work.kernel = kernel->name;
    ancestor.work.mayTellHost = kernel->mayTellHost;
    runChildren(ancestor, launch(*kernel, call, ancestor.work, queued, !placement.isRepeat));
    if (kernel->callsRuntime && !setup_.device.isPreset()) ancestors_[work.number] = ancestor;
}

void WorkQueue::run(const CopyTask& task, Work work, capture::Queued queued) {
    const Transfer& transfer = task.transfer;
    work.kind = transfer.direction == Direction::Fill ? Work::Kind::Fill : Work::Kind::Copy;
    streams_.transfer(work.stream, work.number, transfer);
    ++count_;
    queued.work =
        Copy{transfer.direction, task.buffer, static_cast<std::int64_t>(transfer.bytes()), 0, transfer.isPrefetch};
    writeToLog(queued);
    checker_.transferred(work, transfer);
    // A copy into the host's pageable memory has ended when its call returns, even the asynchronous one.
    if (transfer.to.kind == MemoryKind::Pageable && !work.isInGraph) checker_.order.learnStream(work.stream);
}

void WorkQueue::run(const LibraryWork& library, Work work, capture::Queued queued) {
    work.kind = Work::Kind::Library;
    work.kernel = library.call.name;
    streams_.callLibrary(work.stream, work.number, library.run, checker_.memoryOf(library.operands));
    ++count_;
    queued.work = library.call;
    writeToLog(queued);
    checker_.calledLibrary(work, library.operands);
}

capture::QueuedLaunch WorkQueue::describe(const Function& kernel, const Shape& shape) const {
    return {kernel.source,
            kernel.entry,
            shape,
            kernel.resources,
            streams_.timerStepNs(),
            kernel.callsRuntime
                ? translated(
                      "There are no counts, because a kernel that launches kernels cannot run apart from its program.")
                : "",
            shape.hasClusters() ? streams_.activeClusters(kernel.callWith(shape, {})).value_or(0) : 0};
}

std::vector<QueuedChild> WorkQueue::launch(const Function& kernel, KernelCall call, const Work& work,
                                           capture::Queued queued, bool mayKeepMemory) {
    queued.work = describe(kernel, call.shape);
    writeToLog(queued);
    ++count_;
    if (setup_.takesSnapshots && mayKeepMemory && !kernel.callsRuntime)
        snapshots_.consider(work.stream, work.number, kernel, call);
    const auto answers = kernel.callsRuntime ? answersFor(kernel, call.shape) : RuntimeAnswers();
    if (kernel.callsRuntime) call.answers = &answers;
    std::vector<QueuedChild> children;
    checker_.launch({work, &kernel, call.arguments}, call, [&] {
        auto outcome = streams_.launch(work.stream, work.number, call);
        if (outcome) children = std::move(outcome->children);
        if (outcome && outcome->isEstimate)
            remark(i18n("{} is estimated from a sample of its blocks. Its results are not computed, so whatever the "
                        "program makes of them means nothing.",
                        kernel.name));
        return outcome;
    });
    for (QueuedChild& child : children) child.launch.parent.operation = work.number;
    return children;
}

/// Each grid runs to its end before its children do, which is one of the orders that CUDA allows.
void WorkQueue::runChildren(const Ancestor& ancestor, std::vector<QueuedChild> children) {
    constexpr std::int64_t manyDescendants = 5000, mostDescendants = 200'000;
    std::vector<std::pair<QueuedChild, const Function*>> waiting; // With their parents' kernels; the last runs first
    const auto push = [&](std::vector<QueuedChild> own, const Function* parent) {
        std::ranges::stable_partition(
            own, [](const QueuedChild& it) { return it.launch.parent.stream != ChildStream::Tail; });
        for (QueuedChild& child : std::views::reverse(own)) waiting.emplace_back(std::move(child), parent);
    };
    push(std::move(children), ancestor.kernel);
    for (Work work = ancestor.work; !waiting.empty();) {
        const auto [child, parent] = std::move(waiting.back());
        waiting.pop_back();
        if (child.to) {
            const Transfer transfer{
                {child.to}, {child.from}, child.bytes, 1, 1, child.from ? Direction::DeviceToDevice : Direction::Fill,
                child.value};
            streams_.transfer(work.stream, unrecorded, transfer);
            checker_.transferred(work, transfer);
            continue;
        }
        work.number = count_;
        if (work.number - ancestor.work.number == manyDescendants)
            remark(i18n(
                "Kernels have launched {} grids since {}, and go on. If they recurse, check that the recursion ends.",
                grouped(manyDescendants), work.text()));
        if (work.number - ancestor.work.number > mostDescendants)
            throw Refusal("{} has led to more than {} launches by kernels, which is more than the simulator takes; "
                          "check that the recursion ends",
                          work.text(), grouped(mostDescendants));
        const Function& kernel = parent->module->function(child.launch.entry, setup_.device);
        KernelCall call = kernel.callWith(child.launch.shape, child.arguments);
        call.child = &child;
        const capture::Queued queued{.stream = ancestor.stream,
                                     .atNs = streams_.nowNs(),
                                     .place = checker_.sites.lineIn(parent->file, child.launch.line),
                                     .parent = child.launch.parent};
        push(launch(kernel, call, work, queued, true), &kernel);
    }
}

RuntimeAnswers WorkQueue::answersFor(const Function& parent, const Shape& shape) {
    return {[this, &parent, shape](const ChildLaunch& child) { return checkChild(child, parent, shape, 0); },
            [](int code) { return cudaGetErrorName(static_cast<cudaError_t>(code)); },
            [](int code) { return cudaGetErrorString(static_cast<cudaError_t>(code)); },
            [this](int attribute) { return attributeOf(setup_.device, static_cast<cudaDeviceAttr>(attribute)); }};
}

int WorkQueue::checkChild(const ChildLaunch& launch, const Function& parent, const Shape& parentShape, int knownError) {
    const Function& kernel = parent.module->function(launch.entry, setup_.device);
    Failure failure{static_cast<cudaError_t>(knownError)};
    try {
        checkLaunch(launch.shape, false, kernel, setup_.device);
    } catch (const Failure& found) {
        failure = found;
        if (failure.code == cudaErrorInvalidValue) failure.code = cudaErrorInvalidConfiguration;
        if (knownError != 0) failure.code = static_cast<cudaError_t>(knownError);
    }
    if (failure.code == cudaSuccess) return cudaSuccess;
    const SourceLine place = checker_.sites.lineIn(parent.file, launch.line);
    checker_.workFailed();
    checker_.findings.add(findingOf(
        failure,
        i18n("the launch of {} by {}", kernel.name, threadText(parentShape, launch.parent.thread, launch.parent.block)),
        place, checker_.sites.on(place)));
    return failure.code;
}

void WorkQueue::addRecorded(Collected& collected) {
    std::vector<std::int64_t> numbers;
    for (auto& [launch, parentChild, error, timing] : collected.children) {
        numbers.push_back(count_);
        if (parentChild) launch.parent.operation = numbers[*parentChild];
        const Ancestor& parent = ancestors_.at(launch.parent.operation);
        if (error != 0) {
            checkChild(launch, *parent.kernel, parent.shape, error);
            continue;
        }
        const Function& kernel = parent.kernel->module->function(launch.entry, setup_.device);
        capture::QueuedLaunch described = describe(kernel, launch.shape);
        if (described.whyNoDetail.empty())
            described.whyNoDetail = translated("There are no counts, because a GPU does not keep the memory of a grid "
                                               "that a kernel launches. The simulator does.");
        writeToLog(capture::Queued{parent.stream, timing.startNs,
                                   checker_.sites.lineIn(parent.kernel->file, launch.line), described, launch.parent});
        timing.number = count_++;
        ancestors_[timing.number] = {parent.work, parent.stream, &kernel, launch.shape};
        writeToLog(std::move(timing));
    }
    ancestors_.clear();
    if (collected.lostChildren > 0)
        remark(translated("Kernels have launched more grids than Gridglass has room to record. All of them have run, "
                          "but the trace leaves some out."));
}

} // namespace gg::runtime
