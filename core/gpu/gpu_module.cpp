#include "core/gpu/gpu_module.h"

#include <bit>

namespace gg {

Memory allocateOnGpu(std::size_t bytes) {
    CUdeviceptr address = 0;
    GG_CUDA(cuMemAlloc, &address, std::max<std::size_t>(bytes, 1));
    return {{std::bit_cast<char*>(address), [address](char*) { driver().cuMemFree(address); }}, bytes};
}

void queueCopy(char* to, const char* from, std::size_t bytes) {
    GG_CUDA(cuMemcpyAsync, std::bit_cast<CUdeviceptr>(to), std::bit_cast<CUdeviceptr>(from), bytes, nullptr);
}

GpuModule::GpuModule(const std::string& cubin, const std::vector<std::string>& globals) {
    CUmodule module = nullptr;
    GG_CUDA(cuModuleLoadData, &module, cubin.data());
    module_.reset(module, driver().cuModuleUnload);
    for (const auto& name : globals) {
        CUdeviceptr address = 0;
        std::size_t bytes = 0;
        // The assembler drops the variables that this entry does not use.
        if (driver().cuModuleGetGlobal(&address, &bytes, module, name.c_str()) != CUDA_SUCCESS) continue;
        globals_.push_back({std::bit_cast<char*>(address), allocateOnGpu(bytes)});
        queueCopy(globals_.back().initial.pointer.get(), globals_.back().address, bytes);
    }
}

CUfunction GpuModule::function(const std::string& name) const {
    CUfunction function = nullptr;
    GG_CUDA(cuModuleGetFunction, &function, module_.get(), name.c_str());
    return function;
}

void GpuModule::resetGlobals() const {
    for (const auto& [address, initial] : globals_) queueCopy(address, initial.pointer.get(), initial.size);
}

void queueLaunch(CUfunction function, const Shape& shape, std::vector<void*> arguments, bool cooperative) {
    const auto& [grid, block, shared] = shape;
    if (cooperative)
        GG_CUDA(cuLaunchCooperativeKernel, function, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared, nullptr,
                arguments.data());
    else
        GG_CUDA(cuLaunchKernel, function, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared, nullptr,
                arguments.data(), nullptr);
}

} // namespace gg
