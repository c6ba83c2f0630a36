#include "core/sim/grid.h"

#include "core/base/i18n.h"
#include "core/sim/checks/grid_checks.h"
#include "core/sim/cluster.h"
#include "core/sim/sample.h"
#include "core/sim/tracing/launch_tracer.h"

#include <sched.h>

#include <chrono>
#include <future>
#include <list>
#include <utility>

namespace gg::sim {
namespace {

class GridRun {
public:
    /// Without `following` nothing is checked. `undo` may be null.
    GridRun(const Program& program, GlobalMemory& memory, const Conditions& conditions,
            std::optional<Following> following, Undo* undo, LaunchTracer* tracer = nullptr)
        : program_(program), memory_(memory), conditions_(conditions), undo_(undo), tracer_(tracer),
          sample_(program.shape, options_.sampleBlocks), end_(sample_.count()) {
        execution_.costs.resize(program.shape.grid.volume());
        execution_.shape = program.shape;
        watchdog_.mostInstructions = options_.mostInstructions.value_or(INT64_MAX);
        if (tracer) turn_ = next_ = program.shape.clusterOf(tracer->firstBlock());
        if (following) checks_.emplace(program, *conditions.checks, *following);
        if (!options_.detail) return;
        const std::int64_t blocks = program.shape.grid.volume();
        execution_.detail.emplace().busyLanes.resize(
            sample_.isWhole() ? maskedWarps(blocks, program.shape.warpsPerBlock()) : 0);
        log_.emplace(options_.detail->blocks, program.shape.warpsPerBlock());
        for (const auto& buffer : hooks_.buffers) std::ranges::fill(buffer.uses, 0);
    }

    /// Returns false if the launch must be run again more carefully: because the blocks of two threads met in memory,
    /// which leaves it to chance who came first, or because following a few blocks has not ruled out a race.
    bool run(unsigned threads) {
        const bool isThorough = checks_ && checks_->isThorough();
        if (program_.blocksInteract) {
            onThreads(1, [&](Tools& tools) { runInterleaved(tools); });
        } else if (threads == 1 || !isThorough) {
            onThreads(threads, [&](Tools& tools) { runShare(tools, threads, true); });
        } else { // The blocks that are followed for races must share a thread.
            onThreads(1, [&](Tools& tools) { runFollowed(tools); });
            const std::int64_t rest = next_;
            if (rest < end_) onThreads(threads, [&](Tools& tools) { runShare(tools, threads, false); });
            if (rest < end_) onThreads(1, [&](Tools& tools) { runEdges(tools, rest); });
        }
        const Ledger& ledger = ledger_.value();
        // Clusters do not run in the order of their blocks, so what ran beside a fault cannot be told apart by that.
        if (threads > 1 &&
            (ledger.haveThreadsMet() || ledger.mixesAtomics() || (fault_ && program_.shape.hasClusters())))
            return false;
        if (!checks_ || isThorough) return true;
        return fault_ ? fault_->finding.kind == FindingKind::Timeout : checks_->isClear(ledger);
    }

    bool haveBlocksMet() const { return ledger_.value().haveBlocksMet(); }

    Execution finish(std::string& printed) {
        // After a fault, later blocks have run only if they took turns with that one, or by the chance of another
        // thread.
        const std::int64_t last =
            fault_ && !program_.shape.hasClusters() ? sample_.clusterOf(end_) : program_.shape.grid.volume();
        printed += printout_.text(program_.blocksInteract ? program_.shape.grid.volume() : last);
        if (checks_) execution_.checked = checks_->report(ledger_.value(), fault_ ? std::optional(last) : std::nullopt);
        if (fault_) {
            fault_->before = std::move(execution_.checked);
            throw KernelFault(*fault_);
        }
        tellUses();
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
        Updates updates;
        std::optional<Observer> observer;
        std::optional<GridChecks::Share> seen;
        std::int64_t untoldEnds = 0, toldAt = 0; ///< The latter counts instructions.
    };

    struct Running {
        Cluster cluster;
        std::deque<Block> blocks;
        std::deque<BlockChecks> checks;
        std::int64_t stretch = 0;

