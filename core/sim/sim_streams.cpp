#include "core/sim/sim_streams.h"

#include "core/base/error.h"
#include "core/base/scoped_value.h"
#include "core/ptx/parser.h"
#include "core/sim/family.h"
#include "core/sim/managed_pages.h"
#include "core/sim/simulator.h"

#include <deque>

namespace gg {
namespace {

class SimStreams final : public Streams {
public:
    SimStreams(DeviceInfo info, SimulationLimits limits) : simulator_(std::move(info)), limits_(std::move(limits)) {
        memory_.restsAddresses = true;
    }

    std::int64_t timerStepNs() const override { return 0; }
    std::int64_t nowNs() const override { return hostNs_; }
    void noteCall() override { hostNs_ += callNs; }

    Memory allocate(std::size_t bytes, MemoryKind kind, const std::string& name) override {
        if (kind == MemoryKind::Device && bytes > static_cast<std::size_t>(freeBytes()))
            throw Refusal("the device's memory is full");
        Memory memory = memory_.allocateOwned(bytes, name, kind != MemoryKind::Device);
        if (kind == MemoryKind::Pinned) return onHostSide(memory);
        if (kind != MemoryKind::Managed) return memory;
        pages_.add(memory.bytes());
        return {{memory.pointer.get(), [this, memory](char* start) { pages_.remove(start); }}, bytes};
    }
    char* onHost(const char* address) const override { return memory_.onHost(const_cast<char*>(address)); }
    Memory pin(char* memory, std::size_t bytes) override {
        return onHostSide(memory_.allocateOwned(bytes, "registered memory", false, memory));
    }
    std::int64_t freeBytes() const override { return info_.memoryBytes - memory_.deviceBytes(); }
    void setHeapBytes(std::size_t bytes) override { memory_.mostHeapBytes = bytes; }
    void setStackBytes(std::size_t bytes) override { simulator_.stackBytes = bytes; }
    Texture createTexture(const TextureLayout& layout, const char* texels) override {
        return memory_.createTexture(layout, texels);
    }

    void advise(std::span<const char> managed, PageAdvice advice) override { pages_.advise(managed, advice); }
    std::vector<AwayPages> awayFromHost() const override { return pages_.awayFromHost(); }
    std::optional<AwayPages> touchOnHost(std::span<const char> memory, bool writes, const SourceLine& place) override {
        const auto whole = pages_.pagesAround(memory);
        if (whole.empty()) return std::nullopt;
        hostNs_ = pages_.fetch({.memory = memory, .isByDevice = false, .writes = writes, .place = place}, hostNs_);
        return AwayPages{whole, pages_.isOnBothSides(memory.data())};
    }

    int load(const std::string& code, const std::vector<std::string>&) override {
        modules_.push_back({ptx::parse(code)});
        return static_cast<int>(modules_.size()) - 1;
    }
    std::span<char> variable(int module, const std::string& name) override {
        const sim::Region* region = sim::placeVariable(modules_[module].ptx, name, memory_, modules_[module].variables);
        return region ? std::span(std::bit_cast<char*>(region->address), region->size) : std::span<char>();
    }

    int addStream(bool isBlocking, int) override {
        streams_.push_back({0, isBlocking});
        return static_cast<int>(streams_.size()) - 1;
    }

    void transfer(int stream, std::int64_t number, const Transfer& transfer) override {
        if (fault_) return;
        if (!transfer.isPrefetch) moveBytes(transfer);
        if (number == unrecorded) return;
        // Each direction over PCIe has one engine. Pageable memory goes through a pinned buffer, while the host waits.
        const bool isOnDevice =
            transfer.direction == Direction::Fill || transfer.direction == Direction::DeviceToDevice;
        const bool isStaged =
            !isOnDevice && (transfer.to.kind == MemoryKind::Pageable || transfer.from.kind == MemoryKind::Pageable);
        std::int64_t& engine = engines_[transfer.direction];
        const std::int64_t start = std::max(engine, readyAt(stream));
        const auto moved = static_cast<double>(transfer.bytes() * (transfer.direction == Direction::Fill ? 1 : 2));
        const std::span target(transfer.to.first,
                               transfer.to.at(transfer.height - 1, transfer.depth - 1) + transfer.width);
        const bool endsOnDevice = isOnDevice || transfer.direction == Direction::HostToDevice;
        if (transfer.isPrefetch) {
            engine = pages_.fetch({.memory = target, .isByDevice = endsOnDevice, .isPrefetch = true},
                                  start + sim::copyNs(info_, 0));
        } else {
            engine = start + (isOnDevice ? callNs + std::llround(moved / info_.memoryGbPerSecond)
                                         : sim::copyNs(info_, transfer.bytes() * (isStaged ? stagingCost : 1)));
            pages_.populate(target, endsOnDevice, start);
        }
        streams_[stream].endNs = engine;
        if (isStaged && !isInGraph_) hostNs_ = engine;
        timings_.push_back({number, start, engine - start});
    }

