#include "core/sim/grid.h"

#include "core/base/numbers.h"
#include "core/sim/block.h"

#include <chrono>
#include <future>
#include <list>
#include <map>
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
    /// Not always the first of its stretch, which would fall into step with the grid's rows.
    std::int64_t blockOf(std::int64_t stretch) const {
        const std::int64_t first = firstOf(stretch);
        return count_ == blocks_ ? first : first + (stretch * 0x9e3779b9 >> 8) % (firstOf(stretch + 1) - first);
    }

private:
    std::int64_t blocks_, count_;
};

class GridRun {
public:
    GridRun(const Program& program, GlobalMemory& memory, std::int64_t residentBlocks, const RecordOptions& options)
        : program_(program), memory_(memory), residentBlocks_(residentBlocks), options_(options),
          sample_(program.shape.grid.volume(), options.sampleBlocks), end_(sample_.count()) {
        execution_.costs.resize(program.shape.grid.volume());
    }

    /// Returns false if the blocks of two threads met in memory, which leaves it to chance who came first.
    bool run(unsigned threads, const RecordHooks& hooks) {
        memory_.takeFootprint();
        std::vector<std::future<void>> parts;
        for (unsigned thread = 1; thread <= std::min<std::int64_t>(threads, sample_.count()); ++thread)
            parts.push_back(std::async(std::launch::async, [=, this] {
                Traffic traffic(program_.memoryInstructions, thread);
                if (program_.blocksInteract)
                    runInterleaved(traffic);
                else
                    runShare(traffic, threads);
                const std::scoped_lock lock(mutex_);
                execution_.instructions += traffic.instructions;
            }));
        watch(parts, hooks);
        return !collided_;
    }

    Execution finish(std::string& printed) {
        for (const auto& [stretch, text] : printed_)
            if (stretch <= end_ || program_.blocksInteract) printed += text;
        if (fault_) std::rethrow_exception(fault_);
        const std::int64_t scale = ceilDiv(std::ssize(execution_.costs), sample_.count());
        execution_.footprint = memory_.takeFootprint(scale);
        execution_.hottestAtomics *= scale;
        return std::move(execution_);
    }

private:
    struct Running {
        Block block;
        std::int64_t stretch = 0;

        explicit Running(auto&&... arguments) : block(arguments...) {}
    };

    /// Reports progress and keeps the time until all threads are done.
    void watch(std::vector<std::future<void>>& parts, const RecordHooks& hooks) {
        using namespace std::chrono_literals;
        const auto start = std::chrono::steady_clock::now();
        Progress seen{0, sample_.count(), 0};
        for (auto& part : parts) {
            while (part.wait_for(100ms) == std::future_status::timeout) {
                const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
                if (const auto ended = ended_.load(); ended != seen.done) seen = {ended, seen.total, seconds};
                hooks.progress({seen.done, seen.total, seconds});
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
                throw KernelFault("timeout",
                                  "The launch was still running when the time was up. Allow more time with --timeout.");
            std::fill(execution_.costs.begin() + sample_.firstOf(stretch),
                      execution_.costs.begin() + sample_.firstOf(stretch + 1), block.takeCost());
        } catch (const KernelFault&) {
            const std::scoped_lock lock(mutex_);
            if (stretch < end_) fault_ = std::current_exception();
            end_ = std::min(end_.load(), stretch);
        }
        if (block.printed.empty()) return true;
        constexpr std::size_t mostPrinted = 16 << 20;
        const std::scoped_lock lock(mutex_);
        printedBytes_ += block.printed.size();
        printed_[stretch] = std::exchange(block.printed, {});
        // Like a GPU's, the buffer is bounded. The last blocks go, whichever thread ran them.
        for (; printedBytes_ > mostPrinted && printed_.size() > 1; printed_.erase(std::prev(printed_.end())))
            printedBytes_ -= printed_.rbegin()->second.size();
        return true;
    }

    void runShare(Traffic& traffic, unsigned threads) {
        Running running(program_, memory_, traffic, mustStop_);
        const std::int64_t batch = std::clamp<std::int64_t>(sample_.count() / (std::int64_t{64} * threads), 1, 256);
        for (auto first = next_.fetch_add(batch); first < end_ && !collided_; first = next_.fetch_add(batch)) {
            for (auto stretch = first; stretch < std::min(first + batch, end_.load()); ++stretch) {
                start(running, stretch);
                advance(running);
                ended_.fetch_add(1, std::memory_order_relaxed);
            }
            if (traffic.hasCollided()) mustStop_ = collided_ = true;
        }
    }

    /// A block that seems to wait lets the next one start, up to the number that the GPU would hold.
    void runInterleaved(Traffic& traffic) {
        std::list<Running> resident;
        std::list<Running> spare;
        while (!fault_ && (next_ < end_ || !resident.empty())) {
            if (next_ < end_ && std::ssize(resident) < residentBlocks_) {
                if (spare.empty()) spare.emplace_back(program_, memory_, traffic, mustStop_);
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
        for (const auto& [line, count] : traffic.atomicsByLine)
            execution_.hottestAtomics = std::max(execution_.hottestAtomics, count);
    }

    const Program& program_;
    GlobalMemory& memory_;
    std::int64_t residentBlocks_;
    RecordOptions options_;
    Sample sample_;
    Execution execution_;
    std::atomic<std::int64_t> end_;
    std::atomic<bool> mustStop_ = false, collided_ = false;
    alignas(64) std::atomic<std::int64_t> next_ = 0;
    std::atomic<std::int64_t> ended_ = 0;
    std::mutex mutex_;
    std::exception_ptr fault_;
    std::map<std::int64_t, std::string> printed_;
    std::size_t printedBytes_ = 0;
};

} // namespace

Execution execute(const Program& program, GlobalMemory& memory, std::int64_t residentBlocks,
                  const RecordOptions& options, const RecordHooks& hooks, std::string& printed) {
    const unsigned threads = options.threads > 0 ? options.threads : std::thread::hardware_concurrency();
    if (threads > 1 && !program.blocksInteract) {
        if (GridRun together(program, memory, residentBlocks, options); together.run(threads, hooks))
            return together.finish(printed);
        hooks.restore();
    }
    GridRun alone(program, memory, residentBlocks, options);
    alone.run(1, hooks);
    return alone.finish(printed);
}

} // namespace gg::sim
