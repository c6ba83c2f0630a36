#include "core/trace/detail_section.h"

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/trace/section_json.h"

namespace gg {
namespace {

void require(bool holds, std::string_view part) {
    if (!holds) throw Refusal("it is damaged: its {} do not fit its launch", part);
}

bool isBelow(std::int64_t index, std::int64_t count) { return index >= 0 && index < count; }

void checkSites(const Detail& detail) {
    for (const Site& site : detail.sites)
        require(isBelow(site.instruction, std::ssize(detail.listing)) && site.line >= 0 &&
                    site.kind <= Site::Kind::Atomic &&
                    (!site.isAccess() || (std::has_single_bit<unsigned>(site.bytes) && site.bytes <= 32)) &&
                    isBelow(site.wideBytes, 17) && isBelow(site.instructions, 1 << 24),
                "sites");
    for (const Total& total : detail.totals)
        require(isBelow(total.site, std::ssize(detail.sites)) &&
                    isBelow(total.area, FirstBufferArea + std::ssize(detail.buffers)),
                "totals");
}

void checkBlocks(const Detail& detail, const Shape& shape) {
    for (const auto& [block, warps] : detail.blocks) {
        require(isBelow(block, shape.grid.volume()) && std::ssize(warps) == shape.warpsPerBlock(), "detailed blocks");
        for (const auto& warp : warps)
            for (const Event& event : warp.events)
                require(isBelow(event.site, std::ssize(detail.sites)) &&
                            isBelow(event.pattern, std::ssize(detail.patterns)) &&
                            areaOf(event.first) < FirstBufferArea + std::ssize(detail.buffers) &&
                            (event.acting != 0 || !detail.sites[event.site].isAccess()),
                        "events");
    }
    for (const Touch& touch : detail.touches)
        require(isBelow(touch.block, shape.grid.volume()) && isBelow(touch.thread, shape.block.volume()) &&
                    isBelow(touch.site, std::ssize(detail.sites)),
                "touches");
}

void checkBuffers(const Detail& detail) {
    constexpr std::int64_t most = std::int64_t{1} << offsetBits;
    for (const BufferMap& map : detail.buffers)
        require(map.element <= Element::F64 && isBelow(map.count, most) && isBelow(map.width - 1, most) &&
                    isBelow(map.pitch - 1, most) && map.width / map.pitch < 1 << 16 &&
                    map.height() / map.pitch < 1 << 16 && map.count / map.pitch / map.pitch < 1 << 20 &&
                    std::ranges::is_sorted(map.cells, {}, &Cell::index) &&
                    (map.cells.empty() || (map.cells.front().index >= 0 && map.cells.back().index < map.count)),
                "buffers");
}

} // namespace

std::string encodeDetail(const Detail& detail) {
    std::string bytes;
    Json::to_msgpack(detail, bytes);
    return bytes;
}

void decodeDetail(std::string_view bytes, Launch& launch) {
    const Detail& detail = launch.detail.emplace(parseSection(bytes, Json::input_format_t::msgpack).get<Detail>());
    checkSites(detail);
    checkBlocks(detail, launch.shape);
    checkBuffers(detail);
}

} // namespace gg
