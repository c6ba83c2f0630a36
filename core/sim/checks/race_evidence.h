#pragma once

#include "core/sim/checks/shadow.h"

namespace gg::sim {

/// All that a launch has shown of the races between two lines. The right fix depends on all of it.
struct RaceEvidence {
    enum class Reach { Warp, Block, Cluster, Grid };

    /// One of the races that reach furthest.
    struct Example {
        Stamp earlier, later;
        bool earlierWrites = false, laterWrites = false;
        std::string element;
        std::int64_t offset = 0;
    } example;
    Reach reach = Reach::Warp;
    bool isShared = false;

    int barrierLine = 0; ///< Not 0 if two blocks raced on different sides of a barrier
    /// Whether threads overwrite each other's updates, each having read the element first.
    bool losesUpdates = false;
    /// Whether a thread runs the line that writes several times with no barrier between.
    bool hasSteps = false;
    /// Whether one run of a line writes what other lanes of the warp read in that same run.
    bool isWithinStep = false;
    std::set<int> otherSteps; ///< More lines that race in the same way
};

/// A race's two lines, and whether it is in shared memory.
using RaceKey = std::tuple<int, int, bool>;

/// A race within a warp is dropped if a barrier that another race needs on its lines will mend it too. Steps that are
/// written out on several lines become one race.
void foldRacesOfWarps(std::map<RaceKey, RaceEvidence>& races);

/// Says what races and how to mend it.
Finding findingOf(const RaceEvidence& evidence, const Program& program);

} // namespace gg::sim
