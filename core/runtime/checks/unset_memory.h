#pragma once

#include "core/runtime/checks/findings.h"

namespace gg::runtime {

/// Knows which bytes of device memory nothing has set, and why, as far as that can be told.
class UnsetMemory {
public:
    UnsetMemory(const CallSites& sites, HostFindings& findings) : sites_(sites), findings_(findings) {}

    void add(const Allocation& allocation) { states_[&allocation] = {ByteRanges({0, std::ssize(allocation.bytes)})}; }
    void forget(const Allocation& allocation) { states_.erase(&allocation); }
    /// What a failed call would have set is not known, and that call is the mistake to tell of.
    void forgetAll() { states_.clear(); }
    /// Null if all of it is set.
    const ByteRanges* of(const Allocation& allocation) const;

    struct Setter {
        Work work;
        std::int64_t threads = 0; ///< These two are of a launch.
        int elementBytes = 0;
        std::int64_t bytes = 0; ///< How many it has set
        bool isOfUnset = false; ///< Whether it is a copy of unset memory
    };
    void set(const Allocation& allocation, const ByteRanges& bytes, Setter setter);
    /// After a copy on the device, whose source was not set at these bytes of the target.
    void unset(const Allocation& allocation, const ByteRanges& bytes, const Work& copy);

    /// Its line is the kernel's. `thread` names the thread that used the value.
    Finding findingOf(const UnsetUse& use, const Allocation& allocation, const Work& launch,
                      const std::string& thread) const;
    void checkCopyBack(const Allocation& allocation, const ByteRanges& bytes, const Work& copy);
    void checkLibraryInput(const Allocation& allocation, const ByteRanges& bytes, const Work& call);

private:
    struct State {
        ByteRanges unset;
        std::optional<Setter> latest;
    };

    /// Adds the reason and the fix. `elementBytes` is 0 if it is not known.
    void explain(Finding& finding, const Allocation& allocation, int elementBytes,
                 const std::string& fixIfUntouched) const;

    const CallSites& sites_;
    HostFindings& findings_;
    std::map<const Allocation*, State> states_;
};

} // namespace gg::runtime
