#include "core/sim/grid.h"

#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/sim/checks/grid_checks.h"
#include "core/sim/cluster.h"
#include "core/sim/tracing/launch_tracer.h"

#include <chrono>
#include <future>
#include <list>
#include <utility>

namespace gg::sim {
namespace {

/// The clusters that run, which are single blocks in most launches. Each stands for a stretch of the grid, which is
/// just itself unless the launch is sampled.
class Sample {
public:
    Sample(const Shape& shape, std::int64_t wantedBlocks)
        : clusters_(shape.clusterGrid().volume()),
          count_(wantedBlocks > 0 ? std::min(ceilDiv(wantedBlocks, shape.cluster.volume()), clusters_) : clusters_) {}

    std::int64_t count() const { return count_; }
    bool isWhole() const { return count_ == clusters_; }
    std::int64_t scale() const { return ceilDiv(clusters_, count_); }
    std::int64_t firstOf(std::int64_t stretch) const { return isWhole() ? stretch : stretch * clusters_ / count_; }
    /// Always taking the first of a stretch could pick the same column of every row of the grid.
    std::int64_t clusterOf(std::int64_t stretch) const {
        const std::int64_t first = firstOf(stretch);
        return isWhole() ? first : first + (stretch * 0x9e3779b9 >> 8) % (firstOf(stretch + 1) - first);
    }

private:
    std::int64_t clusters_, count_;
};

class GridRun {
public:
    GridRun(const Program& program, GlobalMemory& memory, std::int64_t residentBlocks, const RecordOptions& options,
            const RecordHooks& hooks, const LaunchChecks* checks, LaunchTracer* tracer = nullptr)
        : program_(program), memory_(memory), residentBlocks_(residentBlocks), options_(options), hooks_(hooks),
          tracer_(tracer), sample_(program.shape, options.sampleBlocks), end_(sample_.count()) {
        execution_.costs.resize(program.shape.grid.volume());
        execution_.shape = program.shape;
        watchdog_.mostInstructions = options.mostInstructions.value_or(INT64_MAX);
        if (tracer) next_ = program.shape.clusterOf(tracer->firstBlock());
        if (options.checksHazards) checks_.emplace(program, checks);
        if (!options.detail) return;
        const std::int64_t blocks = program.shape.grid.volume();
        execution_.detail.emplace().busyLanes.resize(
            sample_.isWhole() ? maskedWarps(blocks, program.shape.warpsPerBlock()) : 0);
        log_.emplace(options.detail->blocks, program.shape.warpsPerBlock());
        for (const auto& buffer : hooks.buffers) std::ranges::fill(buffer.uses, 0);
    }

    /// Returns false if the blocks of two threads met in memory, which leaves it to chance who came first.
    bool run(unsigned threads) {
        memory_.takeFootprint();
        if (program_.blocksInteract) {
            onThreads(1, [&](Tools& tools) { runInterleaved(tools); });
        } else if (threads == 1 || !checks_) {
            onThreads(threads, [&](Tools& tools) { runShare(tools, threads, threads == 1); });
        } else { // The blocks that are followed for races must share a thread.
            onThreads(1, [&](Tools& tools) { runFollowed(tools); });
            const std::int64_t rest = next_;
            if (rest < end_) onThreads(threads, [&](Tools& tools) { runShare(tools, threads, false); });
            if (rest < end_) onThreads(1, [&](Tools& tools) { runEdges(tools, rest); });
        }
        // Clusters do not run in the order of their blocks, so what ran beside a fault cannot be told apart by that.
        return !collided_ && !(fault_ && program_.shape.hasClusters());
    }

    Execution finish(std::string& printed) {
        // After a fault, later blocks have run only if they took turns with that one, or by the chance of another
        // thread.
        const std::int64_t last =
            fault_ && !program_.shape.hasClusters() ? sample_.clusterOf(end_) : program_.shape.grid.volume();
        printed += printout_.text(program_.blocksInteract ? program_.shape.grid.volume() : last);
        if (checks_) execution_.checked = checks_->report(memory_, fault_ ? std::optional(last) : std::nullopt);
        if (fault_) {
            fault_->before = std::move(execution_.checked);
            throw KernelFault(*fault_);
        }
        const std::int64_t scale = sample_.scale();
        execution_.footprint = memory_.takeFootprint(scale);
        execution_.hottestAtomics *= scale;
        if (log_) {
            log_->moveTo(execution_.detail.value());
            Observer::finish(execution_.detail.value(), hooks_.buffers);
        }
        return std::move(execution_);
    }

private:
    /// What each host thread has to itself.
    struct Tools {
        Traffic traffic;
        std::optional<Observer> observer;
        GridChecks::Share seen;
    };

