#pragma once

#include "core/device/streams.h"
#include "core/sim/memory.h"

namespace gg::sim {

/// The model of managed memory: where each page is, and how long it takes to fetch. docs/whole-programs.md explains it.
class ManagedPages {
public:
    explicit ManagedPages(const DeviceInfo& device) : device_(device) {}

    void add(std::span<const char> memory);
    void remove(const char* start) { buffers_.erase(start); }
    void advise(std::span<const char> memory, PageAdvice advice);

    struct Touch {
        std::span<const char> memory; ///< Any that is not managed is passed over.
        bool isByDevice = true;
        bool writes = false;
        bool isPrefetch = false;
        SourceLine place;
    };
    /// Brings the pages to the side that touches them, one after another, and returns when the last has come.
    std::int64_t fetch(const Touch& touch, std::int64_t startNs);
    /// A copy or a fill leaves pages where they are, and puts new ones on its side.
    void populate(std::span<const char> memory, bool isOnDevice, std::int64_t timeNs);

    /// The whole pages that hold the memory.
    std::span<const char> pagesAround(std::span<const char> memory) const;
    bool isOnBothSides(const char* address) const;
    std::vector<AwayPages> awayFromHost() const;
    std::vector<PageMove> takeMoves() { return std::exchange(moves_, {}); }

private:
    struct Page {
        bool isOnHost = false, isOnDevice = false;
        bool isReadMostly = false, prefersHost = false, isMappedOnDevice = false;
    };
    struct Buffer {
        std::span<const char> memory;
        std::vector<Page> pages;

        std::span<const char> bytesOf(std::int64_t page) const;
    };

    const Buffer* bufferAt(const char* address) const;
    void forEachPage(std::span<const char> memory, const std::function<void(Page&, std::span<const char>)>& visit);
    std::int64_t crossingNs(std::span<const char> page) const;
    /// Returns when the move ends.
    std::int64_t note(std::span<const char> page, PageMove move);

    const DeviceInfo& device_;
    std::map<const char*, Buffer> buffers_;
    std::vector<PageMove> moves_;
};

} // namespace gg::sim
