#pragma once

#include "core/replay/ancestry.h"
#include "core/run/stepper.h"

namespace gg {

/// Who wrote an element of a buffer last, and what it was computed from, through however many blocks.
struct ElementOrigin {
    struct Writer {
        std::int64_t block = 0;
        int thread = 0;
        std::string file;
        int line = 0;
    };

    std::shared_ptr<const steps::Stage> stage;
    steps::Cell cell;
    Element element = Element::F32;
    Bits bits = 0;                   ///< Its value after the launch
    std::optional<Writer> writer;    ///< Nothing if no thread wrote it
    std::vector<steps::Cell> inputs; ///< Elements of buffers, in rising order
    bool isExact = true;             ///< As an Ancestry has it
    bool readsUnsetShared = false;
};

/// Throws KernelFault if the launch faults. Throws Refusal if there is no such element, or if the blocks that it comes
/// from do too much to be recorded in `mostBytes`.
ElementOrigin originOf(Stepper& stepper, const BoundLaunch& launch, std::string_view buffer, std::int64_t index,
                       std::int64_t mostBytes, const std::stop_token& stop = {});

} // namespace gg
