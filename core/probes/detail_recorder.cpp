#include "core/probes/detail_recorder.h"

#include "core/base/numbers.h"
#include "core/detail/event_log.h"
#include "core/detail/sites.h"
#include "kernels/detail_layout.h"

#include <algorithm>
#include <map>
#include <utility>

namespace gg {
namespace {

static_assert(probe::blockCount == mostDetailedBlocks && probe::offsetBits == offsetBits);
static_assert(int{probe::SharedArea} == SharedArea && int{probe::LocalArea} == LocalArea &&
              int{probe::ConstantArea} == ConstantArea && int{probe::TextureArea} == TextureArea &&
              int{probe::FirstBufferArea} == FirstBufferArea);

probe::Texture textureIn(const TracedBuffer& buffer) {
    if (!buffer.texture || !hasTracedTexels(*buffer.texture)) return {};
    const TextureLayout& layout = *buffer.texture;
    probe::Texture texture{.handle = buffer.handle,
                           .pitch = static_cast<probe::Word>(layout.pitch > 0 ? layout.pitch : layout.rowBytes()),
                           .axes = static_cast<unsigned>(std::max(layout.dimensions, 1)),
                           .texelBytes = static_cast<unsigned>(layout.texelBytes()),
                           .interpolates = layout.interpolates && layout.dimensions > 0,
                           .isNormalized = layout.hasNormalizedCoordinates,
                           .isLayered = layout.isLayered};
    for (std::size_t axis = 0; axis < layout.edges.size(); ++axis) {
        texture.size[axis] = layout.size[axis];
        texture.edges[axis] =
            static_cast<unsigned>(layout.dimensions > 0 ? layout.edges[axis] : TextureLayout::Edge::Border);
    }
    return texture;
}

/// The probe's state, with its parts laid one after another from `start`.
struct Layout {
    Layout(std::uintptr_t start, std::size_t sites, const Shape& shape, std::span<const TracedBuffer> traced)
        : end(start + sizeof state) {
        const std::int64_t warps = shape.warpsPerBlock();
        constexpr std::size_t mostTotals = 1 << 17;
        rows = sites * (FirstBufferArea + traced.size());
        state.sites = sites;
        state.buffers = traced.size();
        state.stripes = std::bit_floor(std::clamp<std::size_t>(mostTotals / (rows + 1), 1, 32));
        state.mostEventsPerWarp = mostEventsPerWarp(warps);
        state.warps = warps;
        state.buffer = take<probe::Buffer>(traced.size());
        state.eventsOfWarp = take<probe::Word>(mostDetailedBlocks * warps);
        state.touches = take<probe::TouchSlot>(probe::touchSlots);
        masks = maskedWarps(shape.grid.volume(), warps);
        if (masks > 0) state.busyLanes = take<unsigned>(masks);
        state.totals = take<probe::Total>(state.stripes * rows);
        for (const auto& buffer : traced) {
            auto* uses = buffer.uses.empty() ? nullptr : take<unsigned>(buffer.uses.size());
            buffers.push_back({std::bit_cast<probe::Word>(buffer.address), static_cast<probe::Word>(buffer.bytes),
                               static_cast<probe::Word>(std::countr_zero<unsigned>(buffer.elementBytes)), uses,
                               uses ? uses + buffer.uses.size() / 2 : nullptr, textureIn(buffer)});
        }
        endOfZeros = end;

        state.events = take<probe::Event>(mostDetailedBlocks * warps * state.mostEventsPerWarp);
    }

    template <class T> T* take(std::size_t count) {
        end = roundUp<std::uintptr_t>(end, 256);
        return std::bit_cast<T*>(std::exchange(end, end + count * sizeof(T)));
    }

