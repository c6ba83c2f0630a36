#include "core/analysis/sm_model.h"

#include "core/analysis/machine_costs.h"
#include "core/analysis/widening.h"
#include "core/detail/requests.h"
#include "core/device/memory_model.h"

#include <cmath>

namespace gg {
namespace {

/// What a step asks of the SM, in cycles.
struct Demand {
    double issue = 0, pipe = 0, link = 0;
    double latency = 0; ///< Of its slowest load
};

Demand demandOf(const Detail& detail, const std::vector<Widening>& widenings, const WarpDetail& warp,
                const WarpStep& step, const MemoryTraffic& traffic) {
    const double missLatency = std::lerp(model::memoryLatency, model::l2Latency, traffic.l2HitRate);
    const double globalLatency = std::lerp(missLatency, model::l1Latency, traffic.l1HitRate);
    Demand demand{static_cast<double>(step.instructions)};
    for (int number = step.firstEvent; number < step.endEvent; ++number) {
        const Event& event = warp.events[number];
        const Site& site = detail.sites[event.site];
        if (site.kind == Site::Kind::Texture) demand.latency = std::max(demand.latency, globalLatency);
        const Widening& wide = widenings[event.site];
        if (wide.isAbsorbed) demand.issue -= 1;
        if (!site.isModelledAccess() || wide.isAbsorbed) continue;
        const bool isGlobal = areaOf(event.first) >= OtherGlobalArea;
        const int bytes = std::max(site.bytes, wide.bytes);
        const int cost =
            costOf(widenedPlaces(detail, event, bytes), event.acting, bytes, site.kind == Site::Kind::Load).cost;
        demand.pipe += areaOf(event.first) == SharedArea ? cost : std::ceil(cost / 4.0);
        if (isGlobal)
            demand.link += cost * sectorBytes / model::l2BytesPerSmCycle *
                           (site.kind == Site::Kind::Load ? 1 - traffic.l1HitRate : 1);
        if (site.kind != Site::Kind::Store)
            demand.latency = std::max(demand.latency, isGlobal ? globalLatency : model::sharedLatency);
    }
    demand.issue = std::max(demand.issue, 1.0);
    return demand;
}

class Sm {
public:
    Sm(const std::vector<std::vector<WarpStep>>& paths, std::vector<std::vector<Demand>> demands, int blocks)
        : paths_(paths), demands_(std::move(demands)), times_(blocks * paths.size()), readyAt_(times_.size()) {
        for (std::size_t warp = 0; warp < times_.size(); ++warp)
            if (isDone(warp)) readyAt_[warp] = HUGE_VAL;
    }

    std::vector<WarpTimes> run() && {
        while (true) {
            std::size_t next = 0;
            double earliest = HUGE_VAL;
            for (std::size_t warp = 0; warp < times_.size(); ++warp) {
                const double start = std::max(readyAt_[warp], schedulerFreeAt_[warp % model::schedulers]);
                if (start >= earliest) continue;
                earliest = start;
                next = warp;
            }
            if (earliest == HUGE_VAL) return std::move(times_);
            issue(next, earliest);
        }
    }

private:
    bool isDone(std::size_t warp) const { return times_[warp].size() == paths_[warp % paths_.size()].size(); }
    bool endsAtBarrier(std::size_t warp) const {
        return !times_[warp].empty() && paths_[warp % paths_.size()][times_[warp].size() - 1].isBarrier;
    }

    void issue(std::size_t warp, double now) {
        constexpr double dependentCycles =
            2; // Each instruction stalls this long on average, since about half of them wait for the one before.
        const Demand& demand = demands_[warp % paths_.size()][times_[warp].size()];
        const double issued = schedulerFreeAt_[warp % model::schedulers] = now + demand.issue;
        double served = issued;
        if (demand.pipe > 0) served = std::max(served, pipeFreeAt_ = std::max(pipeFreeAt_, now) + demand.pipe);
        if (demand.link > 0) served = std::max(served, linkFreeAt_ = std::max(linkFreeAt_, now) + demand.link);
        const double computed = issued + dependentCycles * demand.issue;
        const double end = demand.latency > 0 ? std::max(computed, served + demand.latency) : computed;
        const auto narrow = [](double cycle) { return static_cast<float>(cycle); };
        times_[warp].push_back({narrow(now), narrow(issued), narrow(end), narrow(end), end > computed});
        readyAt_[warp] = isDone(warp) || endsAtBarrier(warp) ? HUGE_VAL : end;
        if (readyAt_[warp] == HUGE_VAL) openBarrier(warp - warp % paths_.size());
    }

    /// The barrier opens once every warp of the block has either reached it or ended.
    void openBarrier(std::size_t first) {
        float latest = 0;
        for (std::size_t warp = first; warp < first + paths_.size(); ++warp) {
            if (readyAt_[warp] != HUGE_VAL) return;
            if (endsAtBarrier(warp)) latest = std::max(latest, times_[warp].back().stalled);
        }
        for (std::size_t warp = first; warp < first + paths_.size(); ++warp)
            if (!isDone(warp)) readyAt_[warp] = times_[warp].back().end = latest;
    }

    const std::vector<std::vector<WarpStep>>& paths_;
    std::vector<std::vector<Demand>> demands_;
    std::vector<WarpTimes> times_;
    std::vector<double> readyAt_;
    std::array<double, model::schedulers> schedulerFreeAt_{};
    double pipeFreeAt_ = 0, linkFreeAt_ = 0;
};

} // namespace

std::vector<WarpTimes> modelSm(const Launch& launch, const BlockDetail& block,
                               const std::vector<std::vector<WarpStep>>& paths, int blocks,
                               const MemoryTraffic& traffic) {
    const auto widenings = wideningsOf(launch);
    std::vector<std::vector<Demand>> demands(paths.size());
    for (std::size_t warp = 0; warp < paths.size(); ++warp)
        for (const auto& step : paths[warp])
            demands[warp].push_back(demandOf(launch.detail.value(), widenings, block.warps[warp], step, traffic));
    return Sm(paths, std::move(demands), blocks).run();
}

} // namespace gg
