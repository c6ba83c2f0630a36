#include "core/sim/sim_device.h"

#include "core/ptx/parser.h"
#include "core/sim/simulator.h"

namespace gg {
namespace {

class SimDevice final : public SteppingDevice {
public:
    explicit SimDevice(DeviceInfo info) : simulator_(std::move(info)) {}

    const DeviceInfo& info() const override { return simulator_.info; }
    std::int64_t timerStepNs() const override { return 0; }

    Memory allocate(std::size_t bytes, const std::string& name) override { return memory_.allocateOwned(bytes, name); }

    Memory allocatePinned(std::size_t bytes) override {
        return {{new char[bytes], std::default_delete<char[]>()}, bytes};
    }

    Memory hostView(const Memory& memory) const override {
        return {{memory.pointer, memory_.onHost(memory.pointer.get())}, memory.size};
    }

    std::int64_t copy(char* to, const char* from, std::size_t bytes) override {
        if (memory_.onHost(to) != memory_.onHost(from)) std::memmove(memory_.onHost(to), memory_.onHost(from), bytes);
        return sim::copyNs(info(), bytes);
    }

    void zero(char* memory, std::size_t bytes) override { std::memset(memory_.onHost(memory), 0, bytes); }

    Texture createTexture(const TextureLayout& layout, const char* texels) override {
        return memory_.createTexture(layout, texels);
    }

    Recording record(const KernelImage& kernel, const Shape& shape, const std::vector<std::string>& arguments,
                     const RecordOptions& options, const RecordHooks& hooks) override {
        return launch(kernel, shape, arguments, [&](const KernelCall& call) {
            return simulator_.launch(module_, call, options, hooks).recording;
        });
    }

    steps::Answer step(const KernelImage& kernel, const Shape& shape, const std::vector<std::string>& arguments,
                       const steps::Request& request, const RecordOptions& options, const RecordHooks& hooks) override {
        return launch(kernel, shape, arguments,
                      [&](const KernelCall& call) { return simulator_.step(module_, call, request, options, hooks); });
    }

private:
    template <class Run>
    std::invoke_result_t<Run, KernelCall> launch(const KernelImage& kernel, const Shape& shape,
                                                 const std::vector<std::string>& arguments, const Run& run) {
        if (kernel.plain != parsedText_) {
            module_.ptx = ptx::parse(kernel.plain);
            parsedText_ = kernel.plain;
        }
        try {
            auto result =
                run({0, kernel.entry, kernel.resources, shape, arguments, kernel.isCooperative, false, kernel.hints});
            endLaunch();
            return result;
        } catch (...) {
            endLaunch();
            throw;
        }
    }

    /// Each launch starts with new variables and an empty heap.
    void endLaunch() {
        simulator_.flushPrinted();
        module_.decoded.clear();
        module_.variables.clear();
        memory_.clearHeap();
    }

    sim::Simulator simulator_;
    sim::GlobalMemory& memory_ = simulator_.memory;
    std::string parsedText_;
    sim::LoadedModule module_;
};

} // namespace

std::unique_ptr<Device> openSimulator(const DeviceInfo& preset) { return std::make_unique<SimDevice>(preset); }

} // namespace gg
