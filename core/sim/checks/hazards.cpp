#include "core/sim/checks/hazards.h"

#include "core/base/i18n.h"
#include "core/base/text.h"
#include "core/sim/access.h"

#include <algorithm>

namespace gg::sim {
namespace {

/// A loop that stores nothing may be a wait. A kernel with a fence may order its threads in any way of its own.
std::vector<bool> opsThatMayWait(const Program& program) {
    const auto& effects = program.effects;
    std::vector<bool> mayWait(effects.size(), std::ranges::count(effects, Effect::Kind::Fence, &Effect::kind) > 0);
    for (std::size_t end = 0; end < effects.size(); ++end) {
        if (effects[end].kind != Effect::Kind::Branch || effects[end].target > end) continue;
        const auto loop = std::span(effects).subspan(effects[end].target, end - effects[end].target);
        if (std::ranges::count(loop, Effect::Kind::Store, &Effect::kind) == 0)
            std::fill_n(mayWait.begin() + effects[end].target, loop.size(), true);
    }
    return mayWait;
}

std::vector<bool> loadsBeforeAtomics(const Program& program) {
    std::vector<bool> looksAhead(program.effects.size());
    std::set<std::pair<std::uint32_t, Bits>> updatedLater;
    for (std::size_t op = looksAhead.size(); op-- > 0;) {
        const Effect& effect = program.effects[op];
        if (effect.kind == Effect::Kind::Atomic) updatedLater.insert(effect.address.root);
        looksAhead[op] = effect.kind == Effect::Kind::Load && updatedLater.contains(effect.address.root);
    }
    return looksAhead;
}

std::vector<int> barriersBeforeOps(const Program& program) {
    std::vector<int> counts{0};
    for (const Effect& effect : program.effects)
        counts.push_back(counts.back() + int{effect.kind == Effect::Kind::Barrier});
    return counts;
}

} // namespace

/// One lane's part in a request.
struct Hazards::Visit {
    BlockOrder& order;
    const Access& access;
    const Region& region;
    BlockOrder& owner; ///< Of shared memory, which may be another block's
    bool isShared = false;
    bool isBroadcast = false; ///< Whether all lanes of the request have one address
    Stamp stamp;
    std::int64_t offset = 0; ///< In the region
    std::uint32_t value = 0;
    std::uint32_t storedBeforeAt = 0; ///< For a store: the time of the warp's store before

    const std::string& name(const Program& program) const {
        return isShared ? program.sharedNames[program.sharedAt(region.address) - program.shared.data()] : region.name;
    }
    std::string element(const Program& program) const {
        const bool isSingle = isShared && std::cmp_less_equal(region.size, access.elementBytes);
        return isSingle ? name(program) : fmt::format("{}[{}]", name(program), offset / access.elementBytes);
    }
    std::string elementOfOwner(const Program& program) const {
        const Dim3& grid = program.shape.grid;
        return i18n("{} of block {}", element(program), indexText(grid.indexAt(owner.block), grid));
    }

