#pragma once

#include "core/base/memo.h"
#include "core/compile/compiler.h"
#include "core/device/device.h"
#include "core/launch/arguments.h"
#include "core/ptx/module.h"
#include "core/toolkit/assembler.h"
#include "core/toolkit/disassembler.h"

namespace gg {

struct Launch;

/// The name in the PTX of the spec's kernel. Throws Refusal unless the module has just one such.
std::string chooseEntry(const ptx::Module& module, const LaunchSpec& spec, const std::string& instantiated);

/// One kernel of a source file, compiled for one architecture. Safe to share between threads.
class Kernel {
public:
    /// Chooses the spec's kernel in its compiled source, and assembles it. Throws Refusal.
    Kernel(const LaunchSpec& spec, const Compiled& compiled, DeviceInfo device);
    Kernel(const Kernel&) = delete;
    Kernel& operator=(const Kernel&) = delete;

    const std::string& name() const { return name_; }
    const Signature& signature() const { return signature_; }
    const std::vector<Parameter>& parameters() const { return signature_.parameters; }
    /// The header that the kernel's lines are in, if they are not in the source itself.
    const std::optional<Source>& header() const { return header_; }
    const std::string& note() const { return note_; }
    const KernelResources& resources() const { return image_.resources; }

    /// Throws a Refusal when the block breaks the kernel's own __launch_bounds__.
    void checkBounds(const Dim3& block) const;
    /// The size of its clusters in a launch that gives this one. Throws a Refusal if the kernel does not allow that.
    Dim3 clusterFor(const Dim3& given) const;

    /// Without probes, which is all that the simulator needs.
    const KernelImage& image() const { return image_; }

    struct Probed {
        KernelImage image;
        KernelResources resources; ///< With the probes
    };
    /// The kernel with probes that leave its occupancy as it is. Assembled on first use.
    Probed probed(int dimensions, bool countsCycles) const;
    /// The kernel with the probes of the detail run. Assembled on first use.
    KernelImage detailed() const;
    const std::vector<ListedInstruction>& listing() const { return map_.listing; }

    /// Its machine code. The first call waits for nvdisasm.
    const Disassembly& disassembly() const { return disassembly_.get(); }
    bool isDisassembled() const { return disassembly_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
    void giveMachineCodeTo(Launch& launch) const;
    /// Whether the simulator's times depend on the machine code.
    bool needsHints() const;

private:
    const ptx::Function& entry() const { return module_.entry(entry_); }

    DeviceInfo device_;
    ptx::Module module_;
    std::string entry_, name_, note_;
    Signature signature_;
    std::optional<Source> header_;
    Assembled plain_;
    KernelImage image_;
    SiteMap map_;
    std::shared_future<Disassembly> disassembly_;
    mutable Memo<Probed> probed_;
};

} // namespace gg
