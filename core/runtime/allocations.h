#pragma once

#include "core/device/streams.h"

#include <map>

namespace gg::runtime {

struct Allocation {
    std::string name;
    MemoryKind kind = MemoryKind::Device;
    std::span<char> bytes;
    Memory owner; ///< Empty for a module's variable. For registered memory, it is the device's view.
    bool isRegistered = false;

    /// How far its end lies beyond an address.
    std::ptrdiff_t roomFrom(const void* address) const {
        return bytes.data() + bytes.size() - static_cast<const char*>(address);
    }

    /// Where kernels find an address of pinned memory.
    void* onDevice(const void* onHost) const {
        return owner.pointer.get() + (static_cast<const char*>(onHost) - bytes.data());
    }
};

/// The memory that the program has from the runtime, by address.
class Allocations {
public:
    void add(Allocation allocation) { all_[allocation.bytes.data()] = std::move(allocation); }
    void remove(const void* start) { all_.erase(static_cast<const char*>(start)); }

    /// The allocation that holds the address or ends right before it. Returns null if there is none.
    const Allocation* find(const void* address) const {
        auto after = all_.upper_bound(static_cast<const char*>(address));
        if (after == all_.begin()) return nullptr;
        const Allocation& found = (--after)->second;
        const char* end = found.bytes.data() + found.bytes.size();
        return address < end || (address == end && found.kind == MemoryKind::Device) ? &found : nullptr;
    }

    bool overlaps(std::span<const char> bytes) const {
        const auto after = all_.lower_bound(bytes.data() + bytes.size());
        return after != all_.begin() && std::prev(after)->second.roomFrom(bytes.data()) > 0;
    }

    const std::map<const char*, Allocation>& all() const { return all_; }

private:
    std::map<const char*, Allocation> all_;
};

} // namespace gg::runtime
