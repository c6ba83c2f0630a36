#include "core/analysis/memory_advice.h"

#include "core/analysis/counters.h"
#include "core/analysis/widening.h"
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/detail/requests.h"

#include <cmath>

namespace gg {
namespace {

class MemoryAdviser {
public:
    MemoryAdviser(const Launch& launch, const Workload& workload)
        : launch_(launch), detail_(launch.detail.value()),
          counters_(workload.machine ? workload.machine->all : CounterTables(detail_).launch), workload_(workload) {
        adviseOnCoalescing();
        adviseOnBanks();
        adviseOnRepeatedStores();
        if (findings.empty()) adviseOnRepeatedLoads(); // What is left to gain shows only once the waste is gone.
    }

    std::vector<Finding> findings;

private:
    using Group = std::pair<const Accesses, AccessShape>;

    static std::int64_t excessOf(const Group* group) { return group->second.total.cost - group->second.packedSectors; }
    static bool isAdjacent(std::optional<std::int64_t> step, const AccessShape& shape) {
        return step && std::abs(*step) <= shape.bytes;
    }

    void add(FindingKind kind, int line, const std::string& message, const std::string& change, const Load& less) {
        findings.push_back({kind, line, message, change + ' ' + savingText(workload_.savingOf(less))});
    }

    /// The user has no say in which lane takes which element there.
    bool movesFragments(int line) const {
        return std::ranges::any_of(
            detail_.sites, [&](const Site& site) { return site.line == line && site.via == Site::Via::Fragment; });
    }

    /// Whether ptxas has removed all of them, so that they cost nothing.
    bool areRemoved(const Accesses& accesses) const {
        return workload_.machine && std::ranges::none_of(workload_.machine->accesses, [&](const Total& total) {
                   const Site& site = detail_.sites[total.site];
                   return site.line == accesses.line && site.kind == accesses.kind && total.area == accesses.area;
               });
    }

    std::string coalescingFix(const Group& worst) const {
        const auto& [accesses, shape] = worst;
        const std::string name = detail_.nameOf(accesses.area);
        if (!shape.stepX)
            return i18n("Sort or group the data, so that neighbouring threads use neighbouring elements of {}.", name);
        if (isAdjacent(shape.stepX, shape))
            return launch_.shape.block.x < laneCount && launch_.shape.block.y > 1
                       ? translated(
                             "Each row of the block covers only a short stretch, so make the block 32 threads wide.")
                       : i18n("Only some lanes take part, and leave gaps. Keep the elements of {} that are used "
                              "together next to each other.",
                              name);
        const auto needsX = [&](const Group& other) {
            return other.first.area >= OtherGlobalArea && other.second.stepX == other.second.bytes &&
                   other.second.stepY && !isAdjacent(other.second.stepY, other.second) &&
                   2 * other.second.total.count >= shape.total.count;
        };
        if (isAdjacent(shape.stepY, shape))
            return std::ranges::any_of(workload_.shapes, needsX)
                       ? translated("One access runs along rows and another along columns, so pass the data through a "
                                    "tile in shared memory, and turn it there.")
                       : translated("Swap x and y, so that threadIdx.x picks the column and threadIdx.y the row.");
        constexpr int widestStruct = 64, mostFields = 16;
        if (std::abs(*shape.stepX) <= widestStruct && shape.perThread <= mostFields)
            return i18n("Let neighbouring threads use neighbouring elements of {}. If it holds structs, keep one array "
                        "for each field.",
                        name);
        if (isAdjacent(shape.stepInTime, shape))
            return i18n("Each thread walks through a stretch of {} by itself. Let neighbouring threads take "
                        "neighbouring elements, and step on by the number of threads.",
                        name);
        return i18n("Lay {} out so that the index grows by 1 from a thread to the next.", name);
    }

