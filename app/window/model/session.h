#pragma once

#include "app/window/model/files.h"
#include "app/window/model/findings.h"
#include "app/window/model/inspector.h"
#include "app/window/model/machine_reader.h"
#include "app/window/model/playback.h"
#include "app/window/model/step_player.h"
#include "app/window/model/sweeper.h"

namespace gg {

/// The parts of one window's model. Each knows only parts above it. Widgets change them and listen to them, and know
/// nothing of each other.

struct Session {
    explicit Session(const RunOptions& options, std::optional<Backend> backend = {})
        : engine(document, std::move(backend)), devices(options, engine.backend),
          runs(document, engine, devices, view, options.record.sampleBlocks) {}

    Document document;
    View view{document};
    Engine engine;
    Devices devices;
    Runs runs;
    Inspector inspector{document, engine, devices, view, runs};
    MachineReader machineReader{document, engine, runs};
    Programs programs{document, engine, devices, view, runs};
    Sweeper sweeper{document, runs};
    Files files{document, devices, view, runs, programs};
    Stepping stepping{document, engine, devices, view, runs};
    Findings findings{document, engine, view, runs, programs, stepping};
    StepPlayer stepPlayer{document, view, stepping};
    Playback playback{view, runs, stepPlayer};
};

} // namespace gg
