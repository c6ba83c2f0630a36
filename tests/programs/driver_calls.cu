// The driver API beside the runtime's, with a kernel that NVRTC compiles as the program runs.
#include "check.h"

#include <cuda.h>
#include <nvrtc.h>
#include <string.h>

#include <string>

#define DONE(call) EXPECT((call) == 0)

__global__ void twice(int* data) { data[threadIdx.x] *= 2; }

const char* source = "__device__ int step = 5;\n"
                     "extern \"C\" __global__ void add(int* data, int times) { data[threadIdx.x] += times * step; }";

int main() {
    CUdevice device;
    CUcontext context;
    DONE(cuInit(0));
    DONE(cuDeviceGet(&device, 0));
    DONE(cuDevicePrimaryCtxRetain(&context, device));
    DONE(cuCtxSetCurrent(context));
    int major, minor;
    DONE(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
    DONE(cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device));

    CUdeviceptr data;
    DONE(cuMemAlloc(&data, 64 * sizeof(int)));
    DONE(cuMemsetD32(data, 1000, 64));
    twice<<<1, 64>>>((int*)data);

    nvrtcProgram program;
    const std::string target = "-arch=sm_" + std::to_string(10 * major + minor);
    const char* options[] = {target.c_str()};
    DONE(nvrtcCreateProgram(&program, source, "add.cu", 0, nullptr, nullptr));
    DONE(nvrtcCompileProgram(program, 1, options));
    size_t bytes;
    DONE(nvrtcGetCUBINSize(program, &bytes));
    std::string image(bytes, '\0');
    DONE(nvrtcGetCUBIN(program, image.data()));

    CUmodule module;
    CUfunction add, own;
    DONE(cuModuleLoadData(&module, image.data()));
    DONE(cuModuleGetFunction(&add, module, "add"));
    int times = 3, results[64];
    void* arguments[] = {&data, &times};
    DONE(cuLaunchKernel(add, 1, 1, 1, 64, 1, 1, 0, nullptr, arguments, nullptr));

    CUdeviceptr step;
    const int seven = 7;
    DONE(cuModuleGetGlobal(&step, &bytes, module, "step"));
    DONE(cuMemcpyHtoD(step, &seven, bytes));
    struct {
        CUdeviceptr data;
        int times;
    } packed = {data, 100};
    bytes = sizeof packed.data + sizeof packed.times;
    void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
    DONE(cuLaunchKernel(add, 1, 1, 1, 64, 1, 1, 0, nullptr, nullptr, extra));

    OK(cudaGetFuncBySymbol(&own, (void*)twice));
    DONE(cuLaunchKernel(own, 1, 1, 1, 64, 1, 1, 0, nullptr, arguments, nullptr));
    DONE(cuMemcpyDtoH(results, data, sizeof results));
    FOR_ALL(i, 64, results[i] == 2 * (2000 + 15 + 700));

    const CUresult missing = cuModuleGetFunction(&add, module, "subtract");
    const char* name;
    DONE(cuGetErrorName(missing, &name));
    EXPECT(strcmp(name, "CUDA_ERROR_NOT_FOUND") == 0);
    OK(cudaGetLastError());
    FAILS_WITH(cudaError_t(cuMemcpyDtoH(results, data, 4096)), cudaErrorInvalidValue);
    DONE(cuMemFree(data));
    return verdict();
}
