#pragma once

#include "core/replay/breakpoints.h"

#include <QString>

#include <utility>

namespace gg {

/// A value that was clicked.
struct Pick {
    std::optional<steps::Node> node; ///< What wrote or read it; nothing if this block has not written it
    std::optional<steps::Cell> cell; ///< Set if it is an element of an array
    QString name;                    ///< For a variable that has no value

    bool operator==(const Pick&) const = default;
};

/// An element that is not what it should be.
struct Mismatch {
    steps::Cell cell;
    QString got, expected;
    std::int64_t wrong = 0;
    /// With a reference kernel, the inputs that only one of the two used.
    std::optional<std::vector<steps::Cell>> missed;
    std::vector<steps::Cell> extra;
    QString whyNoComparison;
};

/// The part of an array that is in sight.
struct ArrayCamera {
    std::int64_t span = 0;      ///< Cells across a matrix, or in all of a list; 0 for what suits the array
    std::int64_t centre = 0;    ///< The cell in the middle
    std::int64_t leastRows = 1; ///< Of a matrix
};

/// How the steps of a block are looked at.
struct StepView {
    std::int64_t block = 0;
    steps::Position position;
    int thread = 0;
    int otherThread = -1;                 ///< The other one of a race
    std::optional<steps::Cell> contested; ///< The element of that race
    steps::Gait gait = steps::Gait::Line;
    std::optional<steps::SourceLine> cursor;
    steps::Breakpoints breakpoints;

    std::optional<Pick> pick;
    std::vector<Pick> trail;           ///< The picks whose links led to this one
    std::optional<steps::Cell> sought; ///< Once `block` has been recorded, the page goes to its last write of this.
    std::optional<Mismatch> mismatch;
    QString headline; ///< The finding that the page was sent to

    bool showsHistory = false; ///< In place of the arrays
    /// Each figure follows the step by itself. These say how far the user has moved it from there.
    struct Cameras {
        int codeScroll = 0, variableScroll = 0, threadScroll = 0, historyScroll = 0, originScroll = 0;
        ArrayCamera history;
        std::map<steps::Index, ArrayCamera> arrays;
        bool followsBlock = false; ///< Whether matrices show only the part where the block is at work
        std::optional<steps::Index> enlarged;
        std::set<int> unfolded; ///< The variables that show all their parts
    } cameras;

    void goTo(const steps::Position& place) {
        position = place;
        cameras.codeScroll = cameras.historyScroll = 0;
    }

    void selectThread(int number) {
        if (std::exchange(thread, number) != number) cameras.threadScroll = 0;
    }

    void goTo(const steps::Stop& stop) {
        goTo(stop.position);
        selectThread(stop.thread);
        otherThread = stop.otherThread;
        contested = stop.cell;
    }

    /// Drops what means something only in the block that was on show before.
    void moveTo(const steps::Replay& replay, bool isOtherLaunch);

    /// Starts a new trail.
    void choose(std::optional<Pick> value) {
        pick = std::move(value);
        trail.clear();
        mismatch.reset();
        cameras.originScroll = 0;
    }
};

} // namespace gg
