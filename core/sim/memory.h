#pragma once

#include "core/base/lanes.h"
#include "core/detail/detail.h"
#include "core/detail/requests.h"
#include "core/device/device.h"

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace gg::sim {

/// A buffer or a variable. Every access is checked against one.
struct Region {
    std::string name;
    Bits address = 0;
    std::uint64_t size = 0;
    char* bytes = nullptr;
    int area = OtherGlobalArea;
    bool isReadOnly = false;
    bool isOnHost = false;                  ///< Pinned memory, which a kernel reaches over PCIe
    const CheckedMemory* checked = nullptr; ///< Set while a program's launch is checked
};

struct BoundTexture {
    TextureLayout layout;
    Bits address = 0;
};

/// Each region lies in the middle of a window of its own, so an address names its region even when it is out of
/// bounds, and does not depend on the host's allocator.
constexpr int windowBits = 36, sharedWindowBits = 24;
constexpr Bits sharedBase = Bits{1} << windowBits, localBase = Bits{2} << windowBits; ///< As generic addresses

/// The driver moves no less of managed memory than this at a time.
constexpr std::int64_t managedPageBytes = 64 << 10;

/// Global and constant memory.
class GlobalMemory {
public:
    /// Zeroed. If it is mapped, the host reaches it at the same address. With `borrowed` it is a view of the host's own
    /// memory. Throws Refusal.
    Region& allocate(std::uint64_t size, bool isMapped = false, char* borrowed = nullptr);
    void release(Bits address);
    /// The same, released with its last owner.
    Memory allocateOwned(std::uint64_t size, const std::string& name, bool isMapped = false, char* borrowed = nullptr);
    Texture createTexture(const TextureLayout& layout, const char* texels);

    /// A kernel's malloc and free. The first gives 0 when the heap is full, and the second whether it was from there.
    Bits allocateOnHeap(std::uint64_t size);
    bool releaseFromHeap(Bits address);
    void clearHeap();

    /// Where the host finds what a pointer of either side points to.
    template <class Byte> Byte* onHost(Byte* pointer) const {
        const auto address = std::bit_cast<Bits>(pointer);
        const Region* region = regionAt(address);
        return region ? region->bytes + (address - region->address) : pointer;
    }

    /// What the owners and the heap hold of the device's own memory.
    std::int64_t deviceBytes() const { return ownedBytes_ + static_cast<std::int64_t>(heapBytes_); }

    /// The region whose window holds the address, if any.
    Region* regionAt(Bits address) const {
        const Bits index = (address >> windowBits) - firstWindow;
        return index < allocations_.size() && allocations_[index] ? &allocations_[index]->region : nullptr;
    }

    /// Makes the regions of a program's allocations known to the checks, until the next call.
    void check(const LaunchChecks* checks);

    std::map<Bits, BoundTexture> textures; ///< By handle
    std::int64_t textureChanges = 0;       ///< How often one has been made or destroyed
    std::uint64_t mostHeapBytes = 8 << 20;
    /// If set, the addresses of owned memory stay out of use for a while, so that a later use is known as such.
    bool restsAddresses = false;

private:
    static constexpr Bits firstWindow = 16;
    struct Allocation {
        Region region;
        std::shared_ptr<void> bytes;
    };

    void rest(Bits address, bool isMapped);
    std::vector<std::unique_ptr<Allocation>> allocations_;
    std::size_t firstFree_ = 0; ///< The search for a free window starts here, except for mapped memory.
    std::array<std::deque<std::size_t>, 2> resting_; ///< Windows, the oldest first; the mapped ones are apart.
    std::set<std::size_t> allResting_;
    std::vector<Bits> checked_;
    std::int64_t ownedBytes_ = 0;
    std::set<Bits> heap_;
    std::uint64_t heapBytes_ = 0;
};

/// Returns what puts the regions back as they are now.
std::function<void()> backUp(const std::vector<const Region*>& regions);

} // namespace gg::sim
