#pragma once

#include "core/base/descriptor.h"
#include "core/base/files.h"

namespace gg {

/// A file or a pipe that is read piece by piece, so that a reader can refuse it before all of it has come. A device is
/// refused at once, because it may never end, and a pipe is refused once it has been silent for a few seconds.
class InputFile {
public:
    explicit InputFile(Path path);

    /// The next `count` bytes, or fewer if the file ends first.
    std::string read(std::size_t count);
    /// All that is left. Refuses a file with more than `mostBytes` left.
    std::string readRest(std::int64_t mostBytes);

private:
    static constexpr int patienceSeconds = 5;

    [[noreturn]] void refuse(std::string_view cause) const;

    Path path_;
    Descriptor file_;
};

} // namespace gg
