#include "core/device/clusters.h"
#include "core/sim/timing.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <utility>

namespace gg::sim {
namespace {

constexpr double youngerShare = 0.8; // Of a contended SM, each block gets this much of what the next older one does.

/// How fast a GPU hands out its blocks.
struct Pace {
    double startIntervalNs;             ///< It starts one block at a time.
    double blockRetireNs, warpRetireNs; ///< From a block's end until its slot is free
};
constexpr Pace realPace{0.6, 100, 6};
constexpr Pace toyPace{20, 4, 0}; // Each start can be told from the next, and a slot is taken again at once.

class Sm {
public:
    void add(std::uint32_t block, Demand demand, double now) {
        advanceTo(now);
        blocks_.push_back({block, demand.aloneNs, demand.busyNs / demand.aloneNs, 1});
        share();
    }

    double nextEndNs() const { return blocks_.empty() ? HUGE_VAL : now_ + firstToEnd()->timeLeft(); }

    std::uint32_t finishNext() {
        const auto ending = firstToEnd();
        const auto block = ending->block;
        advanceTo(nextEndNs());
        blocks_.erase(ending);
        share();
        return block;
    }

private:
    struct Resident {
        std::uint32_t block;
        double leftNs; ///< At full speed
        double load;   ///< The share of the SM that it would use at full speed
        double speed;

        double timeLeft() const { return leftNs / speed; }
    };

    std::vector<Resident>::const_iterator firstToEnd() const {
        return std::ranges::min_element(blocks_, {}, &Resident::timeLeft);
    }

    void advanceTo(double now) {
        for (auto& resident : blocks_) resident.leftNs = std::max(0.0, resident.leftNs - (now - now_) * resident.speed);
        now_ = now;
    }

    /// The SM works whenever any block has work for it, which is how more blocks hide more latency.
    void share() {
        double idle = 1;
        double wanted = 0;
        for (double weight = 1; const auto& resident : blocks_) {
            idle *= 1 - resident.load;
            wanted += std::exchange(weight, weight * youngerShare) * resident.load;
        }
        double left = 1 - idle;
        for (double weight = 1; auto& resident : blocks_) {
            resident.speed = wanted > 1e-12 ? std::clamp(weight * left / wanted, 1e-6, 1.0) : 1;
            left -= resident.speed * resident.load;
            wanted -= std::exchange(weight, weight * youngerShare) * resident.load;
        }
    }

    std::vector<Resident> blocks_; ///< The oldest first
    double now_ = 0;
};

/// The free slots of each SM, and the choice among them.
class Slots {
public:
    Slots(const DeviceInfo& device, int blocksPerSm, int clusterSize)
        : room(device.smCount, blocksPerSm), clusterSize_(clusterSize) {
        if (clusterSize > 1) gpcs_ = smsOfGpcs(device);
    }

    /// The SMs for the next cluster, in the order of its ranks, or for the next block. Empty if there is no room.
    std::span<const int> choose() {
        if (clusterSize_ > 1) return chooseInGpc();
        int most = 0;
        for (const int free : room) most = std::max(most, free);
        single_ = static_cast<int>(std::ranges::find(room, most) - room.begin());
        return {&single_, most > 0 ? 1U : 0U};
    }

    std::vector<int> room;

private:
    /// Each block gets an SM of its own, in the GPC whose SMs have the most room.
    std::span<const int> chooseInGpc() {
        std::span<const int> best;
        std::pair<int, double> bestRoom;
        for (std::vector<int>& sms : gpcs_) {
            if (std::ssize(sms) < clusterSize_) continue;
            std::ranges::sort(sms, {}, [&](int sm) { return std::pair(-room[sm], sm); });
            double total = 0;
            for (const int sm : sms) total += room[sm];
            const std::pair ownRoom(room[sms[clusterSize_ - 1]], total / static_cast<double>(sms.size()));
            if (ownRoom.first == 0 || ownRoom <= bestRoom) continue;
            best = std::span(sms).first(clusterSize_);
            bestRoom = ownRoom;
        }
        return best;
    }

    int clusterSize_;
    int single_ = 0;
    std::vector<std::vector<int>> gpcs_;
};

class Scheduler {
public:
    Scheduler(const DeviceInfo& device, const Residence& residence, const Execution& execution)
        : execution_(execution), blocksPerSm_(residence.occupancy.blocksPerSm),
          pace_(device.isToy() ? toyPace : realPace),
          retireNs_(pace_.blockRetireNs + pace_.warpRetireNs * residence.occupancy.warpsPerSm / blocksPerSm_),
          model_(device, residence, execution), records_(execution.costs.size()), sms_(device.smCount),
          ends_(sms_.size(), HUGE_VAL), slots_(device, blocksPerSm_, clusterSize_) {}

