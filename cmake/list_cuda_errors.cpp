// Prints the name and the text of each error code as NVIDIA's runtime gives them, which it does without a GPU.
#include <cstdio>
#include <cstring>

extern "C" const char* cudaGetErrorName(int code);
extern "C" const char* cudaGetErrorString(int code);

int main() {
    constexpr int lastCode = 10'000; // cudaErrorApiFailureBase
    for (int code = 0; code <= lastCode; ++code)
        if (std::strcmp(cudaGetErrorName(code), cudaGetErrorName(-1)) != 0)
            std::printf("{%d, \"%s\", R\"text(%s)text\"},\n", code, cudaGetErrorName(code), cudaGetErrorString(code));
}
