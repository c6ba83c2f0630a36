#pragma once

#define GAINS 2

struct Range {
    int first, last;
    __device__ int length() const { return last - first; }
};

typedef double Gain;
typedef struct {
    char tag;
    Range size;
    Gain gain[GAINS];
    float* pixels;
} Image;
