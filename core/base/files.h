#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gg {

using Path = std::filesystem::path;

/// The limit on what people write: sources, launch files and lessons.
constexpr std::int64_t mostTextBytes = 64 << 20;

std::string readFile(const Path& path, std::int64_t mostBytes = std::int64_t{4} << 30);

/// Replaces the file in one step: whatever goes wrong, the path holds either the old contents or the new.
void writeFile(const Path& path, std::string_view contents);

/// The file's ending in lower case, with its dot.
std::string endingOf(const Path& path);

Path programFolder();

/// A file under resources/ or kernels/, wherever the build or the installation put those.
Path dataPath(const Path& relative);

/// Where the user's own lessons and presets are. It need not exist.
Path userFolder();

/// Empty if the variable is not set.
std::string environmentValue(const char* name);

/// A private folder that is removed with its contents.
class TempFolder {
public:
    TempFolder();
    ~TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;

    Path operator/(const Path& name) const { return path_ / name; }

private:
    Path path_;
};

} // namespace gg
