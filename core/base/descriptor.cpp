#include "core/base/descriptor.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace gg {

Descriptor::~Descriptor() {
    if (number_ >= 0) ::close(number_);
}

bool Descriptor::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const auto done = TEMP_FAILURE_RETRY(::write(number_, bytes.data(), bytes.size()));
        if (done < 0) return false;
        bytes.remove_prefix(static_cast<std::size_t>(done));
    }
    return true;
}

bool Descriptor::read(std::span<char> bytes) const {
    while (!bytes.empty()) {
        const auto done = TEMP_FAILURE_RETRY(::read(number_, bytes.data(), bytes.size()));
        if (done <= 0) return false;
        bytes = bytes.subspan(static_cast<std::size_t>(done));
    }
    return true;
}

bool Descriptor::readToEnd(std::string& contents, std::size_t enough) const {
    std::array<char, 65536> chunk; // NOLINT(*-member-init): filled by read
    while (contents.size() < enough) {
        const auto done = TEMP_FAILURE_RETRY(::read(number_, chunk.data(), chunk.size()));
        if (done <= 0) return done == 0;
        contents.append(chunk.data(), static_cast<std::size_t>(done));
    }
    return true;
}

std::string Descriptor::contents() const {
    std::string text;
    if (::lseek(number_, 0, SEEK_SET) == 0) readToEnd(text);
    return text;
}

bool Descriptor::readableWithin(int milliseconds) const {
    pollfd request{number_, POLLIN, 0};
    return TEMP_FAILURE_RETRY(::poll(&request, 1, milliseconds)) > 0;
}

} // namespace gg
