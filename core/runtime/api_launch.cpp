// What nvcc's generated code calls, and the calls that launch kernels.
#include "core/runtime/call.h"
#include "core/runtime/images.h"

using namespace gg;
using namespace gg::runtime;

namespace {

struct Configuration {
    dim3 grid, block;
    size_t sharedBytes;
    cudaStream_t stream;
    const void* returnAddress;
};

/// A stack, since a launch's arguments may launch too.
thread_local std::vector<Configuration> configurations;

Module* moduleOf(void** handle) { return reinterpret_cast<Module*>(handle); }

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): nvcc chose these names
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
    Module& module = registry().modules.emplace_back();
    module.units = {ptxIn(wrapper)};
    return reinterpret_cast<void**>(&module);
}
/// Ours, not nvcc's: each object that was compiled separately calls this with the code of all of them.
void __cudaRegisterLinked(void** wrappers, void (*registerOwn)(void**)) {
    static void** const handle = [&] {
        void** const first = __cudaRegisterFatBinary(*wrappers);
        moduleOf(first)->needsLinking = true;
        while (*++wrappers) moduleOf(first)->units.push_back(ptxIn(*wrappers));
        return first;
    }();
    registerOwn(handle);
}
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}

void __cudaRegisterFunction(void** module, const char* host, char*, const char* entry, int, uint3*, uint3*, dim3*,
                            dim3*, int*) {
    registry().functions.try_emplace(host, Function{moduleOf(module), entry});
}
void __cudaRegisterVar(void** module, char* host, char*, const char* name, int, size_t, int, int) {
    registry().variables[host] = {moduleOf(module), name};
}
void __cudaRegisterManagedVar(void** module, void** pointer, char*, const char* name, int, size_t, int, int) {
    moduleOf(module)->managed.emplace_back(pointer, name);
}
char __cudaInitModule(void** module) {
    return call([&](Runtime& it) { it.load(*moduleOf(module)); }, "cudaInitModule") == cudaSuccess ? 1 : 0;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
    configurations.push_back({grid, block, sharedBytes, stream, __builtin_return_address(0)});
    return 0;
}
cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, void* stream) {
    if (configurations.empty())
        return callWithoutDevice(
            [] {
                throw Failure{cudaErrorMissingConfiguration, translated("a kernel was called like a function"),
                              translated("Launch it with <<<blocks, threads>>>.")};
            },
            "cudaLaunchKernel");
    const Configuration last = configurations.back();
    configurations.pop_back();
    chevronsReturnAddress() = last.returnAddress;
    std::tie(*grid, *block, *sharedBytes, *static_cast<cudaStream_t*>(stream)) =
        std::tie(last.grid, last.block, last.sharedBytes, last.stream);
    return cudaSuccess;
}
cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* host) {
    *kernel = static_cast<cudaKernel_t>(const_cast<void*>(host));
    return cudaSuccess;
}
cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                               cudaStream_t stream) {
    return cudaLaunchKernel(kernel, grid, block, arguments, sharedBytes, stream);
}
cudaError_t __cudaLaunchKernel_ptsz(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                                    cudaStream_t stream) {
    return cudaLaunchKernel(kernel, grid, block, arguments, sharedBytes, stream ? stream : cudaStreamPerThread);
}

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                             cudaStream_t stream) {
    return call([&](Runtime& it) { it.launch({kernel, shapeOf(grid, block, sharedBytes), arguments}, stream); });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                                        cudaStream_t stream) {
    return call([&](Runtime& it) { it.launch({kernel, shapeOf(grid, block, sharedBytes), arguments, true}, stream); });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* kernel, void** arguments) {
    return call([&](Runtime& it) {
        it.launch(requestOf(kernel, result(configuration), arguments), configuration->stream);
        // Such an event may come before the kernel's end, and need not.
        for (const auto& attribute : std::span(configuration->attrs, configuration->numAttrs)) {
            if (attribute.id == cudaLaunchAttributeProgrammaticEvent)
                it.record(attribute.val.programmaticEvent.event, configuration->stream);
            if (attribute.id == cudaLaunchAttributeLaunchCompletionEvent)
                it.record(attribute.val.launchCompletionEvent.event, configuration->stream);
        }
    });
}
