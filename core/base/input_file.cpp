#include "core/base/input_file.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstring>

namespace gg {

InputFile::InputFile(Path path) : path_(std::move(path)) {
    std::error_code unknown; // Opening it will then say what is wrong.
    if (is_character_file(path_, unknown) || is_block_file(path_, unknown))
        refuse(translated("it is a device, and not a file"));
    // Without O_NONBLOCK, opening a pipe waits for a writer for ever.
    file_ = Descriptor(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!file_) refuse(std::strerror(errno));
}

std::string InputFile::read(std::size_t count) {
    std::string bytes;
    for (std::array<char, 1 << 16> piece{}; bytes.size() < count;) {
        if (!file_.readableWithin(1000 * patienceSeconds))
            refuse(i18n("it is a pipe, and nothing has come through it for {} seconds", patienceSeconds));
        const auto size = ::read(file_.number(), piece.data(), std::min(piece.size(), count - bytes.size()));
        if (size == 0) break;
        if (size < 0 && errno != EAGAIN) refuse(std::strerror(errno));
        if (size > 0) bytes.append(piece.data(), size);
    }
    return bytes;
}

std::string InputFile::readRest(std::int64_t mostBytes) {
    std::error_code unknown; // A pipe has no size, so it is measured as it is read.
    if (static_cast<std::int64_t>(file_size(path_, unknown)) <= mostBytes)
        if (std::string rest = read(mostBytes + 1); std::ssize(rest) <= mostBytes) return rest;
    refuse(i18n("it is larger than {}", bytesText(mostBytes)));
}

void InputFile::refuse(std::string_view cause) const { throw Refusal("cannot read {}: {}", path_.string(), cause); }

} // namespace gg
