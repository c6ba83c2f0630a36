#pragma once

#include "core/detail/machine_hints.h"
#include "core/detail/sites.h"
#include "core/machine/machine_code.h"

#include <memory>

namespace gg {

struct Disassembly {
    std::shared_ptr<const MachineCode> code;
    std::optional<std::vector<MachineHint>> hints; ///< Only if the kernel needs them
    std::string whyNone;                           ///< A sentence, if there is no code
};

/// Reads the cubin that `assemble` has made of one entry of `ptx`. NVIDIA's nvdisasm takes a third of a second for it.
Disassembly disassemble(const std::string& cubin, std::string_view ptx, const std::string& entry, const SiteMap& map,
                        std::int64_t spillBytes);

} // namespace gg
