#include "core/sim/device_runtime.h"

#include "core/base/i18n.h"
#include "core/ptx/launches.h"
#include "core/ptx/names.h"
#include "core/sim/access.h"

namespace gg::sim {
namespace {

/// CUDA's error codes
constexpr Bits invalidValue = 1, outOfMemory = 2, invalidHandle = 400;

/// One thread's call.
class RuntimeCall {
public:
    RuntimeCall(Warp& warp, int lane, const std::vector<Bits>& arguments)
        : warp_(warp), lane_(lane), arguments_(arguments), runtime_(*warp.block.program.deviceRuntime) {}

    Bits bufferForLaunch() {
        const auto dim3At = [&](std::size_t k) -> Dim3 {
            return {static_cast<std::uint32_t>(argument(k)), static_cast<std::uint32_t>(argument(k) >> 32),
                    static_cast<std::uint32_t>(argument(k + 1))};
        };
        const ptx::Function& entry = entryAt(argument(0));
        const Memory buffer =
            warp_.block.memory.allocateOwned(ptx::parameterOffsets(entry).back(), translated("a launch's arguments"));
        const auto address = std::bit_cast<Bits>(buffer.pointer.get());
        runtime_.prepared[address] = {
            &entry,
            {dim3At(1), dim3At(3), static_cast<std::int64_t>(argument(5)), entry.clusterSize().value_or(Dim3())},
            buffer};
        return address;
    }

    Bits launch() {
        const auto found = runtime_.prepared.extract(argument(0));
        if (!found) return failWith(invalidValue);
        const auto& [entry, shape, buffer] = found.mapped();
        const Region& region = *warp_.block.memory.regionAt(argument(0));
        if (warp_.block.checks) warp_.block.checks->forget(region);
        QueuedChild child;
        child.launch.entry = entry->name;
        child.launch.shape = shape;
        child.arguments = ptx::argumentsIn(region.bytes, *entry);
        refuseOwnMemory(child);
        return queue(std::move(child), argument(1));
    }

    Bits copy() {
        QueuedChild child = transferToFirst();
        child.from = memoryAt(1);
        return queue(std::move(child), argument(4));
    }
    Bits fill() {
        QueuedChild child = transferToFirst();
        child.value = static_cast<unsigned char>(argument(1));
        return queue(std::move(child), argument(3));
    }

    Bits createStream() {
        constexpr Bits nonBlocking = 1;
        if (argument(1) != nonBlocking) return failWith(invalidValue);
        return give(*runtime_.streams.insert(runtime_.lastHandle += 16).first);
    }
    Bits destroyStream() { return runtime_.streams.erase(argument(0)) > 0 ? 0 : failWith(invalidHandle); }

    Bits createEvent() {
        constexpr Bits disableTiming = 2;
        if (argument(1) != disableTiming) return failWith(invalidValue);
        return give(runtime_.events.try_emplace(runtime_.lastHandle += 16).first->first);
    }
    Bits destroyEvent() { return runtime_.events.erase(argument(0)) > 0 ? 0 : failWith(invalidHandle); }
    Bits recordEvent() {
        if (!runtime_.events.contains(argument(0)) || !isStream(argument(1))) return failWith(invalidHandle);
        runtime_.events[argument(0)] = queueOf(argument(1));
        return 0;
    }
    Bits waitForEvent() {
        if (!isStream(argument(0)) || !runtime_.events.contains(argument(1))) return failWith(invalidHandle);
        if (const auto recorded = runtime_.events[argument(1)])
            runtime_.awaited[queueOf(argument(0))].push_back(*recorded);
        return 0;
    }

    Bits allocate() {
        const Bits address = libraryFunction("malloc")(warp_, lane_, {argument(1)});
        give(address);
        return address == 0 ? failWith(outOfMemory) : 0;
    }
    Bits release() { return libraryFunction("free")(warp_, lane_, arguments_); }

    Bits takeError() { return std::exchange(runtime_.lastErrors[threadInGrid()], 0); }
    Bits peekAtError() { return runtime_.lastErrors[threadInGrid()]; }
    Bits errorName() { return onDevice(runtime_.answers.errorName(static_cast<int>(argument(0)))); }
    Bits errorText() { return onDevice(runtime_.answers.errorText(static_cast<int>(argument(0)))); }

    Bits device() { return give(0); }
    Bits deviceCount() { return give(1); }
    Bits attribute() {
        const auto value = runtime_.answers.attribute(static_cast<int>(argument(1)));
        return value && argument(2) == 0 ? give(*value) : failWith(invalidValue);
    }

private:
    Bits argument(std::size_t position) const { return arguments_.at(position); }
    int thread() const { return warp_.index * laneCount + lane_; }
    Bits threadInGrid() const { return warp_.block.linear * warp_.block.program.shape.block.volume() + thread(); }
    Bits failWith(Bits error) { return runtime_.lastErrors[threadInGrid()] = static_cast<int>(error); }

    /// Puts a result where the first argument points.
    Bits give(auto value) {
        std::memcpy(locateGeneric(warp_, lane_, argument(0), sizeof value, sizeof value, forTranslation("wrote")),
                    &value, sizeof value);
        return 0;
    }

    Bits onDevice(const char* text) {
        Memory& memory = runtime_.texts[text];
        if (!memory.pointer) {
            memory = warp_.block.memory.allocateOwned(std::strlen(text) + 1, translated("an error's text"));
            std::memcpy(warp_.block.memory.onHost(memory.pointer.get()), text, memory.size);
        }
        return std::bit_cast<Bits>(memory.pointer.get());
    }

