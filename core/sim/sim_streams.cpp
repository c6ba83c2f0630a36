#include "core/sim/sim_streams.h"

#include "core/base/error.h"
#include "core/ptx/parser.h"
#include "core/sim/timing.h"

#include <deque>

namespace gg {
namespace {

class SimStreams final : public Streams {
public:
    SimStreams(DeviceInfo info, std::optional<double> timeoutSeconds)
        : info_(std::move(info)), timeoutSeconds_(timeoutSeconds) {}

    std::int64_t timerStepNs() const override { return 0; }
    std::int64_t nowNs() const override { return hostNs_; }
    void noteCall() override { hostNs_ += callNs; }

    Memory allocate(std::size_t bytes, MemoryKind kind, const std::string& name) override {
        if (kind == MemoryKind::Device && bytes > static_cast<std::size_t>(freeBytes()))
            throw Refusal("the device's memory is full");
        return memory_.allocateOwned(bytes, name, kind != MemoryKind::Device);
    }
    Memory pin(char* memory, std::size_t bytes) override {
        return memory_.allocateOwned(bytes, "registered memory", false, memory);
    }
    std::int64_t freeBytes() const override { return info_.memoryBytes - memory_.deviceBytes(); }
    void setHeapBytes(std::size_t bytes) override { memory_.mostHeapBytes = bytes; }
    Texture createTexture(const TextureLayout& layout, const char* texels) override {
        return memory_.createTexture(layout, texels);
    }

    int load(const std::string& code) override {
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
        for (std::size_t row = 0; row < transfer.height * transfer.depth && !transfer.isPrefetch; ++row) {
            const auto placeIn = [&](const Rows& rows) {
                return memory_.onHost(rows.at(row % transfer.height, row / transfer.height));
            };
            if (transfer.direction == Direction::Fill)
                std::memset(placeIn(transfer.to), transfer.value, transfer.width);
            else
                std::memmove(placeIn(transfer.to), placeIn(transfer.from), transfer.width);
        }
        // Each direction over PCIe has one engine. Pageable memory goes through a pinned buffer, while the host waits.
        const bool isOnDevice =
            transfer.direction == Direction::Fill || transfer.direction == Direction::DeviceToDevice;
        const bool isStaged =
            !isOnDevice && (transfer.to.kind == MemoryKind::Pageable || transfer.from.kind == MemoryKind::Pageable);
        const auto moved = static_cast<double>(transfer.bytes() * (transfer.direction == Direction::Fill ? 1 : 2));
        const std::int64_t duration = isOnDevice ? callNs + std::llround(moved / info_.memoryGbPerSecond)
                                                 : sim::copyNs(info_, transfer.bytes() * (isStaged ? stagingCost : 1));
        std::int64_t& engine = engines_[transfer.direction];
        const std::int64_t start = std::max(engine, readyAt(stream));
        streams_[stream].endNs = engine = start + duration;
        if (isStaged) hostNs_ = engine;
        timings_.push_back({number, start, duration});
    }

