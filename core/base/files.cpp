#include "core/base/files.h"

#include "core/base/descriptor.h"
#include "core/base/error.h"
#include "core/base/input_file.h"
#include "core/base/signals.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

namespace gg {

std::string readFile(const Path& path, std::int64_t mostBytes) { return InputFile(path).readRest(mostBytes); }

void writeFile(const Path& path, std::string_view contents) {
    std::error_code error;
    const Path target = std::filesystem::weakly_canonical(path, error); // Writes through a link, not over it.
    const auto status = std::filesystem::status(target, error);
    // A pipe or a device cannot be replaced, only written to.
    const bool inPlace = std::filesystem::is_other(status);
    const Path draft = inPlace ? path : target.parent_path() / fmt::format(".gridglass-{}.part", ::gettid());

    const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    bool written = file && file.write(contents);
    if (written && !inPlace) {
        if (std::filesystem::is_regular_file(status)) std::filesystem::permissions(draft, status.permissions(), error);
        written = ::fsync(file.number()) == 0 && ::rename(draft.c_str(), target.c_str()) == 0;
    }
    if (written) return;
    const std::string cause = std::strerror(errno);
    if (!inPlace) ::unlink(draft.c_str());
    throw Refusal("cannot write {}: {}", path.string(), cause);
}

std::string endingOf(const Path& path) { return lowerCase(path.extension().string()); }

Path programFolder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

Path dataPath(const Path& relative) {
    static const Path folder = [] {
        // The program lies in a build's folder, in a bundle's bin, or in an installation's lib/gridglass.
        Path above = programFolder();
        for (int level = 0; level < 2 && !exists(above / "share/gridglass"); ++level) above = above.parent_path();
        return above / "share/gridglass";
    }();
    return folder / relative;
}

Path userFolder() {
    const std::string data = environmentValue("XDG_DATA_HOME");
    return Path(data.empty() ? environmentValue("HOME") + "/.local/share" : data) / "Gridglass";
}

std::string environmentValue(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

TempFolder::TempFolder() {
    std::string pattern = (std::filesystem::temp_directory_path() / "gridglass-XXXXXX").string();
    const std::scoped_lock lock(leftovers().mutex);
    if (::mkdtemp(pattern.data()) == nullptr) throw Refusal("cannot create {}: {}", pattern, std::strerror(errno));
    path_ = pattern;
    leftovers().folders.insert(path_);
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
    const std::scoped_lock lock(leftovers().mutex);
    leftovers().folders.erase(path_);
}

} // namespace gg
