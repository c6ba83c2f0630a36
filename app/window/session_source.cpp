// A session's source: edits, the choice of its kernel, and fitting the launch to that.
#include "app/window/session.h"
#include "core/launch/guess.h"

namespace gg {

bool Session::replaceSpec(LaunchSpec spec) {
    const bool isOther = spec.source != spec_.source;
    if (isOther && !mayDropEdits()) return false;
    checks_.cancel();
    jobs_.cancel();
    spec_ = std::move(spec);
    description_.reset();
    isFitted_ = false;
    startsAfresh_ = true;
    if (isOther) {
        savedText_ = spec_.source.text;
        emit sourceReplaced();
    }
    return true;
}

bool Session::goBackTo(const LaunchSpec& spec) {
    const bool isSameFile =
        !spec.source.folder.empty() && spec.lesson.id.empty() && spec.source.isOfSameFile(spec_.source);
    if (!isSameFile || spec.source == spec_.source) return replaceSpec(spec);
    if (!dropEdits()) return false;
    std::string saved = savedText_;
    replaceSpec(spec);
    noteSaved(std::move(saved));
    return true;
}

bool Session::dropEdits() {
    if (!mayDropEdits()) return false;
    if (hasEdits()) {
        spec_.source.text = savedText_;
        emit sourceReplaced();
    }
    return true;
}

void Session::editSource(std::string text) {
    if (text == spec_.source.text) return;
    // It stays the same kernel when a second one is added.
    if (spec_.kernel.empty() && description_ && !description_->kernels.empty()) spec_.kernel = description_->kernels[0];
    spec_.source.text = std::move(text);
    isFitted_ = false;
    start();
}

void Session::saveSource(const Path& path) {
    const bool isMarked = exists(path) && readFile(path).starts_with(byteOrderMark);
    writeFile(path, std::string(isMarked ? byteOrderMark : "") + spec_.source.text);
    const Path file = absolute(path);
    if (!spec_.source.folder.empty() && file.parent_path() != spec_.source.folder && spec_.lesson.id.empty())
        spec_.includes.push_back(spec_.source.folder);
    spec_.source.folder = file.parent_path();
    spec_.source.name = file.filename();
    noteSaved(spec_.source.text);
}

void Session::noteSaved(std::string text) {
    savedText_ = std::move(text);
    emit specChanged();
}

void Session::chooseKernel(const std::string& name) {
    const auto templateOf = [](const std::string& kernel) { return kernel.substr(0, kernel.find('<')); };
    if (templateOf(name) != templateOf(spec_.kernel) && spec_.lesson.id.empty()) {
        std::erase_if(spec_.variables, [](const Variable& variable) { return !variable.isMacro; });
        spec_ = {
            .source = spec_.source, .includes = spec_.includes, .defines = spec_.defines, .variables = spec_.variables};
    }
    spec_.kernel = name;
    isFitted_ = false;
    startsAfresh_ = true;
    start();
}

/// Compiles, which the run then need not, and goes on with `start`.
void Session::fit() {
    const auto known = std::ranges::find(devices_, options_.device, &DeviceInfo::id);
    jobs_.submit([this, spec = spec_, id = options_.device, device = known == devices_.end() ? DeviceInfo() : *known](
                     const std::stop_token& stop) mutable -> std::function<void()> {
        try {
            if (device.id.empty()) device = runner_.device(id, stop);
            // Meanwhile. If this fails, the run tries again and says why.
            [[maybe_unused]] const auto opened =
                std::async(std::launch::async, [&] { return hostOf(id).empty() ? runner_.open(device, stop) : 0; });
            return [this, spec, id, device, found = runner_.kernels.describe(spec, device)] {
                if (spec.source != spec_.source || spec.kernel != spec_.kernel || id != options_.device) return;
                if (std::ranges::count(devices_, device.id, &DeviceInfo::id) == 0) devices_.push_back(device);
                options_.device = device.id;
                spec_.kernel = found.kernel;
                fitLaunch(spec_, found.signature);
                description_ = found;
                isFitted_ = true;
                start();
            };
        } catch (const std::exception& error) {
            return failure(error, stop);
        }
    });
}

/// For a picture that is already there.
void Session::describeInBackground() {
    files_.submit(
        [this, spec = spec_, device = program_->trace.device](const std::stop_token&) -> std::function<void()> {
            try {
                return [this, spec, found = runner_.kernels.describe(spec, device)] {
                    if (spec.captured != spec_.captured || description_) return;
                    description_ = found;
                    emit specChanged();
                };
            } catch (const std::exception&) {
                return nullptr; // A run will say why.
            }
        });
}

} // namespace gg