    /// From the last to go back to the first, each earlier block takes the slots that its share adds.
    void hold(std::vector<HeldRoom> held) {
        std::ranges::sort(held, std::greater(), &HeldRoom::untilNs);
        std::vector<double> shares(sms_.size());
        for (const auto& [sm, untilNs, share] : held)
            for (shares[sm] += share; slots_.room[sm] > std::max(0.0, (1 - shares[sm]) * blocksPerSm_ + 1e-6);
                 --slots_.room[sm])
                retiring_.emplace(static_cast<double>(untilNs), sm);
    }

    std::vector<BlockRecord> run() {
        double now = 0;
        for (std::int64_t next = 0; next < std::ssize(records_) / clusterSize_;) {
            while (!endings_.empty() && endings_.top().first <= now) endNext();
            for (; !retiring_.empty() && retiring_.top().first <= now; retiring_.pop())
                ++slots_.room[retiring_.top().second];
            if (const auto sms = slots_.choose(); !sms.empty()) {
                start(next++, sms, now);
                now += pace_.startIntervalNs * clusterSize_;
                continue;
            }
            while (!endings_.empty() && (retiring_.empty() || endings_.top().first <= retiring_.top().first)) endNext();
            now = std::max(now, retiring_.top().first);
        }
        while (!endings_.empty()) endNext();
        return std::move(records_);
    }

private:
    using Event = std::pair<double, int>; // A time and an SM
    using Events = std::priority_queue<Event, std::vector<Event>, std::greater<>>;

    void start(std::int64_t cluster, std::span<const int> sms, double now) {
        for (int rank = 0; const int sm : sms) {
            const auto block = clusterSize_ == 1 ? cluster : execution_.shape.blockOf(cluster, rank++);
            --slots_.room[sm];
            records_[block] = {std::llround(now), 0, sm, sm};
            sms_[sm].add(block, model_.demandOf(execution_.costs[block]), now);
            expectEnd(sm);
        }
    }

    void expectEnd(int sm) {
        ends_[sm] = sms_[sm].nextEndNs();
        if (ends_[sm] < HUGE_VAL) endings_.emplace(ends_[sm], sm);
    }

    void endNext() {
        const auto [time, sm] = endings_.top();
        endings_.pop();
        if (time != ends_[sm]) return; // The SM's blocks have changed since.
        const std::uint32_t block = sms_[sm].finishNext();
        records_[block].endNs = std::llround(time);
        expectEnd(sm);
        if (clusterSize_ == 1 || execution_.costs[block].inStep == 0)
            retiring_.emplace(time + retireNs_, sm);
        else
            endInStep(execution_.shape.clusterOf(block), time);
    }

    /// Blocks that meet at their cluster's barrier pass the last one together, when the slowest gets there.
    void endInStep(std::int64_t cluster, double now) {
        std::vector<std::int64_t> blocks;
        for (int rank = 0; rank < clusterSize_; ++rank)
            if (const auto block = execution_.shape.blockOf(cluster, rank); execution_.costs[block].inStep > 0)
                blocks.push_back(block);
        if (++endedInStep_[cluster] < std::ssize(blocks)) return;
        endedInStep_.erase(cluster);
        const auto tailNs = [&](std::int64_t block) {
            return std::llround((1.0 - execution_.costs[block].inStep) *
                                static_cast<double>(records_[block].durationNs()));
        };
        std::int64_t metNs = 0;
        for (const auto block : blocks) metNs = std::max<std::int64_t>(metNs, records_[block].endNs - tailNs(block));
        for (const auto block : blocks) {
            records_[block].endNs = metNs + tailNs(block);
            retiring_.emplace(std::max(now, static_cast<double>(records_[block].endNs)) + retireNs_,
                              records_[block].sm);
        }
    }

    const Execution& execution_;
    int clusterSize_ = static_cast<int>(execution_.shape.cluster.volume());
    int blocksPerSm_;
    Pace pace_;
    double retireNs_;
    TimeModel model_;
    std::vector<BlockRecord> records_;
    std::vector<Sm> sms_;
    std::vector<double> ends_;
    Slots slots_;
    Events endings_, retiring_;
    std::map<std::int64_t, int> endedInStep_; ///< By cluster
};

} // namespace

std::vector<BlockRecord> schedule(const DeviceInfo& device, const Residence& residence, const Execution& execution,
                                  std::vector<HeldRoom> held) {
    Scheduler scheduler(device, residence, execution);
    scheduler.hold(std::move(held));
    return scheduler.run();
}

} // namespace gg::sim