    probe::State state{};
    std::vector<probe::Buffer> buffers;
    std::size_t rows = 0, masks = 0;
    std::uintptr_t end, endOfZeros = 0;
};

std::vector<Total> sumStripes(const std::vector<probe::Total>& stripes, std::size_t rows, std::size_t areas) {
    std::vector<Total> totals;
    for (std::size_t row = 0; row < rows; ++row) {
        Total total{static_cast<int>(row / areas), static_cast<int>(row % areas)};
        for (std::size_t at = row; at < stripes.size(); at += rows) {
            const auto [count, lanes, cost, need] = std::bit_cast<std::array<std::int64_t, 4>>(stripes[at]);
            total.add({0, 0, count, lanes, cost, need});
        }
        if (total.lanes > 0) totals.push_back(total);
    }
    return totals;
}

void addTouches(Detail& detail, const std::vector<probe::TouchSlot>& slots, std::size_t sites) {
    std::map<probe::Word, probe::Word> counts;
    for (const auto& [count, greatest, notLeast] : slots) {
        if (count == 0) continue;
        counts[greatest] = counts[~notLeast] = greatest == ~notLeast ? count : 1;
        detail.omittedTouches += static_cast<std::int64_t>(count);
    }
    for (const auto& [key, count] : counts)
        detail.touches.insert(detail.touches.end(), std::min(count, probe::Word{mostTouches - detail.touches.size()}),
                              {static_cast<std::int64_t>(key / sites / 1024), static_cast<int>(key / sites % 1024),
                               static_cast<int>(key % sites)});
    detail.omittedTouches -= std::ssize(detail.touches);
}

} // namespace

template <class T> std::vector<T> DetailRecorder::read(const T* from, std::size_t count) const {
    std::vector<T> values(count);
    if (count > 0)
        device_.copy(reinterpret_cast<char*>(values.data()), reinterpret_cast<const char*>(from), count * sizeof(T));
    return values;
}

Detail DetailRecorder::record(std::size_t sites, const Shape& shape, const DetailOptions& options,
                              std::span<const TracedBuffer> buffers, const std::function<void(char*)>& launch) {
    const std::int64_t warps = shape.warpsPerBlock();
    if (const auto bytes = Layout(0, sites, shape, buffers).end; memory_.size < bytes) {
        memory_ = {};
        memory_ = device_.allocate(bytes + bytes / 2, "the probes' records");
    }
    char* start = memory_.pointer.get();
    Layout layout(std::bit_cast<std::uintptr_t>(start), sites, shape, buffers);
    probe::State& state = layout.state;
    std::ranges::fill(state.blocks, ~probe::Word{0});
    std::ranges::copy(options.blocks, state.blocks);
    if (const auto& watched = options.watched) {
        const int size = buffers[watched->buffer].elementBytes;
        state.watchedFrom = placeOf(FirstBufferArea + watched->buffer, watched->index * size);
        state.watchedTo = state.watchedFrom + size;
    }
    device_.zero(start, std::bit_cast<char*>(layout.endOfZeros) - start);
    device_.copy(start, reinterpret_cast<const char*>(&state), sizeof state);
    device_.copy(reinterpret_cast<char*>(const_cast<probe::Buffer*>(state.buffer)),
                 reinterpret_cast<const char*>(layout.buffers.data()), buffers.size() * sizeof(probe::Buffer));
    launch(start);

    Detail detail;
    detail.totals =
        sumStripes(read(state.totals, state.stripes * layout.rows), layout.rows, FirstBufferArea + buffers.size());
    detail.busyLanes = read(state.busyLanes, layout.masks);
    for (std::size_t k = 0; k < buffers.size(); ++k)
        if (const auto uses = buffers[k].uses; !uses.empty())
            device_.copy(reinterpret_cast<char*>(uses.data()), reinterpret_cast<char*>(layout.buffers[k].reads),
                         uses.size_bytes());

    // A kernel's wild stores can land here, and a GPU would not notice, so nothing read is taken on trust.
    const auto counts = read(state.eventsOfWarp, mostDetailedBlocks * warps);
    const auto keptOf = [&](probe::Word count) { return std::min<probe::Word>(count, state.mostEventsPerWarp); };
    const auto events = read(state.events, keptOf(std::ranges::max(counts)) * counts.size());
    EventLog log(options.blocks, warps);
    for (int k = 0; k < std::ssize(options.blocks) * warps; ++k) {
        const auto [position, warp] = std::div(k, static_cast<int>(warps));
        for (probe::Word number = 0; number < keptOf(counts[k]); ++number) {
            const probe::Event& event = events[number * counts.size() + k];
            const auto places = std::bit_cast<Lanes<Bits>>(event.places);
            if (event.site < sites)
                log.add(position, warp, {static_cast<int>(event.site), event.active, event.acting},
                        event.acting != 0 ? &places : nullptr);
        }
        log.omit(position, warp, static_cast<std::int64_t>(counts[k] - keptOf(counts[k])));
    }
    log.moveTo(detail);
    if (options.watched && sites > 0) addTouches(detail, read(state.touches, probe::touchSlots), sites);
    return detail;
}

} // namespace gg
