// How a captured program's calls of NVIDIA's libraries reach the runtime. The libraries have thousands of functions, so
// one signature stands for all: it takes every place in which x86-64 passes them an argument or gives back a result.
#ifndef GRIDGLASS_LIBRARY_STUB_H
#define GRIDGLASS_LIBRARY_STUB_H

struct GridglassStackedWords {
    unsigned long words[26];
};

struct GridglassArguments {
    unsigned long words[6];
    double reals[4]; // A float lies in the lower half.
    GridglassStackedWords stacked;
};

struct GridglassAnswer {
    unsigned long word;
    double real;
};

#define GRIDGLASS_PARAMETERS                                                                                           \
    unsigned long a, unsigned long b, unsigned long c, unsigned long d, unsigned long e, unsigned long f, double w,    \
        double x, double y, double z, GridglassStackedWords stacked

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): named as the runtime's other hidden calls
extern "C" GridglassAnswer __cudaCallLibrary(const char* symbol, const GridglassArguments& arguments,
                                             const void* returnAddress);
extern "C" int __cudaAttachToNvtx(const void* (*exportTable)(unsigned));
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

// It is hidden, so that NVIDIA's libraries call each other and not this.
#define GRIDGLASS_STUB(symbol)                                                                                         \
    extern "C" __attribute__((visibility("hidden"))) GridglassAnswer symbol(GRIDGLASS_PARAMETERS) {                    \
        return __cudaCallLibrary(#symbol, {{a, b, c, d, e, f}, {w, x, y, z}, stacked}, __builtin_return_address(0));   \
    }

#endif
