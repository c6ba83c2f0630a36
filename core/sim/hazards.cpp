#include "core/sim/hazards.h"

#include "core/base/i18n.h"
#include "core/sim/access.h"

namespace gg::sim {

/// One lane's part in a request.
struct Hazards::Visit {
    const Block& block;
    const Access& access;
    const Region& region;
    bool isShared = false;
    Shadow::Stamp stamp;
    std::int64_t offset = 0; ///< In the region
    std::uint32_t value = 0;

    std::string element() const { return fmt::format("{}[{}]", region.name, offset / access.elementBytes); }
};

void Shadow::refine(int bytes) {
    const int finer = std::countr_zero<unsigned>(bytes);
    if (finer >= shift) return;
    std::vector<Piece> split(std::min<std::size_t>(pieces.size() << (shift - finer), mostCheckedPieces));
    for (std::size_t k = 0; k < split.size(); ++k) split[k] = pieces[k >> (shift - finer)];
    pieces = std::move(split);
    shift = finer;
}

void Hazards::start(Block& block) {
    const auto threads = static_cast<std::size_t>(program_.shape.block.volume());
    block.order = {now_,
                   now_,
                   0,
                   std::vector<std::uint32_t>(threads),
                   std::move(block.order.shared),
                   std::vector<std::uint32_t>(threads)};
}

void Hazards::check(const Warp& warp, const Access& access, const Pattern& pattern, Bits first) {
    BlockOrder& order = warp.block.order;
    const bool isShared = first < localBase;
    const Region* region = isShared ? program_.sharedAt(lowBits(first, 32)) : warp.block.memory.regionAt(first);
    if (!region || access.isUniform) return;
    if (const auto skip = order.skips.find(warp.pc); skip != order.skips.end())
        reportBarrier(warp.block, skip->second.barrier, skip->second.leaver.thread,
                      i18n("goes on to line {} without it", lineAt(warp.pc)));
    forEachLane(warp.active, [&](int lane) { order.latestAccess[warp.index * laneCount + lane] = warp.pc; });
    ++now_;
    if (access.sharing == Sharing::Signal || (access.sharing != Sharing::None && program_.isRead(access.result)))
        order.acquiredAt = now_;
    if (region->isReadOnly) return;

    Shadow& shadow = isShared ? order.shared : global_[region];
    shadow.refine(access.bytes);
    Visit visit{warp.block,
                access,
                *region,
                isShared,
                {now_, static_cast<std::uint32_t>(warp.block.linear), warp.pc, 0, access.sharing}};
    const auto firstOffset = static_cast<std::int64_t>((isShared ? lowBits(first, 32) : first) - region->address);
    const std::int64_t origin = isShared ? sharedOffset(region->address) : 0;
    const std::int64_t end =
        std::min(mostCheckedPieces, (origin + firstOffset + pattern.highest + access.bytes) >> shadow.shift);
    if (std::ssize(shadow.pieces) < end) shadow.pieces.resize(end);
    forEachLane(pattern.lanes, [&](int lane) {
        visit.stamp.thread = static_cast<std::uint16_t>(warp.index * laneCount + lane);
        visit.offset = firstOffset + static_cast<std::int64_t>(pattern.distances[lane]);
        Bits hash = 0;
        for (const Slot slot : access.stored)
            hash = (hash + lowBits(warp.get(slot, lane), 8 * access.bytes)) * 0x9e3779b97f4a7c15;
        visit.value = hash >> 32;
        const std::int64_t last = std::min(end, (origin + visit.offset + access.bytes) >> shadow.shift);
        for (auto piece = (origin + visit.offset) >> shadow.shift; piece < last; ++piece)
            checkPiece(visit, shadow.pieces[piece]);
    });
}

bool Hazards::isOrdered(const Visit& visit, const Shadow::Stamp& earlier) const {
    const BlockOrder& order = visit.block.order;
    const Shadow::Stamp& now = visit.stamp;
    if (earlier.block == now.block ? earlier.time <= order.barrierAt || earlier.thread == now.thread : visit.isShared)
        return true;
    if (earlier.time == 0 || earlier.time < order.acquiredAt) return true;
    if (earlier.sharing != Sharing::None && now.sharing != Sharing::None) return true;
    return earlier.block == now.block && earlier.thread / laneCount == now.thread / laneCount &&
           earlier.time <= std::min(order.metAt[earlier.thread], order.metAt[now.thread]);
}

void Hazards::checkPiece(const Visit& visit, Shadow::Piece& piece) {
    const Shadow::Stamp& now = visit.stamp;
    const BlockOrder& order = visit.block.order;
    const bool reads = visit.access.use == Use::Load;
    if (visit.isShared && piece.write.time <= order.startedAt && (reads || now.sharing == Sharing::Sum) &&
        isNew(FindingKind::UninitializedShared, lineAt(now.pc), 0))
        findings_.push_back({FindingKind::UninitializedShared, lineAt(now.pc),
                             i18n("On line {}, {} reads {}, which no thread of its block has written. Shared "
                                  "memory starts with whatever was left in it.",
                                  lineAt(now.pc), threadText(now.thread), visit.element()),
                             now.block, now.thread});
    // Looking at a value before an atomicCAS or an atomicMax is a common and correct shortcut.
    if (reads) {
        if (!isOrdered(visit, piece.write) && piece.write.sharing != Sharing::Attempt)
            reportRace(visit, piece.write, true);
        auto& [latest, other] = piece.reads;
        if (latest.block != now.block || latest.thread / laneCount != now.thread / laneCount ||
            (latest.thread != now.thread && isOrdered(visit, other)))
            other = latest;
        latest = now;
        return;
    }
    const bool repeats =
        visit.access.use == Use::Store && piece.write.sharing == now.sharing && piece.value == visit.value;
    for (const auto& read : piece.reads)
        if (now.sharing != Sharing::Attempt && !isOrdered(visit, read)) reportRace(visit, read, false);
    if (!repeats && !isOrdered(visit, piece.write)) reportRace(visit, piece.write, true);
    piece.write = now;
    piece.value = visit.value;
}

void Hazards::reportRace(const Visit& visit, const Shadow::Stamp& earlier, bool earlierWrote) {
    const Shadow::Stamp& now = visit.stamp;
    const bool reads = visit.access.use == Use::Load;
    const int line = lineAt(now.pc);
    const int otherLine = lineAt(earlier.pc);
    FindingKind kind = visit.isShared ? FindingKind::SharedRace : FindingKind::GlobalRace;
    if (!isNew(kind, std::min(line, otherLine), std::max(line, otherLine))) return;
    if (visit.isShared && (reads || !earlierWrote || earlier.sharing == Sharing::Sum))
        racyReadLines_.insert(reads ? line : otherLine);
    const Dim3& grid = program_.shape.grid;
    const auto who = [&](const Shadow::Stamp& stamp) {
        return threadText(stamp.thread) +
               (visit.isShared ? "" : i18n(" of block {}", indexText(grid.indexAt(stamp.block), grid)));
    };
    const char* cause = translated("Nothing orders them, so either may come first.");
    if (visit.isShared)
        cause = translated("No __syncthreads() stands between them, so either may come first.");
    else if (line == otherLine)
        cause = translated("Nothing orders them, so updates can be lost; an atomic would keep them.");
    findings_.push_back(
        {kind, std::max(line, otherLine),
         i18n("On line {}, {} {} {}, which {} {} on line {}. {}", line, who(now),
              reads ? translated("reads") : translated("writes"), visit.element(), who(earlier),
              earlierWrote ? translated("writes") : translated("reads"), otherLine, cause),
         now.block, line >= otherLine || earlier.block != now.block ? now.thread : earlier.thread,
         Race{{earlier.block, earlier.thread, otherLine}, {now.block, now.thread, line}, visit.offset}});
}

void Hazards::meet(const Warp& warp, Mask lanes) {
    forEachLane(lanes, [&](int lane) { warp.block.order.metAt[warp.index * laneCount + lane] = now_; });
}

void Hazards::arrive(const Warp& warp, Mask lanes) {
    BlockOrder& order = warp.block.order;
    const int thread = warp.index * laneCount + firstLane(lanes);
    if (order.waiting.pc == 0) order.waiting = {warp.pc, thread};
    if (order.waiting.pc != warp.pc)
        reportBarrier(warp.block, order.waiting, thread, i18n("waits at another, on line {}", lineAt(warp.pc)));
    forEachLane(lanes, [&](int lane) { order.latestAccess[warp.index * laneCount + lane] = 0; });
}

/// A thread that returns before a barrier is no hazard. One that goes round it, to code that the others run after it,
/// is.
void Hazards::open(Block& block) {
    BlockOrder& order = block.order;
    order.barrierAt = now_;
    const auto barrier = std::exchange(order.waiting, {});
    for (const auto& leaver : std::exchange(order.leavers, {}))
        if (barrier.pc != 0 && leaver.pc > barrier.pc)
            order.skips.try_emplace(leaver.pc, BlockOrder::Skip{leaver, barrier});
}

void Hazards::exit(const Warp& warp, Mask lanes) {
    BlockOrder& order = warp.block.order;
    forEachLane(lanes, [&](int lane) {
        const int thread = warp.index * laneCount + lane;
        if (order.latestAccess[thread] != 0) order.leavers.push_back({order.latestAccess[thread], thread});
    });
}

void Hazards::reportBarrier(const Block& block, BlockOrder::Place barrier, int thread, const std::string& deed) {
    const int line = lineAt(barrier.pc);
    if (isNew(FindingKind::DivergentBarrier, line, 0))
        findings_.push_back({FindingKind::DivergentBarrier, line,
                             i18n("On line {}, {} waits at __syncthreads(), while {} {}. All threads of a block "
                                  "must reach the same barrier.",
                                  line, threadText(barrier.thread), threadText(thread), deed),
                             block.linear, barrier.thread});
}

bool Hazards::isNew(FindingKind kind, int line, int otherLine) {
    return reported_.emplace(kind, line, otherLine).second;
}

std::string Hazards::threadText(int thread) const {
    return i18n("thread {}", indexText(program_.shape.block.indexAt(thread), program_.shape.block));
}

std::vector<Finding> Hazards::findings() const {
    auto all = findings_;
    // A read that only came too early is a race, and nothing more.
    std::erase_if(all, [&](const Finding& finding) {
        return finding.kind == FindingKind::UninitializedShared && racyReadLines_.contains(finding.line);
    });
    std::ranges::stable_sort(all, {}, &Finding::line);
    return all;
}

} // namespace gg::sim
