// Code that the program loads as it runs. CUDA calls it a library here, and a module in the driver API.
#include "core/base/text.h"
#include "core/ptx/names.h"
#include "core/runtime/call.h"
#include "core/runtime/images.h"

using namespace gg;
using namespace gg::runtime;

namespace {

Module& loadedModule(Runtime& it, cudaLibrary_t handle) {
    for (Module& module : registry().modules) {
        if (static_cast<void*>(&module) != handle) continue;
        it.load(module);
        return module;
    }
    throw Failure{cudaErrorInvalidResourceHandle, translated("the module was never loaded")};
}

cudaKernel_t kernelNamed(Module& module, const std::string& name) {
    if (module.sourceOfEntry.contains(name)) return static_cast<cudaKernel_t>(const_cast<void*>(module.handleOf(name)));
    std::vector<std::string> names;
    for (const auto& [entry, source] : module.sourceOfEntry) names.push_back(entry);
    throw Failure{cudaErrorSymbolNotFound, i18n("the module has no kernel {}; it has {}", name, join(names)),
                  translated("C++ changes the names of functions. Declare the kernel extern \"C\" to keep its own.")};
}

} // namespace

// The options are for the compiler, and change no result.
cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* image, cudaJitOption*, void**, unsigned,
                                cudaLibraryOption*, void**, unsigned) {
    return call([&](Runtime& it) { result(library) = reinterpret_cast<cudaLibrary_t>(&it.addModule(ptxIn(image))); });
}
cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path, cudaJitOption*, void**, unsigned,
                                    cudaLibraryOption*, void**, unsigned) {
    return call(
        [&](Runtime& it) { result(library) = reinterpret_cast<cudaLibrary_t>(&it.addModule(ptxInFile(path))); });
}
// It stays, since the trace has its launches.
cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
    return call([&](Runtime& it) { loadedModule(it, library); });
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
    return call([&](Runtime& it) { result(kernel) = kernelNamed(loadedModule(it, library), &result(name)); });
}
cudaError_t cudaLibraryGetKernelCount(unsigned* count, cudaLibrary_t library) {
    return call([&](Runtime& it) { result(count) = loadedModule(it, library).sourceOfEntry.size(); });
}
cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t* kernels, unsigned count, cudaLibrary_t library) {
    return call([&](Runtime& it) {
        Module& module = loadedModule(it, library);
        for (unsigned k = 0; const auto& [entry, source] : module.sourceOfEntry)
            if (k < count) listOf(kernels, count)[k++] = kernelNamed(module, entry);
    });
}

cudaError_t cudaLibraryGetGlobal(void** pointer, size_t* bytes, cudaLibrary_t library, const char* name) {
    return call([&](Runtime& it) {
        const auto& variables = loadedModule(it, library).variables;
        const auto found = variables.find(&result(name));
        require(found != variables.end() && !found->second.empty(), cudaErrorSymbolNotFound,
                "the module has no variable {}", name);
        if (pointer) *pointer = found->second.data();
        if (bytes) *bytes = found->second.size();
    });
}
cudaError_t cudaLibraryGetManaged(void** pointer, size_t* bytes, cudaLibrary_t library, const char* name) {
    return callAs(__func__, [&] { return cudaLibraryGetGlobal(pointer, bytes, library, name); });
}
