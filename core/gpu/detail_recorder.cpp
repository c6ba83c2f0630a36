#include "core/gpu/detail_recorder.h"

#include "core/base/numbers.h"
#include "core/detail/event_log.h"
#include "kernels/detail_layout.h"

#include <algorithm>
#include <utility>

namespace gg {
namespace {

static_assert(probe::blockCount == mostDetailedBlocks && probe::offsetBits == offsetBits);
static_assert(int{probe::SharedArea} == SharedArea && int{probe::LocalArea} == LocalArea &&
              int{probe::ConstantArea} == ConstantArea && int{probe::TextureArea} == TextureArea &&
              int{probe::FirstBufferArea} == FirstBufferArea);

/// The probe's state, with its parts laid one after another from `start`.
struct Layout {
    Layout(std::uintptr_t start, std::size_t sites, std::int64_t warps, std::span<const TracedBuffer> traced)
        : end(start + sizeof state) {
        constexpr std::size_t mostTotals = 1 << 17;
        rows = sites * (FirstBufferArea + traced.size());
        state.sites = sites;
        state.buffers = traced.size();
        state.stripes = std::bit_floor(std::clamp<std::size_t>(mostTotals / (rows + 1), 1, 32));
        state.mostEventsPerWarp = mostEventsPerWarp(warps);
        state.mostTouches = mostTouches;
        state.buffer = take<probe::Buffer>(traced.size());
        state.counts = take<probe::Counts>(1);
        state.totals = take<probe::Total>(state.stripes * rows);
        for (const auto& buffer : traced) {
            auto* uses = buffer.uses.empty() ? nullptr : take<unsigned>(buffer.uses.size());
            buffers.push_back({std::bit_cast<probe::Word>(buffer.address), static_cast<probe::Word>(buffer.bytes),
                               static_cast<probe::Word>(std::countr_zero<unsigned>(buffer.elementBytes)), uses,
                               uses ? uses + buffer.uses.size() / 2 : nullptr});
        }
        endOfZeros = end;
        state.touches = take<probe::Touch>(mostTouches);
        state.events = take<probe::Event>(mostDetailedBlocks * warps * state.mostEventsPerWarp);
    }

    template <class T> T* take(std::size_t count) {
        end = roundUp<std::uintptr_t>(end, 256);
        return std::bit_cast<T*>(std::exchange(end, end + count * sizeof(T)));
    }

    probe::State state{};
    std::vector<probe::Buffer> buffers;
    std::size_t rows = 0;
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
    if (const auto bytes = Layout(0, sites, warps, buffers).end; memory_.size < bytes) {
        memory_ = {};
        memory_ = device_.allocate(bytes + bytes / 2, "the probes' records");
    }
    char* start = memory_.pointer.get();
    Layout layout(std::bit_cast<std::uintptr_t>(start), sites, warps, buffers);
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
    device_.copy(std::bit_cast<char*>(state.buffer), reinterpret_cast<const char*>(layout.buffers.data()),
                 buffers.size() * sizeof(probe::Buffer));
    launch(start);

    Detail detail;
    detail.totals =
        sumStripes(read(state.totals, state.stripes * layout.rows), layout.rows, FirstBufferArea + buffers.size());
    for (std::size_t k = 0; k < buffers.size(); ++k)
        if (const auto uses = buffers[k].uses; !uses.empty())
            device_.copy(reinterpret_cast<char*>(uses.data()), reinterpret_cast<char*>(layout.buffers[k].reads),
                         uses.size_bytes());

    // A kernel's wild stores can land here, and a GPU would not notice, so nothing read is taken on trust.
    const probe::Counts counts = read(state.counts, 1)[0];
    const auto blocks = static_cast<int>(options.blocks.size());
    EventLog log(options.blocks, warps);
    for (const auto& event :
         read(state.events, std::min<std::size_t>(counts.events, blocks * warps * state.mostEventsPerWarp))) {
        const auto [position, warp] = std::div(static_cast<int>(event.warp % 1024), laneCount);
        const auto places = std::bit_cast<Lanes<Bits>>(event.places);
        if (position < blocks && warp < warps && event.site < sites)
            log.add(position, warp, {static_cast<int>(event.site), event.active, event.acting},
                    event.acting != 0 ? &places : nullptr);
    }
    for (int position = 0; position < blocks; ++position)
        for (int warp = 0; warp < warps; ++warp)
            log.omit(
                position, warp,
                std::max<std::int64_t>(0, counts.eventsOfWarp[position * laneCount + warp] - state.mostEventsPerWarp));
    log.moveTo(detail);

    for (const auto& [block, thread, site] : read(state.touches, std::min<std::size_t>(counts.touches, mostTouches)))
        if (site < sites)
            detail.touches.push_back(
                {static_cast<std::int64_t>(block), static_cast<int>(thread), static_cast<int>(site)});
    std::ranges::sort(detail.touches);
    detail.omittedTouches = static_cast<std::int64_t>(counts.touches - detail.touches.size());
    return detail;
}

} // namespace gg
