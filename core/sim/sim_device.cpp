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

    Memory allocate(std::size_t bytes, const std::string& name) override {
        sim::Region& region = memory_.allocate(bytes);
        region.name = name;
        return {{std::bit_cast<char*>(region.address),
                 [this, address = region.address](char*) { memory_.release(address); }},
                bytes};
    }

    Memory allocatePinned(std::size_t bytes) override {
        return {{new char[bytes], std::default_delete<char[]>()}, bytes};
    }

    Memory hostView(const Memory& memory) const override {
        return {{memory.pointer, onHost(memory.pointer.get())}, memory.size};
    }

    std::int64_t copy(char* to, const char* from, std::size_t bytes) override {
        if (onHost(to) != onHost(from)) std::memmove(onHost(to), onHost(from), bytes);
        return sim::copyNs(info_, bytes);
    }

    void zero(char* memory, std::size_t bytes) override { std::memset(onHost(memory), 0, bytes); }

    Texture createTexture(const TextureLayout& layout, const char* texels) override {
        Bits handle = 1;
        while (memory_.textures.contains(handle)) ++handle;
        memory_.textures[handle] = {layout, std::bit_cast<Bits>(texels)};
        return {handle, {nullptr, [this, handle](void*) { memory_.textures.erase(handle); }}};
    }

    Recording record(const KernelImage& kernel, const Shape& shape, const std::vector<std::string>& arguments,
                     const RecordOptions& options, const RecordHooks& hooks) override {
        if (kernel.plain != parsedText_) {
            module_ = ptx::parse(kernel.plain);
            parsedText_ = kernel.plain;
        }
        const Occupancy occupancy = occupancyOf(info_, kernel.resources, shape);
        const std::int64_t resident = std::int64_t{occupancy.blocksPerSm} * info_.smCount;
        const bool isSampled = options.sampleBlocks > 0 && options.sampleBlocks < shape.grid.volume();
        if (kernel.isCooperative && shape.grid.volume() > resident)
            throw Refusal(
                "the kernel synchronizes its whole grid, so all its blocks must fit on the GPU at once, and {} do",
                grouped(resident));
        if (kernel.isCooperative && isSampled)
            throw Refusal("the kernel synchronizes its whole grid, so a sample of its blocks cannot run");
        const auto program = sim::decode(module_, kernel.entry, shape, info_, arguments, memory_);
        const auto restore = [&] {
            hooks.restore();
            program.resetVariables();
        };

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
    template <class Byte> Byte* onHost(Byte* pointer) const {
        const auto address = std::bit_cast<Bits>(pointer);
        const sim::Region* region = memory_.regionAt(address);
        return region ? region->bytes + (address - region->address) : pointer;
    }

    DeviceInfo info_;
    sim::GlobalMemory memory_;
    std::string parsedText_;
    ptx::Module module_;
};

} // namespace

std::unique_ptr<Device> openSimulator(const DeviceInfo& preset) { return std::make_unique<SimDevice>(preset); }

} // namespace gg
