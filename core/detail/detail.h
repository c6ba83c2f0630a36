#pragma once

#include "core/base/fields.h"
#include "core/base/lanes.h"
#include "core/launch/element.h"
#include "core/launch/shape.h"

#include <optional>
#include <string>
#include <vector>

namespace gg {

/// What `--detail full` records. Both devices give the same, and all of it is counted on the PTX.

/// The parts of memory that traffic is told apart by. A launch's buffers follow the last, in their arguments' order.
enum Area : int { SharedArea, LocalArea, ConstantArea, TextureArea, OtherGlobalArea, FirstBufferArea };

/// A place is an area and a byte offset in it, which means the same on every device.
constexpr int offsetBits = 40;
constexpr Bits placeOf(int area, Bits offset) { return Bits(area) << offsetBits | lowBits(offset, offsetBits); }
constexpr int areaOf(Bits place) { return static_cast<int>(place >> offsetBits); }
constexpr std::int64_t offsetOf(Bits place) { return static_cast<std::int64_t>(lowBits(place, offsetBits)); }

/// A point in the kernel's code where something is counted.
struct Site {
    enum class Kind {
        Step, ///< The start of a stretch of one source line that has no branch in it
        Branch,
        Barrier,
        Texture,
        Untraced, ///< It touches memory at addresses that its operands do not show.
        Load,
        Store,
        Atomic
    };
    /// What gives an access its addresses.
    enum class Via {
        Lanes,
        Fragment, ///< The instruction deals a matrix out to the lanes.
        Texture   ///< They are those of the texels that the fetch before this site reads.
    };
    Kind kind = Kind::Step;
    int line = 0;        ///< In the user's file; 0 if not known
    int instruction = 0; ///< In the listing
    int bytes = 0;       ///< For each lane
    /// For a step, these count what each lane does.
    int instructions = 0, flops = 0, registerBytes = 0;
    bool exits = false; ///< Whether the lanes that take the branch, or reach the step, have nothing left to do
    /// If ptxas may merge this shared access with its neighbours, these give the merged width and this access's place
    /// in it.
    int wideBytes = 0, wideOffset = 0;
    Via via = Via::Lanes;
    int tensorFlops = 0, tensorBits = 0; ///< For a step: each lane's share, and the width of the factors' elements
    GG_FIELDS(kind, line, instruction, bytes, instructions, flops, registerBytes, exits, wideBytes, wideOffset, via,
              tensorFlops, tensorBits)

    bool isAccess() const { return kind >= Kind::Load; }
    /// The models of L1 and of its pipe leave textures out.
    bool isModelledAccess() const { return isAccess() && via != Via::Texture; }
    bool operator==(const Site&) const = default;
};

struct ListedInstruction {
    int line = 0;
    std::string text;
    GG_FIELDS(line, text)
    bool operator==(const ListedInstruction&) const = default;
};

/// What all warps of the launch did at one site, in one area.
struct Total {
    int site = 0, area = 0;
    std::int64_t count = 0; ///< Requests, or the times that a warp came by
    std::int64_t lanes = 0;
    /// This counts sectors in global memory, wavefronts in shared memory, and distinct addresses in constant memory.
    /// For a branch, it counts the times that the branch diverged.
    std::int64_t cost = 0;
    /// This counts the distinct bytes of each request. In shared memory, it counts the fewest wavefronts that would do.
    std::int64_t need = 0;
    GG_TABLE(site, area, count, lanes, cost, need)

    void add(const Total& other) {
        count += other.count;
        lanes += other.lanes;
        cost += other.cost;
        need += other.need;
    }
    bool operator==(const Total&) const = default;
};

/// One warp passing one site.
struct Event {
    int site = 0;
    Mask active = 0;
    Mask acting = 0; ///< The lanes whose guard held, so that they took the branch or touched memory
    int pattern = 0; ///< For an access, this picks the pattern in which the lanes' places lie around `first`.
    Bits first = 0;
    GG_TABLE(site, active, acting, pattern, first)
    bool operator==(const Event&) const = default;
};

struct WarpDetail {
    std::vector<Event> events; ///< In the order in which they happened
    std::int64_t omitted = 0;  ///< Later events, which only the totals hold
    GG_FIELDS(events, omitted)
    bool operator==(const WarpDetail&) const = default;
};

struct BlockDetail {
    std::int64_t block = 0;
    std::vector<WarpDetail> warps;
    GG_FIELDS(block, warps)
    bool operator==(const BlockDetail&) const = default;
};

/// One element of a buffer after the launch.
struct Cell {
    std::int64_t index = 0;
    Bits bits = 0;
    std::uint32_t reads = 0, writes = 0; ///< By all threads; an atomic is both
    bool isWrong = false;                ///< Whether it differs from the expected output
    bool standsForWrong = false;         ///< Whether any of the elements that it stands for in the overview is wrong
    GG_TABLE(index, bits, reads, writes, isWrong, standsForWrong)
    bool operator==(const Cell&) const = default;
};

/// A bounded copy of a buffer: every `pitch`-th row and column, and what the detailed blocks touched.
struct BufferMap {
    std::string name;
    Element element = Element::F32;
    std::int64_t count = 0;
    std::int64_t width = 1;
    bool isMatrix = false; ///< If not, it is wrapped into rows only to be drawn
    std::int64_t pitch = 1;
    bool countsUses = false;
    std::vector<Cell> cells;  ///< By index
    bool isCudaArray = false; ///< If so, a GPU keeps its elements in an order of its own, so they have no addresses.
    GG_FIELDS(name, element, count, width, isMatrix, pitch, countsUses, cells, isCudaArray)

