// Checks copies and fills as CUDA does.
#include "core/base/text.h"
#include "core/runtime/checks/transfer_arguments.h"
#include "core/runtime/runtime.h"

namespace gg::runtime {
namespace {

Direction directionOf(bool fromDevice, bool toDevice) {
    if (fromDevice) return toDevice ? Direction::DeviceToDevice : Direction::DeviceToHost;
    return toDevice ? Direction::HostToDevice : Direction::HostToHost;
}

/// Whether a call's arguments begin with the destination, the source and the size.
bool hasPlainArguments(const std::string& call) {
    return call == "cudaMemcpy" || call == "cudaMemcpyAsync" || call.find("Symbol") != std::string::npos;
}

/// One end of a transfer, and the reasons for which CUDA refuses it.
struct End {
    Runtime& runtime;
    const Transfer& transfer;
    Rows& rows;
    bool isSource = false;
    bool isSaidToBeOnDevice = false;

    const char* role() const { return isSource ? translated("the source") : translated("the destination"); }

    /// Returns null for the host's own memory.
    const Allocation* check() const {
        if (!rows.first)
            throw Failure{cudaErrorInvalidValue, i18n("{} is a null pointer", role()),
                          translated("Allocate it first. A function that does so needs the pointer's address or a "
                                     "reference to it, and not a copy.")};
        require(transfer.height == 1 || rows.pitch >= transfer.width, cudaErrorInvalidPitchValue,
                "the pitch of {} is {}, which is less than a row's {}", role(), rows.pitch,
                counted(static_cast<std::int64_t>(transfer.width), "byte"));
        const Allocation* allocation = runtime.allocations.find(rows.first);
        if (!allocation) {
            // On a GPU, the host may have been given a freed address for memory of its own.
            const Allocation* freed = runtime.allocations.findFreed(rows.first);
            if (freed && (isSaidToBeOnDevice || runtime.device().isPreset())) refuseFreed(*freed);
            if (isSaidToBeOnDevice) refuseHostMemory();
            return nullptr;
        }
        const auto room = static_cast<std::size_t>(allocation->roomFrom(rows.first));
        const auto lastRow = static_cast<std::size_t>(rows.at(transfer.height - 1, transfer.depth - 1) - rows.first);
        if (transfer.width > room || lastRow > room - transfer.width) refuseSize(*allocation, lastRow + transfer.width);
        return allocation;
    }

    [[noreturn]] void refuseFreed(const Allocation& freed) const {
        throw Failure{
            cudaErrorInvalidValue,
            i18n("{}, {}, was freed on {}", role(), freed.quoted(), runtime.checker.sites.text(freed.freedAt)),
            freeingFix(freed, runtime.checker.sites, i18n("Free {} only after its last use.", freed.quoted())),
            freeingMarks(freed, runtime.checker.sites), Cause::FreedMemory};
    }

    [[noreturn]] void refuseSize(const Allocation& allocation, std::size_t reach) const {
        const std::int64_t offset = allocation.offsetOf(rows.first);
        throw Failure{
            cudaErrorInvalidValue,
            i18n("it needs {} bytes of {}{}, which has {}", grouped(static_cast<std::int64_t>(reach)),
                 allocation.quoted(), offset > 0 ? i18n(" from byte {} on", grouped(offset)) : "",
                 grouped(std::ssize(allocation.bytes))),
            mayCountElements(allocation, runtime.checker.sites) && offset == 0 &&
                    (reach == 4 * allocation.bytes.size() || reach == 8 * allocation.bytes.size())
                ? sizeFix(allocation.origin, runtime.checker.sites)
                : i18n("Keep within the size that {} was allocated with, or allocate more.", allocation.quoted()),
            {allocationMark(allocation)}};
    }

    [[noreturn]] void refuseHostMemory() const {
        const Allocation* other = runtime.allocations.find(isSource ? transfer.to.first : transfer.from.first);
        Failure failure{cudaErrorInvalidValue,
                        i18n("{} must be device memory, and it is a host address", role()),
                        i18n("Give memory from cudaMalloc as {}.", role()),
                        {},
                        Cause::HostPointer};
        if (!isHostAddress(rows.first))
            throw Failure{cudaErrorInvalidValue,
                          i18n("{} must be device memory, and {} is in no allocation", role(), fmt::ptr(rows.first)),
                          failure.fix};
        if (registry().variables.contains(rows.first)) {
            failure.fix = transfer.direction == Direction::Fill
                              ? translated("On the host, a __device__ variable's name is not its address. Get that "
                                           "with cudaGetSymbolAddress.")
                              : i18n("Use {} for a __device__ or __constant__ variable.",
                                     isSource ? "cudaMemcpyFromSymbol" : "cudaMemcpyToSymbol");
        } else if (const Allocation* held = heldAt(rows.first)) {
            failure.why += i18n(", that of the pointer {} itself", held->quoted());
            failure.fix = i18n("Pass {} without the &.", held->quoted());
        } else if (other && other->kind == MemoryKind::Device) {
            failure.why += i18n(", while {} is on the device", other->quoted());
            failure.fix = i18n("The destination comes first, and then the source. For this order the direction is {}.",
                               isSource ? "cudaMemcpyHostToDevice" : "cudaMemcpyDeviceToHost");
        }
        throw Failure(failure);
    }

    /// The allocation that a host variable points to, if the call names that variable's address.
    const Allocation* heldAt(const char* variable) const {
        const auto& arguments = runtime.site().arguments;
        const char* pointer = nullptr;
        if (std::ranges::none_of(arguments,
                                 [](const std::string& text) { return text.find('&') != std::string::npos; }) ||
            std::bit_cast<std::uintptr_t>(variable) % sizeof pointer != 0)
            return nullptr;
        std::memcpy(static_cast<void*>(&pointer), variable, sizeof pointer);
        return runtime.allocations.find(pointer);
    }
};

} // namespace

CopyTask Runtime::checkTransfer(Transfer transfer, cudaMemcpyKind kind) {
    require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection,
            "{} is not a direction", static_cast<int>(kind));
    const bool isFill = transfer.from.first == nullptr && transfer.direction == Direction::Fill;
    if (transfer.bytes() == 0) return {transfer};

    std::string name;
    const auto isOnDevice = [&](Rows& rows, bool isSource, bool isSaidToBe) {
        const Allocation* allocation = End{*this, transfer, rows, isSource, isSaidToBe}.check();
        if (!allocation) return false;
        rows.kind = allocation->kind;
        if (name.empty() || rows.kind == MemoryKind::Device) name = allocation->name;
        return rows.kind == MemoryKind::Device ||
               (rows.kind == MemoryKind::Managed && (isSaidToBe || kind == cudaMemcpyDefault));
    };
    const bool fromDevice =
        !isFill && isOnDevice(transfer.from, true, kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice);
    const bool toDevice =
        isOnDevice(transfer.to, false, kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice);
    if (!isFill && !transfer.isPrefetch) transfer.direction = directionOf(fromDevice, toDevice);

    // Such a copy may crash the program, so it is told of first.
    if (fromDevice != toDevice && !isFill && hasPlainArguments(callName_))
        if (auto finding = findingOnCopy(
                site(), transfer, *allocations.find((toDevice ? transfer.to : transfer.from).first), checker.sites))
            checker.findings.add(*std::move(finding));
    return {transfer, name};
}

} // namespace gg::runtime
