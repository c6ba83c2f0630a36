#pragma once

#include "core/base/lanes.h"
#include "core/detail/detail.h"
#include "core/launch/texture.h"

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace gg::sim {

/// A buffer or a variable. Every access is checked against one.
struct Region {
    std::string name;
    Bits address = 0;
    std::uint64_t size = 0;
    char* bytes = nullptr;
    std::uint32_t* claims = nullptr; ///< In global memory: for each sector, how the launch has used it; 0 if not at all
    int area = OtherGlobalArea;
    bool isReadOnly = false;
};

struct BoundTexture {
    TextureLayout layout;
    Bits address = 0;
};

/// Each region lies in the middle of a window of its own, so an address names its region even when it is out of
/// bounds, and does not depend on the host's allocator.
constexpr int windowBits = 36, sharedWindowBits = 24;
constexpr Bits sharedBase = Bits{1} << windowBits, localBase = Bits{2} << windowBits; ///< As generic addresses

/// The distinct sectors that a launch used.
struct Footprint {
    std::int64_t sectors = 0;
    std::int64_t readAndWritten = 0; ///< Of those
};

/// Global and constant memory.
class GlobalMemory {
public:
    /// Zeroed. Throws Refusal.
    Region& allocate(std::uint64_t size);
    void release(Bits address) { allocations_.at((address >> windowBits) - firstWindow).reset(); }

    /// The region whose window holds the address, if any.
    Region* regionAt(Bits address) const {
        const Bits index = (address >> windowBits) - firstWindow;
        return index < allocations_.size() && allocations_[index] ? &allocations_[index]->region : nullptr;
    }

    /// The sectors used since the last call, as if `scale` times as many blocks had run.
    Footprint takeFootprint(std::int64_t scale = 1);

    std::map<Bits, BoundTexture> textures; ///< By handle

private:
    static constexpr Bits firstWindow = 16;
    struct Allocation {
        Region region;
        std::shared_ptr<void> bytes;
        std::vector<std::uint32_t> claims;
    };
    std::vector<std::unique_ptr<Allocation>> allocations_;
};

} // namespace gg::sim
