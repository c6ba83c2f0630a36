#pragma once

#include "core/device/streams.h"

#include <cstring>
#include <deque>
#include <map>

namespace gg::runtime {

/// A program's names stand in quotes, since many are also words, such as 'in'. What is described instead does not.
inline std::string quotedName(const std::string& name) {
    return name.find(' ') == std::string::npos ? "'" + name + "'" : name;
}

/// Of pitched memory. Both are 0 for any other.
struct RowLayout {
    std::int64_t width = 0, pitch = 0;
};

struct Allocation {
    std::string name;
    MemoryKind kind = MemoryKind::Device;
    std::span<char> bytes;
    Memory owner; ///< Empty for a module's variable. For registered memory, it is the device's view.
    bool isRegistered = false;
    const char* freeingCall = "cudaFree";
    RowLayout rows;
    std::string sizeText; ///< As the program has it, on the line `sizedAt`; empty if that is not known
    SourceLine sizedAt;
    SourceLine origin, freedAt;
    SourceLine freedFrom;          ///< The line that called the function which freed it
    mutable SourceLine copiedToAt; ///< The latest copy from the host
    std::int64_t allocatedNs = 0;
    mutable unsigned hostFlags = 0;

    std::string quoted() const { return quotedName(name); }
    bool isOnHost() const { return kind == MemoryKind::Pinned || kind == MemoryKind::Managed; }
    std::int64_t offsetOf(const void* address) const { return static_cast<const char*>(address) - bytes.data(); }
    ByteRange rangeOf(std::span<const char> part) const {
        return {offsetOf(part.data()), offsetOf(part.data() + part.size())};
    }
    const char* startOnDevice() const { return isRegistered ? owner.pointer.get() : bytes.data(); }

    /// How far its end lies beyond an address.
    std::ptrdiff_t roomFrom(const void* address) const {
        return bytes.data() + bytes.size() - static_cast<const char*>(address);
    }

    /// Where kernels find an address of pinned memory.
    void* onDevice(const void* onHost) const {
        return owner.pointer.get() + (static_cast<const char*>(onHost) - bytes.data());
    }
};

using AllocationFilter = std::function<bool(const Allocation&)>;

/// Any aligned eight bytes that hold an address in an allocation are taken for a pointer.
void forEachWord(std::string_view bytes, const auto& visit) {
    for (std::size_t at = 0; at + 8 <= bytes.size(); at += 8) {
        const char* word = nullptr;
        std::memcpy(static_cast<void*>(&word), &bytes[at], 8);
        visit(static_cast<std::int64_t>(at), word);
    }
}

/// The memory that the program has from the runtime, by address.
class Allocations {
public:
    const Allocation& add(Allocation allocation);
    void remove(const void* start, const std::vector<SourceLine>& stack);

    /// The allocation that holds the address or ends right before it. Returns null if there is none.
    const Allocation* find(const void* address) const;
    /// The same among the latest that were freed.
    const Allocation* findFreed(const void* address) const;
    bool overlaps(std::span<const char> bytes) const;

    const std::map<const char*, Allocation>& all() const { return all_; }

private:
    std::map<const char*, Allocation> all_;
    std::deque<Allocation> freed_;
};

} // namespace gg::runtime
