#include "core/sim/grid.h"

#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/sim/block.h"
#include "core/sim/tracing/launch_tracer.h"

#include <chrono>
#include <future>
#include <list>
#include <utility>

namespace gg::sim {
namespace {

/// The blocks that run. Each stands for a stretch of the grid, which is just itself unless the launch is sampled.
class Sample {
public:
    Sample(std::int64_t blocks, std::int64_t wanted)
        : blocks_(blocks), count_(wanted > 0 ? std::min(wanted, blocks) : blocks) {}

    std::int64_t count() const { return count_; }
    std::int64_t firstOf(std::int64_t stretch) const {
        return count_ == blocks_ ? stretch : stretch * blocks_ / count_;
    }
    /// Always taking the first block of a stretch could pick the same column of every row of the grid.
    std::int64_t blockOf(std::int64_t stretch) const {
        const std::int64_t first = firstOf(stretch);
        return count_ == blocks_ ? first : first + (stretch * 0x9e3779b9 >> 8) % (firstOf(stretch + 1) - first);
    }

private:
    std::int64_t blocks_, count_;
};

class GridRun {
public:
    GridRun(const Program& program, GlobalMemory& memory, std::int64_t residentBlocks, const RecordOptions& options,
            const RecordHooks& hooks, LaunchTracer* tracer = nullptr)
        : program_(program), memory_(memory), residentBlocks_(residentBlocks), options_(options), hooks_(hooks),
          tracer_(tracer), sample_(program.shape.grid.volume(), options.sampleBlocks), end_(sample_.count()) {
        execution_.costs.resize(program.shape.grid.volume());
        if (tracer) next_ = tracer->firstBlock();
        if (options.checksHazards) hazards_.emplace(program);
        if (!options.detail) return;
        execution_.detail.emplace();
        log_.emplace(options.detail->blocks, program.shape.warpsPerBlock());
        for (const auto& buffer : hooks.buffers) std::ranges::fill(buffer.uses, 0);
    }

    /// Returns false if the blocks of two threads met in memory, which leaves it to chance who came first.
    bool run(unsigned threads) {
        memory_.takeFootprint();
        std::vector<std::future<void>> parts;
        for (unsigned thread = 1; thread <= std::min<std::int64_t>(threads, sample_.count()); ++thread)
            parts.push_back(std::async(std::launch::async, [=, this] {
                Tools tools{{program_.memoryInstructions, thread}};
                if (log_) tools.observer.emplace(program_, options_.detail.value(), hooks_.buffers, *log_);
                if (program_.blocksInteract)
                    runInterleaved(tools);
                else
                    runShare(tools, threads);
                const std::scoped_lock lock(mutex_);
                execution_.instructions += tools.traffic.instructions;
                if (tools.observer) tools.observer->addTo(execution_.detail.value());
            }));
        try {
            watch(parts);
        } catch (...) {
            mustStop_ = true; // Otherwise the other threads would run on, with nobody to watch the time.
            throw;
        }
        return !collided_;
    }

    Execution finish(std::string& printed) {
        // After a fault, later blocks have run only if they took turns with that one, or by the chance of another
        // thread.
        const bool endsAtFault = fault_ && !program_.blocksInteract;
        printed += printout_.text(endsAtFault ? sample_.blockOf(end_) : program_.shape.grid.volume());
        if (fault_) std::rethrow_exception(fault_);
        const std::int64_t scale = ceilDiv(std::ssize(execution_.costs), sample_.count());
        execution_.footprint = memory_.takeFootprint(scale);
        execution_.hottestAtomics *= scale;
        if (hazards_) execution_.hazards = hazards_->findings();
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
    };

    struct Running {
        Block block;
        std::int64_t stretch = 0;
        Running(GridRun& run, Tools& tools)
            : block(run.program_, run.memory_, tools.traffic, run.printout_, run.mustStop_,
                    tools.observer ? &*tools.observer : nullptr, run.hazards_ ? &*run.hazards_ : nullptr) {
            block.launchTracer = run.tracer_;
        }
    };

    /// Reports progress and keeps the time until all threads are done.
    void watch(std::vector<std::future<void>>& parts) {
        using namespace std::chrono_literals;
        const auto start = std::chrono::steady_clock::now();
        Progress seen{0, sample_.count(), 0};
        for (auto& part : parts) {
            while (part.wait_for(100ms) == std::future_status::timeout) {
                const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
                if (const auto ended = ended_.load(); ended != seen.done) seen = {ended, seen.total, seconds};
                if (hooks_.progress) hooks_.progress({seen.done, seen.total, seconds});
                if (options_.timeoutSeconds ? seconds > *options_.timeoutSeconds
                                            : seconds - seen.seconds > defaultTimeoutSeconds)
                    mustStop_ = true;
            }
            part.get();
        }
    }

