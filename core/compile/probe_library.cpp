#include "core/compile/probe_library.h"

#include "core/base/memo.h"
#include "core/compile/compiler.h"
#include "core/ptx/parser.h"

namespace gg {

ptx::Module detailProbeLibrary(int architecture) {
    static Memo<ptx::Module> libraries;
    return libraries.get(std::to_string(architecture), [&] {
        return ptx::parse(compileToPtx(Source::read(dataPath("kernels/detail_probe.cu")), {architecture}).ptx);
    });
}

} // namespace gg
