#pragma once

static __global__ void addOne(float* values) { values[threadIdx.x] += 1; }