    void adviseOnCoalescing() {
        std::map<int, std::vector<const Group*>> byLine;
        for (const Group& group : workload_.shapes) {
            const auto& [accesses, shape] = group;
            if (accesses.kind != Site::Kind::Atomic && accesses.area >= OtherGlobalArea &&
                ratioOf(shape.total.cost, shape.packedSectors) >= 1.9 && excessOf(&group) >= 2 * shape.total.count &&
                !movesFragments(accesses.line) && !areRemoved(accesses))
                byLine[accesses.line].push_back(&group);
        }
        for (auto& [line, groups] : byLine) {
            std::ranges::stable_sort(groups, std::greater(), excessOf);
            if (ratioOf(excessOf(groups[0]), counters_.globalSectors()) < 0.05) continue;
            std::vector<std::string> clauses;
            Total all;
            Load less;
            for (const Group* group : groups) {
                const auto& [accesses, shape] = *group;
                const bool loads = accesses.kind == Site::Kind::Load;
                const double packed = ratioOf(shape.packedSectors, shape.total.count);
                clauses.push_back(i18n("{} {} takes {:.3g} sectors where neighbouring elements would take {:.3g}",
                                       loads ? translated("load from") : translated("store to"),
                                       detail_.nameOf(accesses.area), ratioOf(shape.total.cost, shape.total.count),
                                       packed));
                const double lines = static_cast<double>(shape.total.count) *
                                     std::max(0.0, shape.linesPerRequest - std::ceil(packed / 4));
                less.wavefronts += lines;
                less.l2Writes += loads ? 0 : lines;
                less.l2Bytes +=
                    static_cast<double>(excessOf(group) * sectorBytes) * (loads ? 1 - workload_.traffic.l1HitRate : 1);
                all.add(shape.total);
            }
            add(FindingKind::Uncoalesced, line,
                i18n("{}, a warp's {}. Only {:.0f}% of the bytes moved are used.", onLine(line),
                     join(clauses, translated(". Its ")), 100 * ratioOf(all.need, all.cost * sectorBytes)),
                coalescingFix(*groups[0]), less);
        }
    }

    std::string bankFix(int line) const {
        if (movesFragments(line))
            return translated("Pad the tile: make its rows an odd multiple of 16 bytes long, such as 72 halves in "
                              "place of 64, so that eight rows start in different banks.");
        for (const auto& [accesses, shape] : workload_.shapes) {
            if (accesses.line != line || accesses.area != SharedArea || shape.total.cost == shape.total.need) continue;
            const std::int64_t row = shape.stepX.value_or(0) / std::max(shape.bytes, 1);
            if (row >= 8 && (shape.stepY == shape.bytes || shape.stepInTime == shape.bytes))
                return i18n(
                    "Pad the tile: give each row {} elements in place of {}, so that a column lies in different banks.",
                    row + 1, row);
        }
        return translated(
            "Let neighbouring threads use neighbouring elements, in place of ones that lie a power of two apart.");
    }

    void adviseOnBanks() {
        const auto& machine = workload_.machine;
        const auto isCured = machine ? std::vector<bool>(detail_.sites.size()) : sitesCuredByWidening(detail_);
        std::map<int, Total> byLine; // Of the sites that have conflicts
        for (const Total& total : machine ? machine->accesses : detail_.totals)
            if (const Site& site = detail_.sites[total.site]; site.isAccess() && site.kind != Site::Kind::Atomic &&
                                                              total.area == SharedArea && total.cost > total.need &&
                                                              !isCured[total.site])
                byLine[site.line].add(total);
        for (const auto& [line, sum] : byLine) {
            const std::int64_t conflicts = sum.cost - sum.need;
            if (ratioOf(sum.cost, sum.need) < 1.5 ||
                ratioOf(conflicts, counters_.sharedLoadWavefronts + counters_.sharedStoreWavefronts) < 0.05)
                continue;
            add(FindingKind::BankConflict, line,
                i18n("{}, a request to shared memory takes {:.3g} wavefronts where {:.3g} would do, because lanes want "
                     "different words of one bank: {} in all.",
                     onLine(line), ratioOf(sum.cost, sum.count), ratioOf(sum.need, sum.count),
                     counted(conflicts, "conflict")),
                bankFix(line), {.wavefronts = static_cast<double>(conflicts)});
        }
    }

    bool isVolatile(int line) const {
        return std::ranges::any_of(detail_.listing, [&](const ListedInstruction& instruction) {
            return instruction.line == line && instruction.text.find(".volatile") != std::string::npos;
        });
    }