    struct Running {
        Cluster cluster;
        std::deque<Block> blocks;
        std::deque<BlockChecks> checks;
        std::int64_t stretch = 0;

        Running(GridRun& run, Tools& tools) {
            while (std::ssize(blocks) < run.clusterSize_) {
                Block& block = blocks.emplace_back(run.program_, cluster, run.memory_, tools.traffic, run.printout_,
                                                   run.watchdog_, tools.observer ? &*tools.observer : nullptr);
                block.launchTracer = run.tracer_;
                if (run.checks_)
                    block.checks = &checks.emplace_back(block, run.checks_->hazards(), tools.seen.sightings);
            }
        }
    };

    /// Gives each of so many new host threads its tools, and waits for them all.
    void onThreads(unsigned threads, const std::function<void(Tools&)>& work) {
        std::vector<std::future<void>> parts;
        while (std::cmp_less(parts.size(), std::min<std::int64_t>(threads, sample_.count())))
            parts.push_back(std::async(std::launch::async, [&, thread = ++threadsUsed_] {
                Tools tools{{program_.memoryInstructions, thread}};
                if (log_)
                    tools.observer.emplace(program_, options_.detail.value(), hooks_.buffers, *log_,
                                           execution_.detail.value().busyLanes);
                work(tools);
                if (checks_) checks_->add(tools.seen, tools.traffic.haveBlocksMet());
                const std::scoped_lock lock(mutex_);
                execution_.instructions += tools.traffic.instructions;
                if (tools.observer) tools.observer->addTo(execution_.detail.value());
            }));
        try {
            for (auto& part : parts) watch(part);
        } catch (...) {
            watchdog_.mustStop = true; // Otherwise the other threads would run on, with nobody to watch the time.
            throw;
        }
    }

    /// Reports progress and keeps the time until the thread is done.
    void watch(std::future<void>& part) {
        using namespace std::chrono_literals;
        while (part.wait_for(100ms) == std::future_status::timeout) {
            const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - startedAt_).count();
            const std::int64_t ended = ended_;
            if (watchdog_.hasProgressed.exchange(false) || ended != seen_.done) seen_ = {ended, 0, seconds};
            if (hooks_.progress) hooks_.progress({ended * clusterSize_, sample_.count() * clusterSize_, seconds});
            const double stuckFor = seconds - seen_.seconds;
            if (options_.timeoutSeconds ? seconds <= *options_.timeoutSeconds : stuckFor <= defaultTimeoutSeconds)
                continue;
            watchdog_.isStuck = stuckFor > std::min(seconds / 2, defaultTimeoutSeconds);
            watchdog_.mustStop = true;
        }
        part.get();
    }

    std::int64_t blockOf(std::int64_t cluster, int rank) const {
        return clusterSize_ == 1 ? cluster : program_.shape.blockOf(cluster, rank);
    }

    bool isAtEdge(std::int64_t stretch) const { return checks_ && checks_->isAtEdge(sample_.clusterOf(stretch)); }

    void start(Running& running, std::int64_t stretch, bool mayBeFollowed) {
        running.stretch = stretch;
        running.cluster.start(sample_.clusterOf(stretch));
        const bool isFollowed = mayBeFollowed && checks_ && checks_->follows(sample_.clusterOf(stretch));
        for (BlockChecks& checks : running.checks) checks.start(isFollowed);
    }

    /// Returns whether the cluster has ended. After a fault only earlier ones go on, so the first one's is reported.
    bool advance(Running& running, Tools& tools) {
        const std::int64_t stretch = running.stretch;
        try {
            if (!running.cluster.run()) return false;
            if (watchdog_.mustStop)
                throw KernelFault({FindingKind::Timeout, 0,
                                   translated("The launch was still running when the time was up."),
                                   translated("Allow more time with --timeout.")});
            for (Block& block : running.blocks) {
                const BlockCost cost = block.takeCost();
                for (auto cluster = sample_.firstOf(stretch); cluster < sample_.firstOf(stretch + 1); ++cluster)
                    execution_.costs[blockOf(cluster, block.rank)] = cost;
            }
            for (const BlockChecks& checks : running.checks) tools.seen.addEnded(checks);
        } catch (const KernelFault& fault) {
            const std::scoped_lock lock(mutex_);
            if (stretch < end_) fault_ = fault;
            end_ = std::min(end_.load(), stretch);
        }
        ended_.fetch_add(1, std::memory_order_relaxed);
        if (tools.traffic.hasCollided()) watchdog_.mustStop = collided_ = true;
        return true;
    }

