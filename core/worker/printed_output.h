#pragma once

#include "core/base/descriptor.h"

namespace gg {

/// Takes over this process's standard output and standard error, where the driver puts a kernel's printf and assert.
class PrintedOutput {
public:
    PrintedOutput();

    void clear() const;
    /// What was printed since the last clear.
    std::string text() const;

private:
    Descriptor file_;
};

} // namespace gg