    std::optional<LaunchOutcome> launch(int stream, std::int64_t number, const KernelCall& call) override {
        if (fault_) return std::nullopt;
        LaunchOutcome outcome;
        const std::size_t printedBefore = simulator_.unflushedBytes();
        const std::int64_t readyNs =
            call.child ? family_.readyAt(*call.child) : readyAt(stream) + (isInGraph_ ? graphGapNs : callNs);
        Timing& timing = timings_.emplace_back(Timing{number, readyNs});
        bool hasTakenLong = false;
        const auto tellProgress = [&](const Progress& progress) {
            hasTakenLong = true;
            limits_.progress(progress);
        };
        try {
            sim::Launched launched = simulator_.launch(modules_[call.module], call,
                                                       {.timeoutSeconds = limits_.timeoutSeconds,
                                                        .sampleBlocks = limits_.sampleBlocks,
                                                        .checksHazards = call.checks != nullptr},
                                                       {.progress = tellProgress},
                                                       {.readyNs = readyNs,
                                                        .hostNs = hostNs_,
                                                        .mayOverlap = streams_.size() > 1 || call.answers || call.child,
                                                        .awaitPages = std::bind_front(&SimStreams::awaitPages, this),
                                                        .isOfProgram = true});
            auto& blocks = launched.recording.blocks;
            timing = {number,
                      launched.startNs,
                      lastEndNs(blocks),
                      std::move(blocks),
                      launched.recording.simulatedInstructions,
                      launched.recording.sampledBlocks};
            outcome = {.report = std::move(launched.checked),
                       .instructions = timing.instructions,
                       .isEstimate = timing.sampledBlocks > 0,
                       .children = std::move(launched.children)};
            if (call.answers || call.child) family_.add(timing, call.child, outcome.children);
            if (std::exchange(keptBlocks_, keptBlocks_ + std::ssize(timing.blocks)) >= mostProgramBlocks)
                timing.blocks = std::vector<BlockRecord>();
        } catch (const KernelFault& fault) {
            outcome = {fault.before, fault};
            fault_ = std::current_exception();
        }
        streams_[stream].endNs = std::max(streams_[stream].endNs, timing.startNs + timing.durationNs);
        if (hasTakenLong) limits_.progress({});
        outcome.hasPrinted = simulator_.unflushedBytes() > printedBefore;
        return outcome;
    }

    void callLibrary(int stream, std::int64_t number, const LibraryRun& run,
                     const std::vector<std::span<const char>>& operands) override {
        if (fault_) return;
        run(nullptr);
        std::int64_t& endNs = streams_[stream].endNs = readyAt(stream);
        for (const auto memory : operands) endNs = pages_.fetch({memory}, endNs);
        timings_.push_back({number, endNs});
    }

    void launchGraph(int, std::shared_ptr<void>&, bool, const std::function<void()>& queueNodes) override {
        const ScopedValue inGraph(isInGraph_, true);
        queueNodes();
    }

    std::function<std::string()> keep(int, std::span<const char> memory) override {
        return
            [bytes = std::string(memory_.onHost(memory.data()), memory.size())]() mutable { return std::move(bytes); };
    }

