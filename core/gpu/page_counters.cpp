#include "core/gpu/page_counters.h"

#include "core/gpu/driver.h"
#include "core/toolkit/toolkit.h"

#include <dlfcn.h>

#include <mutex>
#include <utility>

namespace gg::pageCounters {
namespace {

// Gridglass builds without CUPTI's headers, so the few layouts and numbers that it needs stand here.
constexpr int unifiedMemoryActivity = 25, ofOneDevice = 1, towardsDevice = 1, towardsHost = 2, askedByUser = 1;

struct CounterChoice {
    std::uint32_t scope, counter, device, isEnabled;
};

struct CounterRecord {
    std::uint32_t activity, counter;
    std::uint64_t bytes, startNs, endNs, address;
    std::uint32_t source, target, stream, process, cause;
};

struct Cupti {
    void* library = nullptr;
    std::mutex mutex; ///< CUPTI hands over its records on a thread of its own.
    std::vector<PageMove> moves;

    /// Returns whether the function has succeeded.
    template <class... Arguments> bool call(const char* name, Arguments... arguments) const {
        const auto function = reinterpret_cast<int (*)(Arguments...)>(::dlsym(library, name));
        return function && function(arguments...) == 0;
    }
};

Cupti& cupti() {
    static Cupti& loaded = *new Cupti; // It outlives the program's static objects.
    return loaded;
}

void lendBuffer(char** buffer, std::size_t* bytes, std::size_t* mostRecords) {
    *bytes = 1 << 20;
    *buffer = new char[*bytes];
    *mostRecords = 0;
}

void takeBuffer(void*, std::uint32_t, char* buffer, std::size_t, std::size_t usedBytes) {
    const std::unique_ptr<char[]> owned(buffer);
    const std::scoped_lock lock(cupti().mutex);
    for (CounterRecord* record = nullptr; cupti().call("cuptiActivityGetNextRecord", buffer, usedBytes, &record);) {
        if (record->activity != unifiedMemoryActivity) continue;
        cupti().moves.push_back(
            {.offset = static_cast<std::int64_t>(record->address),
             .bytes = static_cast<std::int64_t>(record->bytes),
             .direction = record->counter == towardsDevice ? Direction::HostToDevice : Direction::DeviceToHost,
             .reason = record->cause == askedByUser ? PageMove::Reason::Prefetch : PageMove::Reason::Demand,
             .startNs = static_cast<std::int64_t>(record->startNs),
             .durationNs = std::max<std::int64_t>(0, static_cast<std::int64_t>(record->endNs - record->startNs))});
    }
}

} // namespace

bool start(int device) {
    driver(); // CUPTI needs it started.
    for (const Path& folder : {toolkitLibraries(), toolkitPath("extras/CUPTI/lib64"), Path()})
        if (!cupti().library) cupti().library = ::dlopen((folder / "libcupti.so.13").c_str(), RTLD_NOW);
    const auto number = static_cast<std::uint32_t>(device);
    std::array choices{CounterChoice{ofOneDevice, towardsDevice, number, 1},
                       CounterChoice{ofOneDevice, towardsHost, number, 1}};
    return cupti().library && cupti().call("cuptiActivityRegisterCallbacks", lendBuffer, takeBuffer) &&
           cupti().call("cuptiActivityConfigureUnifiedMemoryCounter", choices.data(), 2U) &&
           cupti().call("cuptiActivityEnable", unifiedMemoryActivity);
}

std::vector<PageMove> take(std::int64_t nowNs) {
    std::int64_t ownNowNs = 0;
    cupti().call("cuptiGetTimestamp", &ownNowNs);
    cupti().call("cuptiActivityFlushAll", 1U);
    const std::scoped_lock lock(cupti().mutex);
    for (PageMove& move : cupti().moves) move.startNs += nowNs - ownNowNs;
    return std::exchange(cupti().moves, {});
}

} // namespace gg::pageCounters