        Running(GridRun& run, Tools& tools) {
            while (std::ssize(blocks) < run.clusterSize_) {
                Block& block =
                    blocks.emplace_back(run.program_, cluster, run.memory_, tools.traffic, tools.updates, run.printout_,
                                        run.watchdog_, tools.observer ? &*tools.observer : nullptr);
                block.launchTracer = run.tracer_;
                if (tools.seen) block.checks = &checks.emplace_back(block, tools.seen->hazards, tools.seen->sightings);
            }
        }
    };

    void tellUses() {
        const auto pages = ledger_.value().pages();
        execution_.footprint = footprintOf(pages, memory_, sample_.scale());
        execution_.mappedPages = mappedPagesOf(pages, memory_);
        const bool isChecked = checks_ && !conditions_.checks->memory.empty();
        if (!isChecked && !conditions_.undo) return;
        auto uses = usesOf(pages, memory_);
        for (const CheckedMemory& checked :
             isChecked ? std::span(conditions_.checks->memory) : std::span<const CheckedMemory>())
            if (const auto use = std::ranges::lower_bound(uses, checked.start, {}, &CheckedUse::memory);
                use != uses.end() && use->memory == checked.start)
                execution_.checked.uses.push_back(*use);
        if (conditions_.undo) execution_.uses = std::move(uses);
    }