    Marker mark(int stream) override {
        return std::make_shared<std::int64_t>(streams_[stream].endNs = readyAt(stream));
    }
    void waitFor(int stream, const Marker& marker) override {
        streams_[stream].endNs = std::max(streams_[stream].endNs, timeOf(marker));
    }
    bool isIdle(int stream) override { return hasPassed(std::make_shared<std::int64_t>(readyAt(stream))); }
    bool hasPassed(const Marker& marker) override {
        if (timeOf(marker) <= hostNs_) awaitUntil(hostNs_);
        return timeOf(marker) <= hostNs_;
    }
    void await(const Marker& marker) override { awaitUntil(timeOf(marker)); }
    double nsBetween(const Marker& first, const Marker& second) override {
        return static_cast<double>(timeOf(second) - timeOf(first));
    }
    void awaitAll() override { awaitUntil(std::ranges::max(streams_, {}, &Stream::endNs).endNs); }

    bool canCollect() override { return true; }
    Collected collect() override { return {.timings = std::exchange(timings_, {}), .pageMoves = pages_.takeMoves()}; }

private:
    static constexpr std::int64_t callNs = 2000;    // A launch also takes this long from its turn to its first block.
    static constexpr std::int64_t graphGapNs = 700; // In a graph it takes this long.
    static constexpr std::size_t stagingCost = 3;

    struct Stream {
        std::int64_t endNs = 0;
        bool isBlocking = true;
    };

    static std::int64_t timeOf(const Marker& marker) { return *static_cast<std::int64_t*>(marker.get()); }

    Memory onHostSide(Memory memory) const {
        memory_.regionAt(std::bit_cast<Bits>(memory.pointer.get()))->isOnHost = true;
        return memory;
    }

    std::int64_t readyAt(int stream) const {
        std::int64_t time = std::max(hostNs_, streams_[stream].endNs);
        for (const Stream& other : std::span(streams_).first(stream == 0 ? streams_.size() : 1))
            if (other.isBlocking && streams_[stream].isBlocking) time = std::max(time, other.endNs);
        return time;
    }

    void moveBytes(const Transfer& transfer) const {
        for (std::size_t row = 0; row < transfer.height * transfer.depth; ++row) {
            const auto placeIn = [&](const Rows& rows) {
                return memory_.onHost(rows.at(row % transfer.height, row / transfer.height));
            };
            char* const to = placeIn(transfer.to);
            if (transfer.direction != Direction::Fill)
                std::memmove(to, placeIn(transfer.from), transfer.width);
            else if (transfer.valueBytes == 1)
                std::memset(to, static_cast<int>(transfer.value), transfer.width);
            else
                for (std::size_t at = 0; at < transfer.width; at += transfer.valueBytes)
                    std::memcpy(to + at, &transfer.value, transfer.valueBytes);
        }
    }

    std::int64_t awaitPages(const std::vector<sim::UsedPage>& used, std::int64_t timeNs) {
        for (const auto& [address, isWritten] : used)
            timeNs = pages_.fetch({.memory = {std::bit_cast<const char*>(address), 1}, .writes = isWritten}, timeNs);
        return timeNs;
    }

    /// As on a GPU, what kernels print and how they failed come out when the host waits.
    void awaitUntil(std::int64_t timeNs) {
        hostNs_ = std::max(hostNs_, timeNs);
        simulator_.flushPrinted();
        if (fault_) std::rethrow_exception(fault_);
    }

    sim::Simulator simulator_;
    const DeviceInfo& info_ = simulator_.info;
    sim::GlobalMemory& memory_ = simulator_.memory;
    sim::ManagedPages pages_{info_};
    sim::Family family_;
    bool isInGraph_ = false;
    SimulationLimits limits_;
    std::int64_t keptBlocks_ = 0;
    std::deque<sim::LoadedModule> modules_;
    std::vector<Stream> streams_{1};
    std::map<Direction, std::int64_t> engines_; ///< When each is free
    std::int64_t hostNs_ = 0;
    std::vector<Timing> timings_;
    std::exception_ptr fault_;
};

} // namespace

std::unique_ptr<Streams> openSimulatedStreams(const DeviceInfo& preset, SimulationLimits limits) {
    return std::make_unique<SimStreams>(preset, std::move(limits));
}

} // namespace gg
