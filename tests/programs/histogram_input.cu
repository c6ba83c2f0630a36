// Counts a letter in its standard input: `echo mississippi | program s 4`.
#include "check.h"

#include <iostream>
#include <string>

__global__ void histogram(const char* text, int length, int* bins) {
    if (threadIdx.x < length) atomicAdd(bins + text[threadIdx.x], 1);
}

int main(int count, char** words) {
    std::string text;
    if (count != 3 || !(std::cin >> text)) return 7;
    int* bins = onDevice<int>(128);
    histogram<<<1, 256>>>(onDevice(text.size(), text.data()), text.size(), bins);
    EXPECT(fetched(bins + words[1][0]) == atoi(words[2]));
    return verdict();
}
