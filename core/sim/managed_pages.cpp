#include "core/sim/managed_pages.h"

#include "core/base/numbers.h"
#include "core/sim/timing.h"

namespace gg::sim {
namespace {

/// What a fault costs beside the copy: for a run of neighbouring pages, and for each of them.
constexpr std::int64_t faultNs = 20'000, eachPageNs = 8'000;

} // namespace

std::span<const char> ManagedPages::Buffer::bytesOf(std::int64_t page) const {
    return memory.subspan(page * managedPageBytes,
                          std::min(managedPageBytes, std::ssize(memory) - page * managedPageBytes));
}

void ManagedPages::add(std::span<const char> memory) {
    buffers_[memory.data()] = {memory, std::vector<Page>(ceilDiv(std::ssize(memory), managedPageBytes))};
}

const ManagedPages::Buffer* ManagedPages::bufferAt(const char* address) const {
    const auto next = buffers_.upper_bound(address);
    const Buffer* buffer = next == buffers_.begin() ? nullptr : &std::prev(next)->second;
    return buffer && address - buffer->memory.data() < std::ssize(buffer->memory) ? buffer : nullptr;
}

std::span<const char> ManagedPages::pagesAround(std::span<const char> memory) const {
    const Buffer* buffer = bufferAt(memory.data());
    if (!buffer || memory.empty()) return {};
    const std::int64_t offset = memory.data() - buffer->memory.data();
    const std::int64_t begin = offset / managedPageBytes * managedPageBytes;
    return buffer->memory.subspan(
        begin, std::min(roundUp(offset + std::ssize(memory), managedPageBytes), std::ssize(buffer->memory)) - begin);
}

void ManagedPages::forEachPage(std::span<const char> memory,
                               const std::function<void(Page&, std::span<const char>)>& visit) {
    const auto whole = pagesAround(memory);
    if (whole.empty()) return;
    Buffer& buffer = buffers_.at(bufferAt(whole.data())->memory.data());
    const std::int64_t first = (whole.data() - buffer.memory.data()) / managedPageBytes;
    for (auto page = first; page < first + ceilDiv(std::ssize(whole), managedPageBytes); ++page)
        visit(buffer.pages[page], buffer.bytesOf(page));
}

void ManagedPages::advise(std::span<const char> memory, PageAdvice advice) {
    forEachPage(memory, [&](Page& page, std::span<const char>) {
        if (advice == PageAdvice::ReadMostly || advice == PageAdvice::NotReadMostly)
            page.isReadMostly = advice == PageAdvice::ReadMostly;
        else if (advice == PageAdvice::MapOnDevice || advice == PageAdvice::UnmapOnDevice)
            page.isMappedOnDevice = advice == PageAdvice::MapOnDevice;
        else
            page.prefersHost = advice == PageAdvice::PreferHost;
    });
}

std::int64_t ManagedPages::crossingNs(std::span<const char> page) const {
    return copyNs(device_, page.size()) - copyNs(device_, 0);
}

std::int64_t ManagedPages::note(std::span<const char> page, PageMove move) {
    move.offset = std::bit_cast<std::int64_t>(page.data());
    move.bytes = std::ssize(page);
    PageMove* last = moves_.empty() ? nullptr : &moves_.back();
    const bool goesOn = last && last->offset + last->bytes == move.offset && last->endNs() == move.startNs &&
                        std::tie(last->direction, last->reason, last->leavesCopy) ==
                            std::tie(move.direction, move.reason, move.leavesCopy);
    if (move.reason != PageMove::Reason::FirstTouch) move.durationNs = crossingNs(page);
    if (move.reason == PageMove::Reason::Demand)
        move.durationNs += eachPageNs * move.bytes / managedPageBytes + (goesOn ? 0 : faultNs);
    if (!goesOn) return moves_.emplace_back(std::move(move)).endNs();
    last->bytes += move.bytes;
    last->durationNs += move.durationNs;
    return last->endNs();
}

std::int64_t ManagedPages::fetch(const Touch& touch, std::int64_t startNs) {
    using enum PageMove::Reason;
    forEachPage(touch.memory, [&](Page& page, std::span<const char> bytes) {
        // The GPU uses a page that is to stay on the host, or that it has mapped, from afar.
        if (touch.isByDevice && (page.prefersHost || page.isMappedOnDevice) && page.isOnHost && !page.isOnDevice &&
            !touch.isPrefetch) {
            startNs += crossingNs(bytes);
            return;
        }
        bool& isHere = touch.isByDevice ? page.isOnDevice : page.isOnHost;
        bool& isThere = touch.isByDevice ? page.isOnHost : page.isOnDevice;
        const bool leavesCopy = isThere && page.isReadMostly && !touch.writes;
        if (isHere && isThere == leavesCopy) return;
        const bool crosses = isThere && !isHere;
        startNs = note(bytes, {.direction = touch.isByDevice ? Direction::HostToDevice : Direction::DeviceToHost,
                               .reason = !crosses           ? FirstTouch
                                         : touch.isPrefetch ? Prefetch
                                                            : Demand,
                               .leavesCopy = leavesCopy,
                               .startNs = startNs,
                               .place = touch.place});
        isHere = true;
        isThere = leavesCopy;
    });
    return startNs;
}

void ManagedPages::populate(std::span<const char> memory, bool isOnDevice, std::int64_t timeNs) {
    forEachPage(memory, [&](const Page& page, std::span<const char> bytes) {
        if (!page.isOnHost && !page.isOnDevice) fetch({bytes, isOnDevice}, timeNs);
    });
}

bool ManagedPages::isOnBothSides(const char* address) const {
    const Buffer* buffer = bufferAt(address);
    const Page page = buffer ? buffer->pages[(address - buffer->memory.data()) / managedPageBytes] : Page();
    return page.isOnHost && page.isOnDevice;
}

std::vector<AwayPages> ManagedPages::awayFromHost() const {
    std::vector<AwayPages> runs;
    for (const auto& [start, buffer] : buffers_) {
        for (std::int64_t number = 0; number < std::ssize(buffer.pages); ++number) {
            const Page& page = buffer.pages[number];
            if (page.isOnHost && !page.isOnDevice) continue;
            const auto bytes = buffer.bytesOf(number);
            AwayPages* last = runs.empty() ? nullptr : &runs.back();
            if (last && last->isReadable == page.isOnHost && std::to_address(last->memory.end()) == bytes.data())
                last->memory = {last->memory.data(), last->memory.size() + bytes.size()};
            else
                runs.push_back({bytes, page.isOnHost});
        }
    }
    return runs;
}

} // namespace gg::sim
