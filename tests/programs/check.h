// Each program in this folder checks itself, and passes with NVIDIA's runtime and with Gridglass's alike.
#pragma once

#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int failures = 0;

#define EXPECT(condition)                                                                                              \
    (void)((condition) || (printf("line %d: %s does not hold\n", __LINE__, #condition), ++failures))
#define FAILS_WITH(call, code) expectCode(call, code, __LINE__)
#define OK(call) FAILS_WITH(call, cudaSuccess)
#define FOR_ALL(i, count, condition)                                                                                   \
    for (int i = 0, before = failures; i < (count) && failures == before; ++i) EXPECT(condition)

static void expectCode(cudaError_t got, cudaError_t expected, int line) {
    if (got != expected)
        printf("line %d: %s in place of %s\n", line, cudaGetErrorName(got), cudaGetErrorName(expected)), ++failures;
    if (expected != cudaSuccess) cudaGetLastError();
}

template <class T> T* managed(size_t count) {
    T* memory;
    OK(cudaMallocManaged(&memory, count * sizeof(T)));
    return memory;
}

template <class T> T* onDevice(size_t count, const T* contents = nullptr) {
    T* memory;
    OK(cudaMalloc(&memory, count * sizeof(T)));
    OK(contents ? cudaMemcpy(memory, contents, count * sizeof(T), cudaMemcpyHostToDevice)
                : cudaMemset(memory, 0, count * sizeof(T)));
    return memory;
}

template <class T> T fetched(const T* element) {
    T value;
    OK(cudaMemcpy(&value, element, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

static int verdict() {
    puts(failures == 0 ? "PASSED" : "FAILED");
    return failures != 0;
}