    void adviseOnRepeatedStores() {
        for (const auto& [accesses, shape] : workload_.shapes) {
            const bool isAtomic = accesses.kind == Site::Kind::Atomic;
            if (accesses.kind == Site::Kind::Load || accesses.area < OtherGlobalArea || shape.timesInARow < 8 ||
                isVolatile(accesses.line) || ratioOf(shape.total.count, counters_.globalRequests()) < 0.1 ||
                (isAtomic && !onlyAdds(accesses.line)))
                continue;
            const double requests = static_cast<double>(shape.total.count) * (1 - 1 / shape.timesInARow);
            add(FindingKind::RepeatedStore, accesses.line,
                i18n("{}, a thread writes one element of {} again and again: {} in all, where {} would do.",
                     onLine(accesses.line), detail_.nameOf(accesses.area), counted(shape.total.count, "request"),
                     grouped(std::max<std::int64_t>(1, shape.total.count - std::llround(requests)))),
                isAtomic ? translated("Keep the sum in a local variable, and add it with one atomic after the loop.")
                         : translated("Keep the sum in a local variable, which lives in a register, and store it once "
                                      "after the loop."),
                {requests, requests * shape.linesPerRequest,
                 requests * sectorBytes * ratioOf(shape.total.cost, shape.total.count),
                 requests * shape.linesPerRequest});
        }
    }

    /// Any other atomic that is repeated may be a wait for a lock.
    bool onlyAdds(int line) const {
        return std::ranges::all_of(detail_.sites, [&](const Site& site) {
            return site.line != line || site.kind != Site::Kind::Atomic ||
                   (site.instruction < std::ssize(detail_.listing) &&
                    detail_.listing[site.instruction].text.find(".add") != std::string::npos);
        });
    }

    void adviseOnRepeatedLoads() {
        const auto reuse = reuseByArea(launch_);
        std::vector<std::string> names;
        const Group* busiest = nullptr;
        double requests = 0;
        double needed = 0;
        Load less;
        for (const Group& group : workload_.shapes) {
            const auto& [accesses, shape] = group;
            const auto own = reuse.find(accesses.area);
            const auto isWritten = [area = accesses.area](const Group& other) {
                return other.first.area == area && other.first.kind != Site::Kind::Load;
            };
            if (own == reuse.end() || own->second.requests < 8 * own->second.leastRequests ||
                own->second.requests < 16 * launch_.shape.warpsPerBlock() ||
                std::ranges::any_of(workload_.shapes, isWritten))
                continue;
            const auto count = static_cast<double>(shape.total.count);
            requests += count;
            needed += count * ratioOf(own->second.leastRequests, own->second.requests);
            // A load from shared memory needs no address of 64 bits, and four of them along a row become one.
            const double loadsLeft = shape.stepInTime == shape.bytes && shape.stepX == 0 ? 0.25 : 1;
            less.wavefronts += count * (shape.linesPerRequest - loadsLeft);
            less.instructions += count * (2 - loadsLeft);
            if (std::ranges::count(names, detail_.nameOf(accesses.area)) == 0)
                names.push_back(detail_.nameOf(accesses.area));
            if (!busiest || shape.total.count > busiest->second.total.count) busiest = &group;
        }
        if (!busiest || 2 * requests < static_cast<double>(counters_.globalRequests())) return;
        less.wavefronts = std::max(0.0, less.wavefronts - 2 * needed);
        const int line = busiest->first.line;
        add(FindingKind::RepeatedLoad, line,
            i18n("{}, the threads of a block load the same elements of {} again and again: {} in all, where about {} "
                 "would do.",
                 onLine(line), join(names, translated(" and ")), counted(std::llround(requests), "request"),
                 grouped(std::llround(needed))),
            translated("Stage them in shared memory: let the block load each tile once, call __syncthreads(), and read "
                       "it from there."),
            less);
    }

    const Launch& launch_;
    const Detail& detail_;
    Counters counters_;
    const Workload& workload_;
};

} // namespace

std::vector<Finding> memoryAdviceOn(const Launch& launch, const Workload& workload) {
    return MemoryAdviser(launch, workload).findings;
}

std::string savingText(double share) {
    if (share < 0.05) return translated("By the model, that saves little time in a launch of this size on this GPU.");
    return i18n("By the model, that saves about {:.0f}% of the time.",
                5 * std::floor(20 * std::min(share, 0.99) + 0.25));
}

} // namespace gg