    bool follows(const Stamp& earlier) const {
        if (earlier.block == stamp.block ? earlier.time <= order.barrierAt || earlier.thread == stamp.thread
                                         : isShared && earlier.time <= order.startedAt)
            return true;
        if (earlier.time == 0 || earlier.time < order.acquiredAt || order.isBehindClusterBarrier(earlier)) return true;
        const bool isInWarp = earlier.isOfWarp(stamp);
        // Between warps, volatile may be a flag. Within one, it is how old code counts on lanes running in step.
        const bool countsOnLockstep =
            isInWarp && earlier.sharing == Sharing::Volatile && stamp.sharing == Sharing::Volatile;
        if (!countsOnLockstep &&
            (earlier.time < order.peekedAt || (earlier.sharing != Sharing::None && stamp.sharing != Sharing::None)))
            return true;
        return isInWarp &&
               earlier.time <= std::min(order.threads[earlier.thread].metAt, order.threads[stamp.thread].metAt);
    }
};

Hazards::Hazards(const Program& program, std::int64_t mostFollowed)
    : program_(program), mostFollowed_(mostFollowed), mayWait_(opsThatMayWait(program)),
      looksAhead_(loadsBeforeAtomics(program)), barriersBefore_(barriersBeforeOps(program)) {}

void Hazards::start(BlockOrder& order, std::int64_t block) const {
    order = {.block = static_cast<std::uint32_t>(block),
             .startedAt = now_,
             .barrierAt = now_,
             .threads = std::vector<BlockOrder::Thread>(program_.shape.block.volume()),
             .shared = std::move(order.shared),
             .cluster = std::move(order.cluster)};
}

bool Hazards::check(BlockOrder& order, UndefinedValues& undefined, const Warp& warp, const Access& access,
                    const Region& region, const Pattern& pattern, std::int64_t offset, BlockOrder* owner) {
    const bool isShared = owner != nullptr;
    Visit visit{order,
                access,
                region,
                isShared ? *owner : order,
                isShared,
                pattern.lowest == pattern.highest,
                {++now_, order.block, warp.pc, 0, access.sharing, order.barriers}};
    if (looksAhead_[warp.pc - 1]) visit.stamp.sharing = Sharing::Attempt; // It is only a look before the real thing.
    noteThreads(visit, warp);
    followed_ += region.isReadOnly ? 2 : std::popcount(pattern.lanes); // Its threads cost a little in any case.
    if (region.isReadOnly) return followed_ < mostFollowed_;

    Shadow& shadow = isShared ? owner->shared : global_[&region];
    const std::int64_t origin = isShared ? sharedOffset(region.address) : 0;
    bool hasRoom = true;
    Mask unset = 0;
    forEachLane(pattern.lanes, [&](int lane) {
        visit.stamp.thread = static_cast<std::uint16_t>(warp.index * laneCount + lane);
        visit.offset = offset + static_cast<std::int64_t>(pattern.distances[lane]);
        Bits hash = 0;
        for (const Slot slot : access.stored)
            hash = (hash + lowBits(warp.get(slot, lane), 8 * access.bytes)) * 0x9e3779b97f4a7c15;
        visit.value = hash >> 32;
        const auto pieces = shadow.piecesOf(origin + visit.offset, access.bytes);
        hasRoom = hasRoom && !pieces.empty();
        const auto isUnset = [&](const Shadow::Piece& piece) { return piece.write.time <= order.startedAt; };
        if (isShared && (access.use == Use::Load || access.sharing == Sharing::Sum) &&
            std::ranges::any_of(pieces, isUnset))
            unset |= laneBits[lane];
        for (Shadow::Piece& piece : pieces) {
            if (access.use == Use::Load)
                checkRead(visit, piece);
            else
                checkWrite(visit, piece);
        }
    });
    if (&visit.owner != &order) {
        visit.stamp.thread = static_cast<std::uint16_t>(warp.index * laneCount + firstLane(pattern.lanes));
        checkPresence(visit);
    }
    order.dependsOnValues = order.dependsOnValues || unset != 0;
    if (unset != 0 && !undefined.hasReported(FindingKind::UninitializedShared, lineAt(warp.pc))) {
        visit.stamp.thread = static_cast<std::uint16_t>(warp.index * laneCount + firstLane(unset));
        visit.offset = offset + static_cast<std::int64_t>(pattern.distances[firstLane(unset)]);
        undefined.add(warp, unset, {unsetFinding(visit)});
    }
    return hasRoom && followed_ < mostFollowed_;
}

void Hazards::noteThreads(Visit& visit, const Warp& warp) {
    BlockOrder& order = visit.order;
    const Access& access = visit.access;
    const int line = lineAt(warp.pc);
    if (const auto skip = order.skips.find(warp.pc); skip != order.skips.end())
        reportSkip(order, skip->second, i18n("goes on to {} without it", lineText(line)), line);
    BlockOrder::Thread* threads = &order.threads[std::size_t{laneCount} * warp.index];
    forEachLane(warp.active, [&](int lane) { threads[lane].latestAccess = warp.pc; });

    if (access.sharing == Sharing::Signal || (access.sharing != Sharing::None && program_.isRead(access.result))) {
        const bool onlyPeeks = access.sharing == Sharing::Volatile && !mayWait_[warp.pc - 1];
        (onlyPeeks ? order.peekedAt : order.acquiredAt) = now_;
    }
    if (access.use != Use::Store) return;
    if (visit.isShared) visit.owner.storedTo.insert(&visit.region);
    BlockOrder::Thread& first = threads[firstLane(warp.active)];
    if (first.storeLine == line && first.storedAt > std::max(order.barrierAt, first.metAt)) steppedLines_.insert(line);
    first.storeLine = line;
    visit.storedBeforeAt = std::exchange(first.storedAt, now_);
}

void Hazards::checkPresence(const Visit& visit) {
    BlockOrder& owner = visit.owner;
    owner.latestGuest = {visit.stamp, visit.access.use != Use::Load, &visit.name(program_)};
    if (!visit.order.hasMetCluster && visit.order.acquiredAt == 0 && visit.order.peekedAt == 0)
        reportAbsence(owner.latestGuest, owner, Absence::NotStarted);
    if (owner.hasExited()) reportAbsence(owner.latestGuest, owner, Absence::Exited);
}

void Hazards::reportAbsence(const Guest& guest, const BlockOrder& owner, Absence absence) {
    if (reportedAbsences_.emplace(absence, lineAt(guest.stamp.pc)).second)
        findings_.push_back(absentBlockFinding(program_, guest, owner.block, absence));
}

/// A block may leave once it knows that its guests have, through the cluster's barrier or through a signal.
void Hazards::exit(BlockOrder& order, const Warp& warp, Mask lanes) {
    order.exit(warp, lanes);
    if (order.cluster.empty()) return;
    order.release(warp, now_);
    const Stamp& guest = order.latestGuest.stamp;
    if (order.hasExited() && guest.time > std::max(order.acquiredAt, order.peekedAt) &&
        !order.isBehindClusterBarrier(guest))
        reportAbsence(order.latestGuest, order, Absence::Exited);
}

void Hazards::checkRead(const Visit& visit, Shadow::Piece& piece) {
    const Stamp& now = visit.stamp;
    if (piece.write.sharing == Sharing::Attempt)
        checkLookAtAtomic(visit, piece.write);
    else if (!visit.follows(piece.write))
        noteRace(races_, visit, piece.write, true);
    auto& [latest, other] = piece.reads;
    if (!latest.isOfWarp(now) || (latest.thread != now.thread && visit.follows(other))) other = latest;
    latest = now;
}

/// Looking at a value before an atomicCAS or an atomicMax is a common and correct shortcut, and so is a look at the
/// best value so far.
void Hazards::checkLookAtAtomic(const Visit& visit, const Stamp& atomic) {
    if (visit.isShared || visit.isBroadcast || visit.stamp.sharing != Sharing::None) return;
    const auto [first, second] = std::minmax({lineAt(atomic.pc), lineAt(visit.stamp.pc)});
    const bool isOfBlock = atomic.block == visit.stamp.block;
    if (isOfBlock && atomic.thread != visit.stamp.thread && atomic.time <= visit.order.barrierAt)
        looksAfterBarrier_.emplace(first, second, false);
    if (visit.follows(atomic)) return;
    if (isOfBlock)
        carelessLooks_.emplace(first, second, false);
    else
        noteRace(looks_, visit, atomic, true);
}

void Hazards::checkWrite(const Visit& visit, Shadow::Piece& piece) {
    const Stamp& now = visit.stamp;
    for (const Stamp& earlier : piece.reads) {
        if (visit.follows(earlier)) continue;
        const bool wrote = program_.effectBefore(earlier.pc).kind == Effect::Kind::Store;
        if (wrote || now.sharing != Sharing::Attempt) noteRace(races_, visit, earlier, wrote);
    }
    if (!visit.follows(piece.write)) {
        const bool isStore = visit.access.use == Use::Store;
        if (isStore && lineAt(piece.write.pc) == lineAt(now.pc)) contestedStores_.insert(now.pc);
        if (isStore && piece.write.sharing == now.sharing && piece.value == visit.value)
            visit.order.dependsOnValues = true;
        else
            noteRace(races_, visit, piece.write, true);
    }
    // The atomics of other threads must still be held against the store that gave the first value.
    if (visit.access.use == Use::Atomic && piece.write.time > 0 && piece.write.sharing == Sharing::None)
        piece.reads[1] = piece.write;
    piece.write = now;
    piece.value = visit.value;
}

void Hazards::noteRace(std::map<RaceKey, RaceEvidence>& races, const Visit& visit, const Stamp& earlier,
                       bool earlierWrites) const {
    using enum RaceEvidence::Reach;
    const Stamp& now = visit.stamp;
    const auto [first, second] = std::minmax({lineAt(now.pc), lineAt(earlier.pc)});
    const auto [found, isFirst] = races.try_emplace({first, second, visit.isShared});
    RaceEvidence& evidence = found->second;
    const auto withinBlock = earlier.isOfWarp(now) ? Warp : Block;
    const auto acrossBlocks = visit.order.inCluster(earlier.block) ? Cluster : Grid;
    const auto reach = earlier.block == now.block ? withinBlock : acrossBlocks;
    if (isFirst || reach > evidence.reach) {
        const bool namesOwner = visit.isShared && (reach == Cluster || &visit.owner != &visit.order);
        evidence.example = {earlier,
                            now,
                            earlierWrites,
                            visit.access.use != Use::Load,
                            namesOwner ? visit.elementOfOwner(program_) : visit.element(program_),
                            visit.offset};
        evidence.reach = reach;
        evidence.isShared = visit.isShared;
    }
    if (reach == Grid && earlier.barriers != now.barriers && evidence.barrierLine == 0)
        evidence.barrierLine = barrierLines_[std::min(earlier.barriers, now.barriers)];
    if (reach == Warp && !earlierWrites && earlier.time > visit.storedBeforeAt) evidence.isWithinStep = true;
}

Finding Hazards::unsetFinding(const Visit& visit) const {
    const BlockOrder& order = visit.order;
    const int line = lineAt(visit.stamp.pc);
    Finding finding{.kind = FindingKind::UninitializedShared,
                    .line = line,
                    .message = i18n("{}, {} reads {}, which no thread of its block has written.", onLine(line),
                                    threadText(program_.shape, visit.stamp.thread), visit.element(program_)),
                    .block = order.block,
                    .thread = visit.stamp.thread};
    if (&visit.owner != &order) {
        finding.message =
            i18n("{}, {} reads {}, which no thread has written.", onLine(line),
                 threadText(program_.shape, visit.stamp.thread, order.block), visit.elementOfOwner(program_));
        finding.fix =
            i18n("Let each block write every element of {} that will be read, and call cluster.sync() after that.",
                 visit.name(program_));
    } else if (order.returnedEarly > 0 && order.firstReturn.pc != 0 && order.storedTo.contains(&visit.region)) {
        const int returnLine = lineAt(order.firstReturn.pc);
        finding.cause = Cause::EarlyReturn;
        finding.message += ' ' + i18n("In block {}, {} returned on {}, before the barrier, and left their part undone.",
                                      indexText(program_.shape.grid.indexAt(order.block), program_.shape.grid),
                                      counted(order.returnedEarly, "thread"), lineText(returnLine));
        finding.fix = i18n("Do not return on {}. Let every thread fill its part of {}, with 0 or another neutral value "
                           "if it has no data, and guard only the loads and stores of global memory.",
                           lineText(returnLine), visit.name(program_));
        finding.marks = {{{.line = returnLine}, translated("these threads leave too early")}};
    } else if (const Dim3& block = program_.shape.block; block.y == 1 && program_.isRead(program_.threadIndex[1]) &&
                                                         order.storedTo.contains(&visit.region) &&
                                                         visit.offset / visit.access.elementBytes >= block.x) {
        finding.message +=
            ' ' + i18n("The kernel uses threadIdx.y, but a block has only one row of {}.", counted(block.x, "thread"));
        finding.fix = i18n("Launch blocks with a thread for each element of {}, as with dim3(columns, rows).",
                           visit.name(program_));
    } else {
        finding.message += ' ' + std::string(translated("Shared memory starts with whatever was left in it."));
        finding.fix = i18n("Write every element of {} that will be read, and call __syncthreads() after that.",
                           visit.name(program_));
    }
    return finding;
}

std::vector<Finding> Hazards::findingsWith(std::vector<Finding> seen) const {
    auto races = races_;
    for (const auto& [key, evidence] : looks_)
        if (looksAfterBarrier_.contains(key) && !carelessLooks_.contains(key) && evidence.barrierLine > 0)
            races.try_emplace(key, evidence);
    foldRacesOfWarps(races);
    std::set<int> losingLines;
    for (const std::uint32_t pc : contestedStores_)
        if (program_.usesAddressOf(pc, Effect::Kind::Load)) losingLines.insert(lineAt(pc));

    auto all = std::move(seen);
    for (const Finding& finding : findings_)
        if (finding.kind == FindingKind::AbsentBlock || std::ranges::none_of(all, [&](const Finding& other) {
                return other.kind == finding.kind && other.line == finding.line;
            }))
            all.push_back(finding);
    std::set<int> toldLosses;
    for (auto& [key, evidence] : races) {
        const auto& example = evidence.example;
        const int writeLine = lineAt((example.laterWrites ? example.later : example.earlier).pc);
        const auto [first, second, isShared] = key;
        evidence.losesUpdates = losingLines.contains(writeLine) && writeLine == second;
        evidence.hasSteps = evidence.hasSteps || steppedLines_.contains(writeLine);
        if (evidence.losesUpdates && !toldLosses.insert(writeLine).second) continue;
        // A read that only came too early is a race, and nothing more.
        const bool mayReadEarly =
            !example.earlierWrites || !example.laterWrites || example.earlier.sharing == Sharing::Sum;
        std::erase_if(all, [&, shared = isShared, lines = std::array{first, second}](const Finding& finding) {
            const bool isTooEarly = finding.kind == FindingKind::AbsentBlock ||
                                    (mayReadEarly && finding.kind == FindingKind::UninitializedShared);
            return shared && isTooEarly && finding.cause == Cause::None && std::ranges::count(lines, finding.line) > 0;
        });
        all.push_back(findingOf(evidence, program_));
    }
    return all;
}

} // namespace gg::sim
