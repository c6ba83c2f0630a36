// Streams and events, and the way of work into a stream or into its capture.
#include "core/runtime/runtime.h"

namespace gg::runtime {

cudaStream_t Runtime::addStream(unsigned flags, int priority) {
    requireFlagsAmong(flags, cudaStreamNonBlocking);
    auto* handle = newHandle<cudaStream_t>();
    streamsByHandle[handle] = {streams->addStream(flags == cudaStreamDefault, priority), flags, priority,
                               site("cudaStreamCreate").nameOf(0)};
    if (flags == cudaStreamNonBlocking) checker.order.addNonBlocking(streamsByHandle[handle].number);
    return handle;
}

Runtime::Stream& Runtime::streamOf(cudaStream_t handle) {
    thread_local cudaStream_t own = nullptr;
    if (!handle) handle = defaultStream();
    if (handle == cudaStreamPerThread) {
        if (!streamsByHandle.contains(own)) own = addStream(cudaStreamDefault, 0);
        handle = own;
    }
    require(streamsByHandle.contains(handle), cudaErrorInvalidResourceHandle,
            "the stream was never created, or has been destroyed");
    return streamsByHandle[handle];
}

Runtime::Event& Runtime::eventOf(cudaEvent_t handle) {
    require(events.contains(handle), cudaErrorInvalidResourceHandle,
            "the event was never created, or has been destroyed");
    return events[handle];
}

void Runtime::record(cudaEvent_t handle, cudaStream_t stream, bool isExternal) {
    Event& event = eventOf(handle);
    const int number = streamOf(stream).number;
    if (const Captures::Member* member = captures.memberOf(number)) {
        if (isExternal)
            captures.add(number, Node::EventStep{handle, true}, site().place);
        else
            event = {.flags = event.flags, .inCapture = *member};
        return;
    }
    captures.refuseDefaultStream(number);
    event.inCapture.reset();
    event.returnAddress = returnAddress_;
    event.operationsBefore = queue.count();
    static_cast<StreamPoint&>(event) = pointOf(number);
    for (const auto& [waiter, waited] : std::exchange(event.earlyWaits, {}))
        checker.order.addEarlyWait(waiter, {waited, checker.sites.returningTo(returnAddress_), event.clock});
}

void Runtime::waitFor(cudaStream_t handle, cudaEvent_t event, bool isExternal) {
    Event& awaited = eventOf(event);
    const Stream& stream = streamOf(handle);
    if (awaited.inCapture && !awaited.inCapture->capture.expired())
        return captures.join(stream.number, stream.isBlocking(), *awaited.inCapture);
    if (captures.holds(stream.number)) {
        if (isExternal)
            captures.add(stream.number, Node::EventStep{event, false}, site().place);
        else if (awaited.marker)
            captures.refuseOutsideEvent(stream.number);
    } else if (awaited.marker) {
        waitFor(stream.number, awaited);
    } else {
        awaited.earlyWaits[stream.number] = site().place;
    }
}

void Runtime::waitFor(int stream, const StreamPoint& point) {
    streams->waitFor(stream, point.marker);
    checker.order.waitFor(stream, point.clock);
}

void Runtime::awaitStream(cudaStream_t handle) {
    const int stream = streamOf(handle).number;
    captures.refuseWaitFor(stream);
    streams->await(streams->mark(stream));
    checker.order.learnStream(stream);
    pools.settle();
}

void Runtime::awaitAll() {
    captures.refuseWaitForAll();
    streams->awaitAll();
    checker.order.learnAll();
    pools.settle();
}

void Runtime::submit(Task task, cudaStream_t handle, const SourceLine& place) {
    const Stream& stream = streamOf(handle);
    captures.refuseDefaultStream(stream.number);
    if (!captures.holds(stream.number)) return queue.add(task, {stream.number, stream.name, place});
    if (auto* library = std::get_if<LibraryWork>(&task)) library->run = streams->setAside(library->run);
    Node& node = captures.add(stream.number, std::move(task), place);
    if (const auto* launch = node.as<LaunchTask>()) node.attributes = attributesOf(launch->call);
}

void Runtime::transfer(const Transfer& transfer, cudaMemcpyKind kind, cudaStream_t stream) {
    streamOf(stream);
    const CopyTask task = checkTransfer(transfer, kind);
    if (transfer.bytes() > 0) submit(task, stream, site().place);
}

LaunchTask Runtime::checkLaunch(const LaunchRequest& request) {
    const Function& kernel = function(request.kernel);
    const Shape shape = withCluster(request, kernel, device());
    runtime::checkLaunch(shape, request.isCooperative, kernel, device());
    requireValue(request.arguments || kernel.code->parameters.empty(), "the list of arguments is a null pointer");
    checkShape(shape);
    std::vector<std::string> arguments;
    for (std::size_t k = 0; const auto& parameter : kernel.code->parameters)
        arguments.emplace_back(static_cast<const char*>(request.arguments[k++]), parameter.bytes());
    return {request.kernel, &kernel, kernel.callWith(shape, std::move(arguments), request.isCooperative)};
}

void Runtime::launch(const LaunchRequest& request, cudaStream_t stream) {
    // Between <<<...>>> and here lie functions that nvcc wrote, which have the lines of the kernel's definition.
    SourceLine place = checker.sites.returningTo(std::exchange(chevronsReturnAddress(), nullptr));
    if (place.line == 0) place = checker.sites.here();
    failing_ = {.kind = Work::Kind::Launch, .place = place, .kernel = function(request.kernel).name};
    streamOf(stream);
    submit(checkLaunch(request), stream, place);
}

void Runtime::callLibrary(LibraryWork work, cudaStream_t stream) { submit(std::move(work), stream, site().place); }

} // namespace gg::runtime