    void launch(int stream, std::int64_t number, const KernelCall& call) override {
        if (fault_) return;
        Timing& timing = timings_.emplace_back(Timing{number, readyAt(stream) + callNs});
        const Occupancy occupancy = occupancyOf(info_, call.resources, call.shape);
        try {
            const sim::Execution execution = execute(call, occupancy.blocksPerGpu);
            timing.instructions = execution.instructions;
            place(timing, occupancy, execution);
        } catch (const KernelFault& fault) {
            timing.fault = fault.finding();
            fault_ = std::current_exception();
        }
        streams_[stream].endNs = timing.startNs + timing.durationNs;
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
    std::vector<Timing> collect() override { return std::exchange(timings_, {}); }

private:
    static constexpr std::int64_t callNs = 2000; // Also from a launch's turn to its first block
    static constexpr std::size_t stagingCost = 3;

    struct Module {
        ptx::Module ptx;
        sim::Variables variables;
    };
    struct Stream {
        std::int64_t endNs = 0;
        bool isBlocking = true;
    };
    /// A kernel that later ones may have to share the GPU with.
    struct Placed {
        std::int64_t startNs, lastStartNs, endNs;
        std::vector<sim::HeldRoom> held;
    };

    static std::int64_t timeOf(const Marker& marker) { return *static_cast<std::int64_t*>(marker.get()); }

    std::int64_t readyAt(int stream) const {
        std::int64_t time = std::max(hostNs_, streams_[stream].endNs);
        for (const Stream& other : std::span(streams_).first(stream == 0 ? streams_.size() : 1))
            if (other.isBlocking && streams_[stream].isBlocking) time = std::max(time, other.endNs);
        return time;
    }

    /// As on a GPU, what kernels print and how they failed come out when the host waits.
    void awaitUntil(std::int64_t timeNs) {
        hostNs_ = std::max(hostNs_, timeNs);
        std::fwrite(printed_.data(), 1, printed_.size(), stdout);
        printed_.clear();
        if (fault_) std::rethrow_exception(fault_);
    }

    sim::Execution execute(const KernelCall& call, std::int64_t resident) {
        Module& module = modules_[call.module];
        const auto program =
            sim::decode(module.ptx, call.entry, call.shape, info_, call.arguments, memory_, module.variables);
        // All cores may be used only if the launch can be undone, and that takes a copy of all memory.
        const std::int64_t threads = call.shape.grid.volume() * call.shape.block.volume();
        const bool isWorthIt = !program.blocksInteract && threads >= 8192 &&
                               memory_.bytes() <= std::min<std::int64_t>(512 * threads, 1 << 30);
        const RecordHooks hooks{isWorthIt ? memory_.backUp() : nullptr, [](const Progress&) {}};
        return sim::execute(program, memory_, resident,
                            {.timeoutSeconds = timeoutSeconds_, .threads = isWorthIt ? 0U : 1U}, hooks, printed_);
    }

    /// A kernel places blocks only once those before it have placed all of theirs, in the room that they leave.
    void place(Timing& timing, const Occupancy& occupancy, const sim::Execution& execution) {
        const auto schedule = [&](const std::vector<sim::HeldRoom>& held) {
            timing.blocks = sim::schedule(info_, occupancy, execution, held);
            timing.durationNs = lastEndNs(timing.blocks);
        };
        schedule({});
        std::erase_if(placed_, [&](const Placed& kernel) { return kernel.endNs <= hostNs_; });
        std::vector<sim::HeldRoom> held;
        for (const Placed& kernel : placed_) {
            if (kernel.endNs <= timing.startNs || kernel.startNs >= timing.startNs + timing.durationNs) continue;
            timing.startNs = std::max(timing.startNs, kernel.lastStartNs);
            held.insert(held.end(), kernel.held.begin(), kernel.held.end());
        }
        for (auto& room : held) room.untilNs -= timing.startNs;
        std::erase_if(held, [](const sim::HeldRoom& room) { return room.untilNs <= 0; });
        if (!held.empty()) schedule(held);

        const std::int64_t waited = timing.blocks.front().startNs;
        timing.startNs += waited;
        timing.durationNs -= waited;
        for (auto& block : timing.blocks) block.startNs -= waited, block.endNs -= waited;
        if (streams_.size() == 1) return;
        Placed kernel{timing.startNs, timing.startNs + timing.blocks.back().startNs,
                      timing.startNs + timing.durationNs};
        for (const auto& block : timing.blocks)
            if (block.endNs > timing.blocks.back().startNs)
                kernel.held.push_back({block.sm, timing.startNs + block.endNs, 1.0 / occupancy.blocksPerSm});
        placed_.insert(std::ranges::upper_bound(placed_, kernel.startNs, {}, &Placed::startNs), std::move(kernel));
    }

    DeviceInfo info_;
    std::optional<double> timeoutSeconds_;
    sim::GlobalMemory memory_;
    std::deque<Module> modules_;
    std::vector<Stream> streams_{1};
    std::map<Direction, std::int64_t> engines_; ///< When each is free
    std::vector<Placed> placed_;                ///< By start
    std::int64_t hostNs_ = 0;
    std::vector<Timing> timings_;
    std::string printed_;
    std::exception_ptr fault_;
};

} // namespace

std::unique_ptr<Streams> openSimulatedStreams(const DeviceInfo& preset, std::optional<double> timeoutSeconds) {
    return std::make_unique<SimStreams>(preset, timeoutSeconds);
}

} // namespace gg
