#include "../check.h"

#include <cuda_runtime.h>

void scale(float* data, int count, float factor);
void shift(float* data, int count);

int main() {
    const float values[] = {1, 2, 3};
    float* data = onDevice(3, values);
    scale(data, 3, 10);
    shift(data, 3);
    EXPECT(fetched(data + 2) == 31);
    return verdict();
}
