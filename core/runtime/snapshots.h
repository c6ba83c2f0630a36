#pragma once

#include "core/launch/snapshot.h"
#include "core/protocol/capture_log.h"
#include "core/runtime/modules.h"
#include "core/runtime/textures.h"

#include <set>

namespace gg::runtime {

/// Keeps the arguments and the memory of some launches, so that they can be run again.
class Snapshots {
public:
    Snapshots(Streams& streams, const Allocations& allocations, const Textures& textures, bool isSimulated)
        : streams_(streams), allocations_(allocations), textures_(textures), isSimulated_(isSimulated) {}

    /// Before a launch. Takes the program's first launches and the first of each kernel and shape, while there is room.
    void consider(int stream, std::int64_t number, const Function& function, const KernelCall& call);
    bool holdsMemory() const { return !pending_.empty(); }
    /// The device must be idle.
    std::vector<capture::SnapshotTaken> collect();

private:
    struct Part {
        BoundArgument argument;
        std::span<const char> memory;       ///< Empty for a plain parameter
        std::function<std::string()> bytes; ///< Not set if they are in the log already
    };

    std::vector<Part> partsOf(const Function& function, const KernelCall& call) const;
    /// Returns false if the launch uses a texture or a surface that cannot be kept.
    bool addTextures(std::vector<Part>& parts, const Function& function) const;

    Streams& streams_;
    const Allocations& allocations_;
    const Textures& textures_;
    bool isSimulated_;
    std::map<std::int64_t, std::vector<Part>> pending_;
    std::set<std::string> seen_;
    KeptMemory kept_;
};

} // namespace gg::runtime
