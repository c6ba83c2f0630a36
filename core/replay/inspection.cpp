#include "core/replay/inspection.h"

namespace gg::steps {

Inspection::Inspection(const Replay& replay, const SourceLine& line, std::int64_t pass)
    : threads(replay.threadCount()) {
    for (int warp = 0; warp < replay.stage.shape.warpsPerBlock(); ++warp) {
        Lanes<std::int64_t> passes{};
        for (const Index number : replay.timeline.arrivals(line.file, line.line, warp)) {
            const Turn& turn = replay.block.turns[number];
            forEachLane(turn.lanes, [&](int lane) {
                if (++passes[lane] != pass) return;
                const Time time = replay.timeline.stepOfTurn(number);
                threads[warp * laneCount + lane] = {time, replay.block.spots[turn.spot]};
                first = std::min(time, first.value_or(time));
            });
        }
    }
}

} // namespace gg::steps
