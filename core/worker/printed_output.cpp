#include "core/worker/printed_output.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

namespace gg {

PrintedOutput::PrintedOutput() : file_(::memfd_create("output", MFD_CLOEXEC)) {
    const int file = file_.number();
    if (!file_ || ::fcntl(file, F_SETFL, O_APPEND) != 0 || ::dup2(file, STDOUT_FILENO) < 0 ||
        ::dup2(file, STDERR_FILENO) < 0)
        throw Refusal("cannot capture the kernel's output: {}", std::strerror(errno));
}

void PrintedOutput::clear() const {
    std::fflush(nullptr);
    if (::ftruncate(file_.number(), 0) != 0)
        throw Refusal("cannot clear the kernel's output: {}", std::strerror(errno));
}

std::string PrintedOutput::text() const {
    std::fflush(nullptr);
    return file_.contents();
}

} // namespace gg
