// Prefetching managed memory, and hints about it.
#include "core/runtime/call.h"
#include "core/runtime/log.h"

using namespace gg;
using namespace gg::runtime;

namespace {

using Hint = ManagedMemory::Hint;

std::span<const char> managedRange(const Runtime& it, const void* pointer, size_t bytes) {
    const Allocation* found = it.allocations.find(pointer);
    if (!found || found->kind != MemoryKind::Managed)
        throw Failure{cudaErrorInvalidValue, translated("the memory is not managed"),
                      translated("Use this call only on memory from cudaMallocManaged.")};
    requireValue(std::cmp_less_equal(bytes, found->roomFrom(pointer)), "it names {} bytes, and {} has {} from there on",
                 bytes, found->quoted(), found->roomFrom(pointer));
    return {static_cast<const char*>(pointer), bytes};
}

bool isHost(cudaMemLocation location) {
    return location.type >= cudaMemLocationTypeHost && location.type <= cudaMemLocationTypeHostNumaCurrent;
}

/// Only a GPU that shares managed memory with the host while it runs can be told where to keep it.
void requireConcurrentAccess(const Runtime& it) {
    if (it.has(cudaDevAttrConcurrentManagedAccess)) return;
    remark(translated("This GPU cannot prefetch managed memory, as is usual on Windows and WSL2. The simulator can."));
    throw Failure{cudaErrorInvalidDevice, translated("this GPU cannot be told where to keep managed memory"),
                  translated("Make the call only if cudaDevAttrConcurrentManagedAccess is set.")};
}

/// Memory from malloc may be given hints too where kernels can use it. They are not passed on.
bool isSharedPageable(const Runtime& it, const void* pointer) {
    return pointer && !it.allocations.find(pointer) && it.has(cudaDevAttrPageableMemoryAccess);
}

void prefetch(Runtime& it, const void* pointer, size_t bytes, cudaMemLocation location, cudaStream_t stream) {
    if (isSharedPageable(it, pointer)) return;
    const auto memory = managedRange(it, pointer, bytes);
    const bool toDevice = location.type == cudaMemLocationTypeDevice;
    requireValue(bytes > 0 && (toDevice || isHost(location)),
                 "it needs some bytes, and a location on the device or the host");
    if (toDevice) requireDevice(location.id);
    requireConcurrentAccess(it);
    if (it.captures.holds(it.streamOf(stream).number)) return; // A graph has no node for this hint.
    it.managed.set(Hint::SentToDevice, memory, toDevice);
    it.managed.set(Hint::SentToHost, memory, !toDevice);
    const Rows rows{const_cast<char*>(memory.data())};
    it.transfer({.to = rows,
                 .from = rows,
                 .width = bytes,
                 .direction = toDevice ? Direction::HostToDevice : Direction::DeviceToHost,
                 .isPrefetch = true},
                cudaMemcpyDefault, stream);
}

/// Returns what the device must know of it.
std::optional<PageAdvice> noteAdvice(ManagedMemory& managed, std::span<const char> memory, cudaMemoryAdvise advice,
                                     bool isOfHost) {
    const bool sets = advice % 2 == 1;
    if (advice <= cudaMemAdviseUnsetReadMostly) {
        managed.set(Hint::ReadMostly, memory, sets);
        return sets ? PageAdvice::ReadMostly : PageAdvice::NotReadMostly;
    }
    if (advice <= cudaMemAdviseUnsetPreferredLocation) {
        managed.set(Hint::PrefersHost, memory, sets && isOfHost);
        managed.set(Hint::PrefersDevice, memory, sets && !isOfHost);
        if (!sets) return PageAdvice::PreferNeither;
        return isOfHost ? PageAdvice::PreferHost : PageAdvice::PreferDevice;
    }
    managed.set(isOfHost ? Hint::UsedByHost : Hint::UsedByDevice, memory, sets);
    if (isOfHost) return std::nullopt;
    return sets ? PageAdvice::MapOnDevice : PageAdvice::UnmapOnDevice;
}

void describeRange(Runtime& it, std::span<int> answer, cudaMemRangeAttribute attribute, std::span<const char> memory) {
    const auto holds = [&](Hint hint) { return it.managed.holdsForAll(hint, memory); };
    const auto numberOf = [&](Hint host, Hint device) {
        return holds(host) ? cudaCpuDeviceId : holds(device) ? 0 : cudaInvalidDeviceId;
    };
    const auto typeOf = [&](Hint host, Hint device) {
        return holds(host)     ? cudaMemLocationTypeHost
               : holds(device) ? cudaMemLocationTypeDevice
                               : cudaMemLocationTypeNone;
    };
    requireValue(answer.size() == 1 || (attribute == cudaMemRangeAttributeAccessedBy && !answer.empty()),
                 "the answer needs the room of an int");
    switch (attribute) {
    case cudaMemRangeAttributeReadMostly: answer[0] = holds(Hint::ReadMostly) ? 1 : 0; return;
    case cudaMemRangeAttributePreferredLocation:
    case cudaMemRangeAttributePreferredLocationId: answer[0] = numberOf(Hint::PrefersHost, Hint::PrefersDevice); return;
    case cudaMemRangeAttributePreferredLocationType: answer[0] = typeOf(Hint::PrefersHost, Hint::PrefersDevice); return;
    case cudaMemRangeAttributeLastPrefetchLocation:
    case cudaMemRangeAttributeLastPrefetchLocationId:
        answer[0] = numberOf(Hint::SentToHost, Hint::SentToDevice);
        return;
    case cudaMemRangeAttributeLastPrefetchLocationType:
        answer[0] = typeOf(Hint::SentToHost, Hint::SentToDevice);
        return;
    case cudaMemRangeAttributeAccessedBy: {
        std::vector<int> users;
        if (holds(Hint::UsedByHost)) users.push_back(cudaCpuDeviceId);
        if (holds(Hint::UsedByDevice)) users.push_back(0);
        users.resize(answer.size(), cudaInvalidDeviceId);
        std::ranges::copy(users, answer.begin());
        return;
    }
    }
    requireValue(false, "there is no attribute {}", static_cast<int>(attribute));
}

} // namespace

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream) {
    return call([&](Runtime& it) {
        requireFlagsAmong(flags, 0);
        prefetch(it, pointer, bytes, location, stream);
    });
}

