#pragma once

#include "app/figures/steps/step_scene.h"

namespace gg {

/// What there is to point out in the arrays at one step.
struct ArrayMarks {
    explicit ArrayMarks(const StepScene& scene);

    /// Where an element has several, the last of these is shown.
    enum class Kind { Read, Written, Source, Extra, Missed };

    struct Access {
        steps::Cell cell;
        int thread = 0;
        bool writes = false;
    };

    /// The elements of a buffer that a shared array now holds copies of.
    struct Tile {
        steps::Index shared = 0, buffer = 0;
        std::vector<std::int64_t> elements;
    };

    /// The step's. A barrier has none of its own, so it gets the writes of the round that it ends.
    std::vector<Access> accesses;
    std::vector<std::vector<std::pair<std::int64_t, Kind>>> byArray; ///< In the order of the kinds
    std::vector<Tile> tiles;

    bool has(Kind kind) const { return (kinds_ >> static_cast<int>(kind) & 1) != 0; }

private:
    void add(const steps::Cell& cell, Kind kind);
    void findAccesses(const StepScene& scene);
    void findSources(const StepScene& scene, const steps::Ancestry& ancestry);
    void findTiles(const StepScene& scene, steps::Index shared);

    unsigned kinds_ = 0;
};

QColor colourOf(ArrayMarks::Kind kind, const Theme& theme);

} // namespace gg