    std::int64_t height() const { return (count + width - 1) / width; }
    const Cell* find(std::int64_t index) const;
    double valueOf(const Cell& cell) const;
    bool operator==(const BufferMap&) const = default;
};

struct ElementId {
    int buffer = 0;
    std::int64_t index = 0;
    GG_FIELDS(buffer, index)
    bool operator==(const ElementId&) const = default;
};

/// A thread that read or wrote the watched element.
struct Touch {
    std::int64_t block = 0;
    int thread = 0, site = 0;
    GG_TABLE(block, thread, site)
    auto operator<=>(const Touch&) const = default;
};

struct DetailOptions {
    /// The blocks whose lanes are recorded. The runner takes one from here, and adds three of its own.
    std::vector<std::int64_t> blocks;
    std::optional<ElementId> watched;
    GG_FIELDS(blocks, watched)
};

constexpr std::size_t mostDetailedBlocks = 4, mostTouches = 4096;
constexpr std::int64_t mostCountedElements = 1 << 22; ///< A larger buffer's elements get no counts of their own.
/// How many warps of a launch get a mask in `Detail::busyLanes`: all of them, or none if there are too many.
constexpr std::int64_t maskedWarps(std::int64_t blocks, std::int64_t warpsPerBlock) {
    return blocks <= 16384 / warpsPerBlock ? blocks * warpsPerBlock : 0;
}
constexpr std::int64_t mostEventsPerWarp(std::int64_t warps) { return 32768 / (warps < 4 ? 4 : warps); }

struct Detail {
    std::vector<Site> sites;
    std::vector<ListedInstruction> listing;
    std::vector<Total> totals; ///< They are sorted by site and then by area, and totals of zero are left out.
    std::vector<BlockDetail> blocks;
    std::vector<Lanes<std::int64_t>> patterns;
    std::vector<BufferMap> buffers;
    std::optional<ElementId> watched;
    std::vector<Touch> touches;
    std::int64_t omittedTouches = 0;
    std::vector<Mask> busyLanes; ///< For each warp of each block, the lanes that touched memory
    GG_FIELDS(sites, listing, totals, blocks, patterns, buffers, watched, touches, omittedTouches, busyLanes)

    const BlockDetail* find(std::int64_t block) const;
    /// Gives each lane's place. The place of a lane that is not acting means nothing.
    Lanes<Bits> placesOf(const Event& event) const;
    /// Whether the places in an area say where its elements lie in memory, and not only which they are.
    bool hasAddresses(int area) const;
    /// An area's name for people, such as "a" or "shared memory".
    std::string nameOf(int area) const;
    /// Calls `visit` with the lane and the ElementId of each element of a buffer that the event touched.
    void forEachElement(const Event& event, const auto& visit) const {
        const Site& site = sites[event.site];
        if (!site.isAccess() || areaOf(event.first) < OtherGlobalArea) return;
        const auto places = placesOf(event);
        forEachLane(event.acting, [&](int lane) {
            const int buffer = areaOf(places[lane]) - FirstBufferArea;
            if (buffer < 0 || buffer >= std::ssize(buffers)) return;
            const std::int64_t size = sizeOf(buffers[buffer].element);
            const std::int64_t offset = offsetOf(places[lane]);
            for (auto index = offset / size; index * size < offset + site.bytes; ++index)
                visit(lane, ElementId{buffer, index});
        });
    }
    bool operator==(const Detail&) const = default;
};

/// The block that is shown until the user picks one, and that a trace always has the lanes of.
std::int64_t firstShownBlock(const Dim3& grid);

} // namespace gg
