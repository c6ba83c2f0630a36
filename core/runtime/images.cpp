#include "core/runtime/images.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/ptx/fat_binary.h"
#include "core/runtime/failure.h"

#include <cstring>

namespace gg::runtime {
namespace {

constexpr std::string_view wrapperMagic = "\xb1\x43\x62\x46";

std::string ptxInBytes(std::string_view bytes) try {
    if (!bytes.starts_with(ptx::fatBinaryMagic) && !bytes.starts_with("\177ELF"))
        return std::string(bytes.substr(0, bytes.find('\0')));
    if (bytes.starts_with(ptx::fatBinaryMagic))
        if (auto text = ptx::ptxInFatBinary(bytes)) return *text;
    throw Failure{cudaErrorNotSupported,
                  translated("Gridglass needs a kernel's PTX, and this image holds none that it can read"),
                  translated("Load the output of nvcc -ptx, or of nvcc -fatbin --no-compress.")};
} catch (const Refusal& refusal) {
    throw Failure{cudaErrorInvalidKernelImage, refusal.what(), translated("Build the file again, and load all of it.")};
}

} // namespace

std::string ptxIn(const void* image) {
    const char* const bytes = &result(static_cast<const char*>(image));
    const auto startsWith = [&](std::string_view magic) {
        return std::strncmp(bytes, magic.data(), magic.size()) == 0;
    };
    if (startsWith(wrapperMagic)) return ptxIn(*reinterpret_cast<const void* const*>(bytes + 8));
    return ptxInBytes({bytes, startsWith(ptx::fatBinaryMagic) ? ptx::sizeOfFatBinary(bytes) : std::strlen(bytes)});
}

std::string ptxInFile(const char* path) {
    require(path && is_regular_file(Path(path)), cudaErrorFileNotFound, "there is no file {}", path ? path : "");
    return ptxInBytes(readFile(path));
}

} // namespace gg::runtime
