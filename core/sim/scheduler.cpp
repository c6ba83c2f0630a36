#include "core/base/numbers.h"
#include "core/device/clusters.h"
#include "core/sim/timing.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

namespace gg::sim {
namespace {

constexpr double youngerShare = 0.88; // Of a contended SM, each block gets this much of what the next older one does.

/// How fast a GPU hands out its blocks.
struct Pace {
    double startIntervalNs;             ///< It starts one block at a time.
    double blockRetireNs, warpRetireNs; ///< From a block's end until its slot is free
};
constexpr Pace realPace{0.6, 80, 4.4};
constexpr Pace toyPace{20, 4, 0}; // Each start can be told from the next, and a slot is taken again at once.

class Sm {
public:
    void add(std::uint32_t block, Demand demand, double now) {
        const double passed = now - std::exchange(now_, now);
        for (Resident& resident : blocks_) resident.leftNs -= passed * resident.speed;
        blocks_.push_back({block, demand.aloneNs, demand.busyNs / demand.aloneNs, 1});
        share();
    }

    double nextEndNs() const { return nextEndNs_; }

    std::uint32_t finishNext() {
        const std::uint32_t block = blocks_[firstToEnd_].block;
        const double passed = nextEndNs_ - std::exchange(now_, nextEndNs_);
        for (std::size_t k = 0; k + 1 < blocks_.size(); ++k) {
            Resident& resident = blocks_[k] = blocks_[k < firstToEnd_ ? k : k + 1];
            resident.leftNs -= passed * resident.speed;
        }
        blocks_.pop_back();
        share();
        return block;
    }

private:
    struct Resident {
        std::uint32_t block;
        double leftNs; ///< At full speed
        double load;   ///< The share of the SM that it would use at full speed
        double speed;
    };

    /// The SM works whenever any block has work for it, which is how more blocks hide more latency. The oldest may run
    /// at full speed, and the others share the rest by their weights.
    void share() {
        double idle = 1;
        double wanted = 0;
        for (double weight = 1; const auto& resident : blocks_) {
            idle *= 1 - resident.load;
            wanted += std::exchange(weight, weight * youngerShare) * resident.load;
        }
        double left = 1 - idle;
        double weight = 1;
        std::size_t unhindered = 0;
        for (; unhindered < blocks_.size() && (wanted <= 1e-12 || weight * left >= wanted); ++unhindered) {
            left -= blocks_[unhindered].load;
            wanted -= std::exchange(weight, weight * youngerShare) * blocks_[unhindered].load;
        }
        double speed = wanted > 1e-12 ? weight * left / wanted : 1;
        double soonest = HUGE_VAL;
        for (std::size_t k = 0; k < blocks_.size(); ++k) {
            Resident& resident = blocks_[k];
            resident.speed = k < unhindered ? 1 : std::max(std::exchange(speed, speed * youngerShare), 1e-6);
            const double timeLeft = resident.leftNs / resident.speed;
            firstToEnd_ = timeLeft < soonest ? k : firstToEnd_;
            soonest = std::min(soonest, timeLeft);
        }
        nextEndNs_ = now_ + std::max(soonest, 0.0);
    }

    std::vector<Resident> blocks_; ///< The oldest first
    double now_ = 0, nextEndNs_ = HUGE_VAL;
    std::size_t firstToEnd_ = 0;
};

/// A time for each SM, and which of them is the earliest.
class Tournament {
public:
    explicit Tournament(std::size_t sms) : leaves_(std::bit_ceil(sms)), keys_(2 * leaves_, never) {}

    bool isEmpty() const { return keys_[1] == never; }
    int first() const { return static_cast<int>(keys_[1] & smMask); }
    void set(int sm, double time) {
        // A time that is not negative compares as its bits do, and the SM's number takes the place of the last few.
        Bits key = time == HUGE_VAL ? never : (std::bit_cast<Bits>(time) & ~smMask) | sm;
        for (std::size_t node = leaves_ + sm; node > 0; node /= 2) {
            keys_[node] = key;
            key = std::min(key, keys_[node ^ 1]);
        }
    }

private:
    static constexpr Bits never = ~Bits{0}, smMask = 4095;
    std::size_t leaves_;
    std::vector<Bits> keys_;
};

/// When slots become free, and on which SMs. They mostly come in their order.
class Retirements {
public:
    using Event = std::pair<double, int>;

    bool empty() const { return events_.empty(); }
    const Event& top() const { return events_.front(); }
    void pop() { events_.pop_front(); }
    void emplace(double time, int sm) {
        if (events_.empty() || events_.back().first <= time)
            events_.emplace_back(time, sm);
        else
            events_.emplace(std::ranges::upper_bound(events_, time, {}, &Event::first), time, sm);
    }

private:
    std::deque<Event> events_;
};

/// The free slots of each SM, and the choice among them.
class Slots {
public:
    Slots(const DeviceInfo& device, int blocksPerSm, int clusterSize)
        : room_(device.smCount, blocksPerSm), clusterSize_(clusterSize), most_(blocksPerSm),
          words_(ceilDiv(device.smCount, 64)), smsByRoom_(static_cast<std::size_t>(blocksPerSm + 1) * words_) {
        if (clusterSize > 1) gpcs_ = smsOfGpcs(device);
        for (int sm = 0; sm < device.smCount; ++sm) flip(sm);
    }

