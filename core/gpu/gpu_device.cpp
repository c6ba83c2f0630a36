#include "core/gpu/gpu_device.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/gpu/gpu_tensor_map.h"
#include "core/gpu/gpu_texture.h"
#include "core/gpu/print_buffer.h"
#include "core/gpu/query.h"
#include "core/gpu/recorder.h"
#include "core/probes/detail_recorder.h"
#include "core/probes/stamps.h"

#include <bit>
#include <cmath>
#include <deque>

namespace gg {
namespace {

/// The plain or the probed form of a kernel.
class LoadedKernel {
public:
    LoadedKernel(const std::string& cubin, const KernelImage& image, const DeviceInfo& device)
        : module(cubin, image.globals), function(module.kernel(image.entry, device)) {}

    int attribute(CUfunction_attribute which) const {
        int value = 0;
        GG_CUDA(cuFuncGetAttribute, &value, which, function);
        return value;
    }

    int blocksPerSm(const Shape& shape) const {
        int blocks = 0;
        GG_CUDA(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, function, static_cast<int>(shape.block.volume()),
                shape.sharedBytes);
        return blocks;
    }

    GpuModule module;
    CUfunction function;
};

/// A short kernel's time varies, so it is taken several times. A long kernel gains nothing from warm caches.
int roundsAfterWarmUp(double firstRunNs) {
    if (firstRunNs < 200e3) return 3;
    return firstRunNs < 20e6 ? 1 : 0;
}

/// It is sized once, since a GPU's context lasts while other devices are used, and may have printed by then.
const PrintBuffer& printBufferOf(const DeviceInfo& gpu) {
    static std::map<int, PrintBuffer> buffers;
    const auto [entry, isNew] = buffers.try_emplace(gpu.ordinal(), gpu);
    if (isNew) entry->second.resize(32 << 20); // A single launch has no host code that could ask for more.
    return entry->second;
}

class GpuDevice final : public Device {
public:
    GpuDevice(DeviceInfo info, const std::string& recorder) : info_(std::move(info)), recorder_(info_, recorder) {}

    const DeviceInfo& info() const override { return info_; }
    std::int64_t timerStepNs() const override { return recorder_.timerStepNs(); }
    Memory allocate(std::size_t bytes, const std::string&) override { return allocateOnGpu(bytes); }

    Memory allocatePinned(std::size_t bytes) override { return allocatePinnedForGpu(bytes); }

    Texture createTexture(const TextureLayout& layout, const char* texels) override {
        return createGpuTexture(layout, texels);
    }

    std::string encode(const TensorMap& map) override {
        if (info_.architecture() < 90)
            throw Refusal("the launch takes a tensor map, and the {} has no TMA; run it on sim:h100", info_.name);
        return encodedForGpu(map);
    }

    std::int64_t copy(char* to, const char* from, std::size_t bytes) override {
        return std::llround(recorder_.time([&] { queueCopy(to, from, bytes); }));
    }

    void zero(char* memory, std::size_t bytes) override {
        GG_CUDA(cuMemsetD8Async, std::bit_cast<CUdeviceptr>(memory), 0, bytes, nullptr);
    }

    Recording record(const KernelImage& image, const Shape& shape, const std::vector<std::string>& arguments,
                     const RecordOptions& options, const RecordHooks& hooks) override {
        if (image.isCooperative && queryAttribute(info_, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH) == 0)
            throw Refusal("the kernel synchronizes its whole grid, and the {} has no cooperative launches here; the "
                          "simulator can run it",
                          info_.name);
        const Loaded& loaded = load(image);
        auto pointers = pointersTo(arguments);
        const auto run = [&](const LoadedKernel& kernel) {
            hooks.restore();
            kernel.module.resetGlobals();
            for (const auto& [name, bytes] : hooks.variables)
                if (const auto variable = kernel.module.variable(name); variable.size() == bytes.size())
                    queueCopy(variable.data(), bytes.data(), bytes.size());
            const auto launches = [&] {
                for (int k = 0; k < options.launchesPerRound; ++k)
                    queueLaunch(kernel.function, shape, pointers, image.isCooperative);
            };
            const double ns = recorder_.time(launches, options.timeoutSeconds.value_or(defaultTimeoutSeconds));
            printBuffer_.takeCalls(kernel.module, options.launchesPerRound);
            return ns / options.launchesPerRound;
        };
        if (options.detail)
            return {.detail = detailRecorder_.record(image.sites.size(), shape, *options.detail, hooks.buffers,
                                                     [&](char* state) {
                                                         pointers.push_back(static_cast<void*>(&state));
                                                         run(loaded.probed);
                                                     })};

        Slots slots(shape, image.countsCycles);
        if (slotMemory_.size < slots.bytes()) slotMemory_ = allocateOnGpu(slots.bytes() + slots.bytes() / 2);
        slots.address = slotMemory_.pointer.get();
        // The plain kernel gets these too, but reads only its own arguments.
        pointers.insert(pointers.end(), {static_cast<void*>(&slots.address), &slots.perBlock});
        const auto time = [&](const LoadedKernel& kernel) {
            zero(slots.address, slots.bytes());
            return run(kernel);
        };

        // The first run of each form warms the caches.
        std::vector plain{time(loaded.plain)};
        std::vector probed{time(loaded.probed)};
        const int rounds = options.rounds > 0 ? options.rounds : roundsAfterWarmUp(plain[0]);
        if (rounds > 0) plain = probed = {};
        for (int round = 0; round < rounds; ++round) {
            plain.push_back(time(loaded.plain));
            probed.push_back(time(loaded.probed));
        }
        const std::int64_t stepNs = std::max(timerStepNs(), options.timerRoundingNs);
        return {recorder_.readBlocks(slots, stepNs).records,
                {.timerStepNs = stepNs,
                 .usedCycles = image.countsCycles,
                 .plainNs = median(plain),
                 .probedNs = median(probed),
                 .plainBlocksPerSm = loaded.plain.blocksPerSm(shape),
                 .probedBlocksPerSm = loaded.probed.blocksPerSm(shape),
                 .probedRegisters = loaded.probed.attribute(CU_FUNC_ATTRIBUTE_NUM_REGS),
                 .clustersPerGpu = shape.hasClusters() ? activeClusters(loaded.probed.function, shape) : 0}};
    }

private:
    struct Loaded {
        KernelImage image;
        LoadedKernel plain, probed;
    };

    const Loaded& load(const KernelImage& image) {
        const auto found = std::ranges::find(loaded_, image, &Loaded::image);
        if (found != loaded_.end()) return *found;
        constexpr std::size_t kept = 64;
        if (loaded_.size() == kept) loaded_.pop_front();
        return loaded_.emplace_back(Loaded{image, {image.plain, image, info_}, {image.probed, image, info_}});
    }

    DeviceInfo info_;
    Recorder recorder_;
    const PrintBuffer& printBuffer_ = printBufferOf(info_);
    Memory slotMemory_;
    DetailRecorder detailRecorder_{*this};
    std::deque<Loaded> loaded_;
};

} // namespace

std::unique_ptr<Device> openGpu(const DeviceInfo& info, const std::string& recorder) {
    return std::make_unique<GpuDevice>(info, recorder);
}

} // namespace gg
