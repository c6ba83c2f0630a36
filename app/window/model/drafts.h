#pragma once

#include "core/launch/spec.h"

#include <QLockFile>

namespace gg {

/// Keeps a window's unsaved edits on disk. A lock tells the drafts of windows that are open from those of a crash.
class Drafts {
public:
    Drafts();

    /// Throws Refusal.
    void keep(const LaunchSpec& spec, const std::string& savedText) const;
    void discard() const;

    struct Draft {
        LaunchSpec spec;
        std::string savedText;
    };
    /// Takes over a draft of this source that no open window owns. If the source has no name, any such draft will do.
    std::optional<Draft> adoptOrphan(const Source& source) const;

private:
    Path path_;
    QLockFile lock_;
};

} // namespace gg