    void start(Running& running, std::int64_t stretch) const {
        running.stretch = stretch;
        running.block.start(sample_.blockOf(stretch));
    }

    /// Returns whether the block has ended. After a fault only earlier blocks go on, so the first one's is reported.
    bool advance(Running& running) {
        auto& [block, stretch] = running;
        try {
            if (!block.run()) return false;
            if (mustStop_)
                throw KernelFault(
                    FindingKind::Timeout,
                    translated("The launch was still running when the time was up. Allow more time with --timeout."));
            std::fill(execution_.costs.begin() + sample_.firstOf(stretch),
                      execution_.costs.begin() + sample_.firstOf(stretch + 1), block.takeCost());
        } catch (const KernelFault&) {
            const std::scoped_lock lock(mutex_);
            if (stretch < end_) fault_ = std::current_exception();
            end_ = std::min(end_.load(), stretch);
        }
        return true;
    }

    void runShare(Tools& tools, unsigned threads) {
        Running running(*this, tools);
        const std::int64_t batch = std::clamp<std::int64_t>(sample_.count() / (std::int64_t{64} * threads), 1, 256);
        for (auto first = next_.fetch_add(batch); first < end_ && !collided_; first = next_.fetch_add(batch)) {
            for (auto stretch = first; stretch < std::min(first + batch, end_.load()); ++stretch) {
                start(running, stretch);
                advance(running);
                ended_.fetch_add(1, std::memory_order_relaxed);
            }
            if (tools.traffic.hasCollided()) mustStop_ = collided_ = true;
        }
    }

    /// A block that seems to wait lets the next one start, up to the number that the GPU would hold.
    void runInterleaved(Tools& tools) {
        std::list<Running> resident;
        std::list<Running> spare;
        while (!fault_ && (next_ < end_ || !resident.empty())) {
            if (next_ < end_ && std::ssize(resident) < residentBlocks_) {
                if (spare.empty()) spare.emplace_back(*this, tools);
                resident.splice(resident.begin(), spare, spare.begin());
                start(resident.front(), next_++);
            }
            const bool ended = advance(resident.front());
            ended_ += ended ? 1 : 0;
            if (ended)
                spare.splice(spare.begin(), resident, resident.begin());
            else
                resident.splice(resident.end(), resident, resident.begin());
        }
        for (const auto& [line, count] : tools.traffic.atomicsByLine)
            execution_.hottestAtomics = std::max(execution_.hottestAtomics, count);
    }

    const Program& program_;
    GlobalMemory& memory_;
    std::int64_t residentBlocks_;
    RecordOptions options_;
    const RecordHooks& hooks_;
    LaunchTracer* tracer_;
    std::optional<EventLog> log_;
    std::optional<Hazards> hazards_;
    Sample sample_;
    Execution execution_;
    std::atomic<std::int64_t> end_;
    std::atomic<bool> mustStop_ = false, collided_ = false;
    alignas(64) std::atomic<std::int64_t> next_ = 0;
    std::atomic<std::int64_t> ended_ = 0;
    std::mutex mutex_;
    std::exception_ptr fault_;
    Printout printout_;
};

} // namespace

Execution execute(const Program& program, GlobalMemory& memory, std::int64_t residentBlocks,
                  const RecordOptions& options, const RecordHooks& hooks, std::string& printed) {
    const unsigned threads = options.threads > 0 ? options.threads : std::thread::hardware_concurrency();
    if (threads > 1 && !program.blocksInteract && !options.checksHazards) {
        if (GridRun together(program, memory, residentBlocks, options, hooks); together.run(threads))
            return together.finish(printed);
        hooks.restore();
    }
    GridRun alone(program, memory, residentBlocks, options, hooks);
    alone.run(1);
    return alone.finish(printed);
}

void executeTraced(const Program& program, GlobalMemory& memory, std::int64_t residentBlocks,
                   const RecordOptions& options, const RecordHooks& hooks, LaunchTracer& tracer) {
    GridRun alone(program, memory, residentBlocks, options, hooks, &tracer);
    alone.run(1);
    std::string printed;
    alone.finish(printed);
}

} // namespace gg::sim
