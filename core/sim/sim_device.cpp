#include "core/sim/sim_device.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/device/occupancy.h"
#include "core/ptx/parser.h"
#include "core/sim/timing.h"

#include <cmath>
#include <cstdio>

namespace gg {
namespace {

class SimDevice final : public Device {
public:
    explicit SimDevice(DeviceInfo info) : info_(std::move(info)) {}

    const DeviceInfo& info() const override { return info_; }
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
        return sim::copyNs(info_, bytes);
    }

    void zero(char* memory, std::size_t bytes) override { std::memset(memory_.onHost(memory), 0, bytes); }

    Texture createTexture(const TextureLayout& layout, const char* texels) override {
        return memory_.createTexture(layout, texels);
    }

    Recording record(const KernelImage& kernel, const Shape& shape, const std::vector<std::string>& arguments,
                     const RecordOptions& options, const RecordHooks& hooks) override {
        if (kernel.plain != parsedText_) {
            module_ = ptx::parse(kernel.plain);
            parsedText_ = kernel.plain;
        }
        const Occupancy occupancy = occupancyOf(info_, kernel.resources, shape);
        const std::int64_t resident = occupancy.blocksPerGpu;
        const bool isSampled = options.sampleBlocks > 0 && options.sampleBlocks < shape.grid.volume();
        if (kernel.isCooperative && shape.grid.volume() > resident)
            throw Refusal(
                "the kernel synchronizes its whole grid, so all its blocks must fit on the GPU at once, and {} do",
                grouped(resident));
        if (kernel.isCooperative && isSampled)
            throw Refusal("the kernel synchronizes its whole grid, so a sample of its blocks cannot run");
        memory_.clearHeap();
        sim::Variables variables;
        const auto program = sim::decode(module_, kernel.entry, shape, info_, arguments, memory_, variables);
        const auto resetVariables = [&] {
            for (const auto& [name, variable] : variables) {
                const auto given = hooks.variables.find(name);
                const std::string& bytes =
                    given != hooks.variables.end() && given->second.size() == variable.region->size ? given->second
                                                                                                    : variable.initial;
                std::fill(std::ranges::copy(bytes, variable.region->bytes).out,
                          variable.region->bytes + variable.region->size, 0);
            }
        };
        const auto restore = [&] { hooks.restore(), resetVariables(); };
        resetVariables();
        struct Printed {
            std::string text;
            ~Printed() { std::fwrite(text.data(), 1, text.size(), stdout); } // Also after a fault
        } printed;
        for (int area = FirstBufferArea; const auto& buffer : hooks.buffers) {
            sim::Region& region = *memory_.regionAt(std::bit_cast<Bits>(buffer.address));
            region.area = area++;
            region.isReadOnly = !buffer.mayBeWritten;
        }
        auto execution =
            sim::execute(program, memory_, resident, options, {restore, hooks.progress, hooks.buffers}, printed.text);
        return {sim::schedule(info_, occupancy, execution),
                {},
                isSampled ? options.sampleBlocks : 0,
                execution.instructions,
                std::move(execution.detail),
                std::move(execution.hazards)};
    }

private:
    DeviceInfo info_;
    sim::GlobalMemory memory_;
    std::string parsedText_;
    ptx::Module module_;
};

} // namespace

std::unique_ptr<Device> openSimulator(const DeviceInfo& preset) { return std::make_unique<SimDevice>(preset); }

} // namespace gg