    /// Gives each of so many new host threads its tools, and waits for them all.
    void onThreads(unsigned threads, const std::function<void(Tools&)>& work) {
        std::vector<std::future<void>> parts;
        while (std::cmp_less(parts.size(), std::min<std::int64_t>(threads, sample_.count())))
            parts.push_back(std::async(std::launch::async, [&] {
                Tools tools{{program_.memoryInstructions, undo_}, Updates(turn_)};
                if (checks_) tools.seen.emplace(checks_->newShare());
                if (log_)
                    tools.observer.emplace(program_, options_.detail.value(), hooks_.buffers, *log_,
                                           execution_.detail.value().busyLanes);
                work(tools);
                tools.updates.finish();
                if (checks_) checks_->add(tools.seen.value());
                const std::scoped_lock lock(mutex_);
                if (ledger_)
                    ledger_->add(std::move(tools.traffic.ledger));
                else
                    ledger_.emplace(std::move(tools.traffic.ledger));
                execution_.readUnlisted.merge(tools.traffic.readUnlisted);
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

    void start(Running& running, Tools& tools, std::int64_t stretch, bool mayBeFollowed) {
        running.stretch = stretch;
        running.cluster.start(sample_.clusterOf(stretch));
        const bool isFollowed =
            mayBeFollowed && checks_ && checks_->start(tools.seen.value(), sample_.clusterOf(stretch));
        for (BlockChecks& checks : running.checks) checks.start(isFollowed);
        if (!isFollowed) return;
        for (Block& block : running.blocks) block.isLookedAt = true;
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
            for (const BlockChecks& checks : running.checks) tools.seen.value().addEnded(checks);
        } catch (const KernelFault& fault) {
            const std::scoped_lock lock(mutex_);
            if (stretch < end_) fault_ = fault;
            end_ = std::min(end_.load(), stretch);
        }
        // Threads that told of each tiny block would spend their time on this one word.
        if (++tools.untoldEnds >= 256 || tools.traffic.instructions - tools.toldAt > 10'000) {
            ended_.fetch_add(std::exchange(tools.untoldEnds, 0), std::memory_order_relaxed);
            tools.toldAt = tools.traffic.instructions;
        }
        return true;
    }

    void runFollowed(Tools& tools) {
        for (Running running(*this, tools); next_ < end_ && checks_.value().followsAll(); advance(running, tools))
            start(running, tools, next_++, true);
    }

    void runEdges(Tools& tools, std::int64_t first) {
        Running running(*this, tools);
        for (auto stretch = first; stretch < end_; ++stretch) {
            if (!isAtEdge(stretch)) continue;
            start(running, tools, stretch, true);
            advance(running, tools);
        }
    }

    /// If it follows none, it leaves the blocks at the edges to `runEdges`.
    void runShare(Tools& tools, unsigned threads, bool mayFollow) {
        Running running(*this, tools);
        const std::int64_t batch = std::clamp<std::int64_t>(sample_.count() / (std::int64_t{64} * threads), 1, 256);
        for (std::int64_t first = 0; first < end_;) {
            first = next_.fetch_add(batch);
            if (program_.hasGlobalAtomics) tools.updates.startBatch(first, first + batch);
            for (auto stretch = first; stretch < std::min(first + batch, end_.load()); ++stretch) {
                if (!mayFollow && isAtEdge(stretch)) continue;
                start(running, tools, stretch, mayFollow);
                advance(running, tools);
            }
        }
    }

    /// A block that seems to wait lets the next one start, up to the number that the GPU would hold.
    void runInterleaved(Tools& tools) {
        std::list<Running> resident;
        std::list<Running> spare;
        while (!fault_ && (next_ < end_ || !resident.empty())) {
            if (next_ < end_ &&
                (resident.empty() || std::ssize(resident) < conditions_.residentBlocks / clusterSize_)) {
                if (spare.empty()) spare.emplace_back(*this, tools);
                resident.splice(resident.begin(), spare, spare.begin());
                start(resident.front(), tools, next_++, true);
            }
            if (advance(resident.front(), tools))
                spare.splice(spare.begin(), resident, resident.begin());
            else
                resident.splice(resident.end(), resident, resident.begin());
        }
    }

    const Program& program_;
    GlobalMemory& memory_;
    const Conditions& conditions_;
    const RecordOptions& options_ = conditions_.options;
    const RecordHooks& hooks_ = conditions_.hooks;
    std::int64_t clusterSize_ = program_.shape.cluster.volume();
    Undo* undo_;
    LaunchTracer* tracer_;
    std::optional<EventLog> log_;
    std::optional<GridChecks> checks_;
    Sample sample_;
    Execution execution_;
    std::atomic<std::int64_t> end_;
    std::optional<Ledger> ledger_; ///< Of all threads that have ended
    std::chrono::steady_clock::time_point startedAt_ = std::chrono::steady_clock::now();
    Progress seen_; ///< When it last made any
    Watchdog watchdog_;
    alignas(64) std::atomic<std::int64_t> turn_ = 0;
    alignas(64) std::atomic<std::int64_t> next_ = 0;
    std::atomic<std::int64_t> ended_ = 0;
    std::mutex mutex_;
    std::optional<KernelFault> fault_;
    Printout printout_;
};

/// Those that this process may run on, which in a container can be far fewer than the computer has.
unsigned usableCores() {
    cpu_set_t cores;
    return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : std::thread::hardware_concurrency();
}

/// How the first try follows the blocks. A small launch is followed whole, unless its kernel is well known.
Following firstFollowing(const Program& program, const Conditions& conditions) {
    constexpr std::int64_t fewClusters = 32, fewThreads = 16384;
    const Shape& shape = program.shape;
    const Following next = conditions.checks->history->next;
    const bool isSmall =
        shape.clusterGrid().volume() <= fewClusters || shape.grid.volume() * shape.block.volume() <= fewThreads;
    if (program.blocksInteract || conditions.options.mostInstructions) return Following::Thorough;
    return isSmall && next != Following::None ? Following::Thorough : next;
}

} // namespace

Execution execute(const Program& program, GlobalMemory& memory, const Conditions& conditions, std::string& printed) {
    const RecordOptions& options = conditions.options;
    unsigned threads = options.threads > 0 ? options.threads : usableCores();
    if (program.blocksInteract || options.mostInstructions || program.shape.clusterGrid().volume() == 1) threads = 1;
    auto following = options.checksHazards ? std::optional(firstFollowing(program, conditions)) : std::nullopt;
    Undo own;
    Undo& undo = conditions.undo ? *conditions.undo : own;
    while (true) {
        // A thorough check takes the blocks out of their order, which atomics must keep.
        if (following == Following::Thorough && program.hasGlobalAtomics) threads = 1;
        const bool isQuick = following && following != Following::Thorough;
        GridRun run(program, memory, conditions, following, isQuick || threads > 1 ? &undo : conditions.undo);
        if (run.run(threads)) return run.finish(printed);
        undo.restore();
        if (!isQuick || run.haveBlocksMet()) threads = 1;
        if (following) following = Following::Thorough;
    }
}

void executeTraced(const Program& program, GlobalMemory& memory, const Conditions& conditions, LaunchTracer& tracer) {
    GridRun alone(program, memory, conditions, std::nullopt, nullptr, &tracer);
    alone.run(1);
    std::string printed;
    alone.finish(printed);
}

} // namespace gg::sim
