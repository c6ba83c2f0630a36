#include "shift.cuh"

void shift(float* data, int count) { addOne<<<1, count>>>(data); }