    /// The SMs for the next cluster, in the order of its ranks, or for the next block. Empty if there is no room.
    std::span<const int> choose() {
        if (clusterSize_ > 1) return chooseInGpc();
        for (; most_ > 0; --most_) {
            for (int word = 0; word < words_; ++word) {
                const Bits sms = smsByRoom_[most_ * words_ + word];
                if (sms != 0) return {&(single_ = 64 * word + std::countr_zero(sms)), 1};
            }
        }
        return {};
    }

    int roomOf(int sm) const { return room_[sm]; }
    void change(int sm, int by) {
        flip(sm);
        most_ = std::max(most_, room_[sm] += by);
        flip(sm);
    }

private:
    void flip(int sm) { smsByRoom_[room_[sm] * words_ + sm / 64] ^= Bits{1} << sm % 64; }

    /// Each block gets an SM of its own, in the GPC whose SMs have the most room.
    std::span<const int> chooseInGpc() {
        std::span<const int> best;
        std::pair<int, double> bestRoom;
        for (std::vector<int>& sms : gpcs_) {
            if (std::ssize(sms) < clusterSize_) continue;
            std::ranges::sort(sms, {}, [&](int sm) { return std::pair(-room_[sm], sm); });
            double total = 0;
            for (const int sm : sms) total += room_[sm];
            const std::pair ownRoom(room_[sms[clusterSize_ - 1]], total / static_cast<double>(sms.size()));
            if (ownRoom.first == 0 || ownRoom <= bestRoom) continue;
            best = std::span(sms).first(clusterSize_);
            bestRoom = ownRoom;
        }
        return best;
    }

    std::vector<int> room_;
    int clusterSize_;
    int most_; ///< No SM has more room.
    int words_;
    std::vector<Bits> smsByRoom_;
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
          slots_(device, blocksPerSm_, clusterSize_), endings_(sms_.size()) {}

    /// From the last to go back to the first, each earlier block takes the slots that its share adds.
    void hold(std::vector<HeldRoom> held) {
        std::ranges::sort(held, std::greater(), &HeldRoom::untilNs);
        std::vector<double> shares(sms_.size());
        for (const auto& [sm, untilNs, share] : held)
            for (shares[sm] += share; slots_.roomOf(sm) > std::max(0.0, (1 - shares[sm]) * blocksPerSm_ + 1e-6);
                 slots_.change(sm, -1))
                retiring_.emplace(static_cast<double>(untilNs), sm);
    }

    std::vector<BlockRecord> run() {
        double now = 0;
        for (std::int64_t next = 0; next < std::ssize(records_) / clusterSize_;) {
            while (!endings_.isEmpty() && nextEndNs() <= now) endNext();
            for (; !retiring_.empty() && retiring_.top().first <= now; retiring_.pop())
                slots_.change(retiring_.top().second, 1);
            if (const auto sms = slots_.choose(); !sms.empty()) {
                start(next++, sms, now);
                now += pace_.startIntervalNs * clusterSize_;
                continue;
            }
            while (!endings_.isEmpty() && (retiring_.empty() || nextEndNs() <= retiring_.top().first)) endNext();
            now = std::max(now, retiring_.top().first);
        }
        while (!endings_.isEmpty()) endNext();
        return std::move(records_);
    }

private:
    static std::int64_t wholeNs(double time) { return static_cast<std::int64_t>(std::nearbyint(time)); }

    void start(std::int64_t cluster, std::span<const int> sms, double now) {
        for (int rank = 0; const int sm : sms) {
            const auto block = clusterSize_ == 1 ? cluster : execution_.shape.blockOf(cluster, rank++);
            slots_.change(sm, -1);
            records_[block] = {wholeNs(now), 0, sm, sm};
            // Neighbours mostly cost the same.
            const BlockCost& cost = execution_.costs[block];
            if (!latestCost_ || cost != *latestCost_) latestDemand_ = model_.demandOf(*(latestCost_ = &cost));
            sms_[sm].add(block, latestDemand_, now);
            expectEnd(sm);
        }
    }

    void expectEnd(int sm) { endings_.set(sm, sms_[sm].nextEndNs()); }
    double nextEndNs() const { return sms_[endings_.first()].nextEndNs(); }

    void endNext() {
        const int sm = endings_.first();
        const double time = nextEndNs();
        const std::uint32_t block = sms_[sm].finishNext();
        records_[block].endNs = wholeNs(time);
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
    Slots slots_;
    Tournament endings_;
    Retirements retiring_;
    const BlockCost* latestCost_ = nullptr;
    Demand latestDemand_{};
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
