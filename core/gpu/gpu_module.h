#pragma once

#include "core/device/device.h"
#include "core/gpu/driver.h"

namespace gg {

Memory allocateOnGpu(std::size_t bytes);
Memory allocatePinnedForGpu(std::size_t bytes);

/// Queues a copy between any two kinds of memory. Like all of the recorder's work, it goes on the default stream.
void queueCopy(char* to, const char* from, std::size_t bytes);

/// A cubin that is loaded on the current GPU.
class GpuModule {
public:
    /// `globals` names the variables that resetGlobals puts back.
    explicit GpuModule(const std::string& cubin, const std::vector<std::string>& globals = {});

    CUfunction function(const std::string& name) const;
    /// The same, allowed as much dynamic shared memory as the device has.
    CUfunction kernel(const std::string& name, const DeviceInfo& device) const;
    /// Empty if there is none: the assembler drops the variables that no entry uses.
    std::span<char> variable(const std::string& name) const;
    void resetGlobals() const;
    /// Where the probes count the calls of printf. It is empty in a module that has no probes or never prints.
    std::span<char> printCalls() const { return printCalls_; }

private:
    struct Global {
        char* address = nullptr;
        Memory initial;
    };
    std::shared_ptr<CUmod_st> module_;
    std::vector<Global> globals_;
    std::span<char> printCalls_;
};

/// Arguments as the driver takes them.
std::vector<void*> pointersTo(const std::vector<std::string>& arguments);
/// The driver's answer to how many clusters of this shape run at once.
int activeClusters(CUfunction function, const Shape& shape);
void queueLaunch(CUfunction function, const Shape& shape, std::vector<void*> arguments, bool cooperative = false,
                 CUstream stream = nullptr);

} // namespace gg