    /// An end of a copy or a fill, whose size is the third argument.
    char* memoryAt(std::size_t position) const {
        const Bits address = argument(position);
        const Region* region = warp_.block.memory.regionAt(address);
        if (!region || address - region->address > region->size ||
            argument(2) > region->address + region->size - address)
            warp_.fault(
                FindingKind::OutOfBounds, lane_,
                translated("queued a copy or a fill that does not lie within one buffer"),
                translated("Keep within the buffer. Shared memory and local variables cannot be copied in this way."));
        return std::bit_cast<char*>(address);
    }

    QueuedChild transferToFirst() const {
        QueuedChild child;
        child.to = memoryAt(0);
        child.bytes = argument(2);
        return child;
    }

    const ptx::Function& entryAt(Bits address) const {
        const ptx::Function* found = nullptr;
        Bits next = 0; // As in Symbols::declareModule
        ptx::forEach<ptx::Function>(runtime_.module.items, [&](const ptx::Function& function) {
            if (!function.isDefined) return;
            next += 16;
            if (next == address) found = &function;
        });
        if (!found || !found->isEntry)
            warp_.fault(FindingKind::Crash, lane_, translated("launched something that is not a kernel"));
        return *found;
    }

    void refuseOwnMemory(const QueuedChild& child) const {
        const auto types = parameterTypes(child.launch.entry);
        for (std::size_t k = 0; k < std::min(types.size(), child.arguments.size()); ++k) {
            Bits address = 0;
            if (types[k].ends_with('*')) child.arguments[k].copy(reinterpret_cast<char*>(&address), sizeof address);
            if (const Bits window = address >> windowBits << windowBits; window == sharedBase || window == localBase)
                warp_.fault(
                    FindingKind::OutOfBounds, lane_,
                    i18n("gave {} a pointer to its {}, which no other grid can reach", shortName(child.launch.entry),
                         window == sharedBase ? translated("block's shared memory") : translated("own variable")),
                    translated("Put the data in global memory, or pass it by value."));
        }
    }

    bool isStream(Bits handle) const { return handle <= fireAndForgetStream || runtime_.streams.contains(handle); }

    int queueOf(Bits handle) {
        using enum DeviceRuntime::Owner;
        if (handle == fireAndForgetStream) return runtime_.queueCount++;
        const auto key = handle <= legacyStream      ? std::pair(Block, static_cast<Bits>(warp_.block.linear))
                         : handle == perThreadStream ? std::pair(Thread, threadInGrid())
                                                     : std::pair(Handle, handle);
        const auto [place, isNew] = runtime_.queues.try_emplace(key, runtime_.queueCount);
        if (isNew) ++runtime_.queueCount;
        return place->second;
    }

    Bits queue(QueuedChild child, Bits stream) {
        if (!isStream(stream)) return failWith(invalidHandle);
        child.launch.parent = {0, warp_.block.linear, thread(), childStreamOf(stream)};
        child.launch.line = warp_.block.program.lineBefore(warp_.pc);
        if (const int error = child.to ? 0 : runtime_.answers.errorOf(child.launch)) return failWith(error);
        child.queue = queueOf(stream);
        child.awaited = std::exchange(runtime_.awaited[child.queue], {});
        runtime_.queued.push_back(std::move(child));
        warp_.cost.latency += queueingCycles;
        return 0;
    }

    static constexpr float queueingCycles = 10'000;

    Warp& warp_;
    int lane_;
    const std::vector<Bits>& arguments_;
    DeviceRuntime& runtime_;
};

template <Bits (RuntimeCall::*Member)()> Bits answer(Warp& warp, int lane, const std::vector<Bits>& arguments) {
    return (RuntimeCall(warp, lane, arguments).*Member)();
}

} // namespace

LibraryFunction deviceRuntimeFunction(std::string_view name) {
    static const std::map<std::string_view, LibraryFunction> functions{
        {"GetParameterBufferV2", answer<&RuntimeCall::bufferForLaunch>},
        {"LaunchDeviceV2", answer<&RuntimeCall::launch>},
        {"MemcpyAsync", answer<&RuntimeCall::copy>},
        {"MemsetAsync", answer<&RuntimeCall::fill>},
        {"StreamCreateWithFlags", answer<&RuntimeCall::createStream>},
        {"StreamDestroy", answer<&RuntimeCall::destroyStream>},
        {"EventCreateWithFlags", answer<&RuntimeCall::createEvent>},
        {"EventDestroy", answer<&RuntimeCall::destroyEvent>},
        {"EventRecord", answer<&RuntimeCall::recordEvent>},
        {"EventRecordWithFlags", answer<&RuntimeCall::recordEvent>},
        {"StreamWaitEvent", answer<&RuntimeCall::waitForEvent>},
        {"Malloc", answer<&RuntimeCall::allocate>},
        {"Free", answer<&RuntimeCall::release>},
        {"GetLastError", answer<&RuntimeCall::takeError>},
        {"PeekAtLastError", answer<&RuntimeCall::peekAtError>},
        {"GetErrorName", answer<&RuntimeCall::errorName>},
        {"GetErrorString", answer<&RuntimeCall::errorText>},
        {"GetDevice", answer<&RuntimeCall::device>},
        {"GetDeviceCount", answer<&RuntimeCall::deviceCount>},
        {"DeviceGetAttribute", answer<&RuntimeCall::attribute>}};
    if (!name.starts_with(ptx::deviceRuntimePrefix)) return nullptr;
    name.remove_prefix(ptx::deviceRuntimePrefix.size());
    // With per-thread streams, stream 0 still counts as the block's, which is one of the orders that CUDA allows.
    const auto found = functions.find(name.substr(0, name.find("_ptsz")));
    return found == functions.end() ? nullptr : found->second;
}

} // namespace gg::sim
