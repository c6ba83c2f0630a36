#include "core/toolkit/libraries.h"

#include "core/base/i18n.h"
#include "core/base/text.h"

#include <array>

namespace gg {

std::string Library::howToInstall() const {
    return i18n("Install NVIDIA's {} for CUDA 13. If Gridglass came from pip, `pip install {}` does that.", name,
                wheel);
}

const Library* libraryOfHeader(std::string_view header) {
    static constexpr std::array all{Library{"cublas", "cuBLAS", "libcublas.so.13", "nvidia-cublas"},
                                    Library{"curand", "cuRAND", "libcurand.so.10", "nvidia-curand"},
                                    Library{"cufft", "cuFFT", "libcufft.so.12", "nvidia-cufft"},
                                    Library{"cusparse", "cuSPARSE", "libcusparse.so.12", "nvidia-cusparse"},
                                    Library{"cusolver", "cuSOLVER", "libcusolver.so.12", "nvidia-cusolver"},
                                    Library{"cudnn", "cuDNN", "libcudnn.so.9", "nvidia-cudnn-cu13"}};
    for (const Library& library : all)
        if (header.starts_with(library.prefix)) return &library;
    return nullptr;
}

const Library* libraryOfFunction(std::string_view function) {
    const Library* library = isName(function) ? libraryOfHeader(function) : nullptr;
    return library && function != library->prefix && std::isupper(function[library->prefix.size()]) != 0 ? library
                                                                                                         : nullptr;
}

} // namespace gg