    void runFollowed(Tools& tools) {
        for (Running running(*this, tools); next_ < end_ && checks_.value().followsAll(); advance(running, tools))
            start(running, next_++, true);
    }

    void runEdges(Tools& tools, std::int64_t first) {
        Running running(*this, tools);
        for (auto stretch = first; stretch < end_ && !collided_; ++stretch) {
            if (!isAtEdge(stretch)) continue;
            start(running, stretch, true);
            advance(running, tools);
        }
    }

    /// A thread that is not alone leaves the blocks at the edges to `runEdges`.
    void runShare(Tools& tools, unsigned threads, bool isAlone) {
        Running running(*this, tools);
        const std::int64_t batch = std::clamp<std::int64_t>(sample_.count() / (std::int64_t{64} * threads), 1, 256);
        for (auto first = next_.fetch_add(batch); first < end_ && !collided_; first = next_.fetch_add(batch)) {
            for (auto stretch = first; stretch < std::min(first + batch, end_.load()); ++stretch) {
                if (!isAlone && isAtEdge(stretch)) continue;
                start(running, stretch, isAlone);
                advance(running, tools);
            }
        }
    }

    /// A block that seems to wait lets the next one start, up to the number that the GPU would hold.
    void runInterleaved(Tools& tools) {
        std::list<Running> resident;
        std::list<Running> spare;
        while (!fault_ && (next_ < end_ || !resident.empty())) {
            if (next_ < end_ && (resident.empty() || std::ssize(resident) < residentBlocks_ / clusterSize_)) {
                if (spare.empty()) spare.emplace_back(*this, tools);
                resident.splice(resident.begin(), spare, spare.begin());
                start(resident.front(), next_++, true);
            }
            if (advance(resident.front(), tools))
                spare.splice(spare.begin(), resident, resident.begin());
            else
                resident.splice(resident.end(), resident, resident.begin());
        }
        for (const auto& [line, count] : tools.traffic.atomicsByLine)
            execution_.hottestAtomics = std::max(execution_.hottestAtomics, count);
    }

    const Program& program_;
    GlobalMemory& memory_;
    std::int64_t residentBlocks_, clusterSize_ = program_.shape.cluster.volume();
    RecordOptions options_;
    const RecordHooks& hooks_;
    LaunchTracer* tracer_;
    std::optional<EventLog> log_;
    std::optional<GridChecks> checks_;
    Sample sample_;
    Execution execution_;
    std::atomic<std::int64_t> end_;
    unsigned threadsUsed_ = 0;
    std::chrono::steady_clock::time_point startedAt_ = std::chrono::steady_clock::now();
    Progress seen_; ///< When it last made any
    Watchdog watchdog_;
    std::atomic<bool> collided_ = false;
    alignas(64) std::atomic<std::int64_t> next_ = 0;
    std::atomic<std::int64_t> ended_ = 0;
    std::mutex mutex_;
    std::optional<KernelFault> fault_;
    Printout printout_;
};

} // namespace

Execution execute(const Program& program, GlobalMemory& memory, std::int64_t residentBlocks,
                  const RecordOptions& options, const RecordHooks& hooks, const LaunchChecks* checks,
                  std::string& printed) {
    const unsigned threads = options.threads > 0 ? options.threads : std::thread::hardware_concurrency();
    if (threads > 1 && !program.blocksInteract && !options.mostInstructions) {
        if (GridRun together(program, memory, residentBlocks, options, hooks, checks); together.run(threads))
            return together.finish(printed);
        hooks.restore();
    }
    GridRun alone(program, memory, residentBlocks, options, hooks, checks);
    alone.run(1);
    return alone.finish(printed);
}

void executeTraced(const Program& program, GlobalMemory& memory, std::int64_t residentBlocks,
                   const RecordOptions& options, const RecordHooks& hooks, LaunchTracer& tracer) {
    GridRun alone(program, memory, residentBlocks, options, hooks, nullptr, &tracer);
    alone.run(1);
    std::string printed;
    alone.finish(printed);
}

} // namespace gg::sim