cudaError_t cudaMemPrefetchBatchAsync(void** pointers, size_t* sizes, size_t count, cudaMemLocation* locations,
                                      size_t* firstOfEach, size_t locationCount, unsigned long long,
                                      cudaStream_t stream) {
    return call([&](Runtime& it) {
        const auto firsts = listOf(firstOfEach, locationCount);
        requireValue(pointers && sizes && locations && !firsts.empty() && firsts[0] == 0,
                     "it needs lists of pointers and sizes, and a location for the first of them");
        for (size_t k = 0; k < count; ++k)
            prefetch(it, pointers[k], sizes[k], locations[std::ranges::upper_bound(firsts, k) - firsts.begin() - 1],
                     stream);
    });
}

// What is discarded may hold anything afterwards, so it may as well stay.
cudaError_t cudaMemDiscardBatchAsync(void** pointers, size_t* sizes, size_t count, unsigned long long,
                                     cudaStream_t stream) {
    return call([&](Runtime& it) {
        it.streamOf(stream);
        for (size_t k = 0; k < count; ++k) managedRange(it, listOf(pointers, count)[k], listOf(sizes, count)[k]);
    });
}
cudaError_t cudaMemDiscardAndPrefetchBatchAsync(void** pointers, size_t* sizes, size_t count,
                                                cudaMemLocation* locations, size_t* firstOfEach, size_t locationCount,
                                                unsigned long long flags, cudaStream_t stream) {
    return callAs(__func__, [&] {
        return cudaMemPrefetchBatchAsync(pointers, sizes, count, locations, firstOfEach, locationCount, flags, stream);
    });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location) {
    return call([&](Runtime& it) {
        if (isSharedPageable(it, pointer)) return;
        const auto memory = managedRange(it, pointer, bytes);
        requireValue(bytes > 0 && advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy,
                     "it was given {} bytes and the advice {}", bytes, static_cast<int>(advice));
        const bool namesPlace = advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
        if (namesPlace && !isHost(location)) {
            requireValue(location.type == cudaMemLocationTypeDevice && location.id == 0,
                         "the location is neither the host nor device 0");
            requireConcurrentAccess(it);
        }
        const auto passedOn = noteAdvice(it.managed, memory, advice, isHost(location));
        if (passedOn && it.has(cudaDevAttrConcurrentManagedAccess)) it.streams->advise(memory, *passedOn);
    });
}

cudaError_t cudaMemRangeGetAttributes(void** answers, size_t* sizes, cudaMemRangeAttribute* attributes, size_t count,
                                      const void* pointer, size_t bytes) {
    return call([&](Runtime& it) {
        for (size_t k = 0; k < count; ++k)
            describeRange(
                it, {&result(static_cast<int*>(listOf(answers, count)[k])), listOf(sizes, count)[k] / sizeof(int)},
                listOf(attributes, count)[k], managedRange(it, pointer, bytes));
    });
}
cudaError_t cudaMemRangeGetAttribute(void* answer, size_t size, cudaMemRangeAttribute attribute, const void* pointer,
                                     size_t bytes) {
    return callAs(__func__, [&] { return cudaMemRangeGetAttributes(&answer, &size, &attribute, 1, pointer, bytes); });
}

// This hint is checked, but not passed on.
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes, unsigned flags) {
    return call([&](Runtime& it) {
        if (isSharedPageable(it, pointer)) return;
        const size_t whole = it.allocations.find(managedRange(it, pointer, bytes).data())->bytes.size();
        requireValue(bytes == 0 || bytes == whole, "it names {} bytes, and must name 0 or all {}", bytes, whole);
        const bool isOwnStream = it.streamOf(stream).number != 0;
        requireValue(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                         (flags == cudaMemAttachSingle && isOwnStream),
                     "the flags {} do not go with this stream", flags);
    });
}
