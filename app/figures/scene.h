#pragma once

#include "app/figures/draw_list.h"
#include "app/figures/joined/thread_work.h"
#include "app/figures/steps/picture_set.h"
#include "app/figures/steps/step_view.h"
#include "app/figures/theme.h"
#include "core/analysis/advice.h"
#include "core/analysis/block_story.h"
#include "core/analysis/machine_counts.h"
#include "core/analysis/widening.h"

#include <QPointF>
#include <QStringList>

#include <memory>
#include <mutex>
#include <shared_mutex>

namespace gg {

struct ViewState;

/// Whether a grid has so few blocks that each is drawn large, with its number.
inline bool isSmallGrid(const Dim3& grid) { return grid.volume() <= 64; }

/// A source's lines as figures show them.
QStringList linesOf(const std::string& text);

/// The part of a GPU that is worth drawing for a launch.
struct ShownGpu {
    std::vector<int> sms;               ///< In order. Where most of a large GPU's SMs got no block, those are left out.
    int slotCount = 1;                  ///< For a small launch, many slots that stay empty are left out too.
    std::vector<std::vector<int>> gpcs; ///< For a launch with clusters: the SMs that belong together
};

/// One launch of a trace, analysed.
struct Run {
    /// Throws Refusal when the launch faulted, and so has no blocks to draw.
    explicit Run(Trace recorded);
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;

    /// Adds what came later, such as detail or hazards. The blocks must stay as they are.
    void amend(const std::function<void(Launch&)>& change);
    /// Another thread may read the run, but for its steps and annotations, while it holds this lock.
    std::shared_lock<std::shared_mutex> holdStill() const { return std::shared_lock(amending_); }
    /// Null unless the trace holds the block's lanes.
    const BlockStory* story(BlockId block) const;
    void setSteps(const steps::Steps& steps);
    /// Null until the launch's steps say which block wrote which pixel.
    const PictureSet* pictures() const;
    /// These are null until the launch's steps hold the block, and say what the whole launch leaves. The result lasts
    /// until another block or thread is asked for.
    const steps::Replay* replay(BlockId block) const;
    const ThreadWork* work(const ViewState& view) const;
    /// For each buffer, once the steps say what the whole launch leaves.
    std::span<const steps::Outcome> outcomes() const;

    bool isSmall() const { return isSmallGrid(launch.shape.grid); }

    /// The file that the kernel's lines are in.
    const Source& source() const { return launch.header ? *launch.header : trace.spec.source; }
    /// Counted from 1, and empty if there is none. A PTX file has no lines of source.
    QString sourceLine(int line) const { return source_.value(line - 1); }
    int sourceLineCount() const { return static_cast<int>(source_.size()); }

    Trace trace;
    const Launch& launch;
    const Schedule schedule;
    const ShownGpu shown;
    std::vector<Finding> findings; ///< Advice included
    std::string bound;             ///< These four come with the detail.
    std::optional<CounterTables> counters;
    std::optional<MemoryTraffic> traffic;
    std::vector<Widening> widenings;
    std::optional<MachineCounts> machine; ///< This also needs the machine code.

private:
    void analyse();

    QStringList source_;
    mutable std::shared_mutex amending_;
    mutable std::mutex telling_; ///< Guards the stories
    mutable std::map<BlockId, BlockStory> stories_;
    mutable std::optional<PictureSet> pictures_;
    mutable std::optional<steps::Replay> replay_;
    mutable std::optional<ThreadWork> work_;
};

/// What a step of the playhead goes by.
enum class Stride { Blocks, Steps, Requests };

enum class Colouring { Wave, Sm, Start, Duration, State, Cluster };

struct Selection {
    std::optional<BlockId> block;
    std::optional<int> sm; ///< If a block is selected, this is its SM.
    int warp = 0, lane = 0;
    std::optional<ElementId> element;

    /// Takes the thread's linear index in its block.
    void pickThread(int thread) {
        warp = thread / laneCount;
        lane = thread % laneCount;
    }
    bool operator==(const Selection&) const = default;
};

/// The part of the grid in sight.
struct GridCamera {
    double zoom = 1;
    QPointF centre{0.5, 0.5}; ///< As shares of the whole grid's width and height
    /// If set, the figure zooms in on this block instead, as far as it takes to show the block's threads.
    std::optional<BlockId> focus;
};

/// The part of the timeline in sight.
struct TimelineCamera {
    double from = 0, to = 1; ///< As shares of the launch's duration
    int firstRow = 0;
    int rows = 0; ///< How many SMs; 0 for as many as can show their slots clearly
};

struct DataView {
    enum class Scope { Thread, Warp, Block };
    Scope scope = Scope::Block; ///< Whose reads and writes are marked
    bool showsReuse = false;    ///< In place of values
    double zoom = 1;
};

struct MachineView {
    int line = 0;   ///< The line of source that is followed, or 0 for the one that runs most
    int scroll = 0; ///< How many instructions the machine code is scrolled away from it
};

/// How a run is looked at. All views share one.
struct ViewState {
    double playheadNs = 0;
    Selection selection;
    Colouring colouring = Colouring::Wave;
    GridCamera grid;
    TimelineCamera timeline;
    DataView data;
    StepView step;
    MachineView machine;
    double cyclesShown = 5000;  ///< How many cycles the figure of latency hiding spans
    int sourceScroll = 0;       ///< How many lines the source is scrolled away from the playhead's
    QStringList stressedFacts;  ///< The ids of the facts that a comparison lists first
    bool fetchesDetail = false; ///< Whether what the trace lacks is on its way
    bool isMoving = false;      ///< Whether the playhead is in motion, so that blocks are seen on their way
    std::int64_t earlierNs = 0; ///< How long the run took that a lesson has just changed
};

/// All that a figure is a function of.
struct Scene {
    const Run& run;
    const ViewState& view;
    const Theme& theme;
    QSizeF size;
    std::optional<QPointF> pointer;
    const Run* other = nullptr; ///< The other run of a comparison. Scales then reach far enough for both.
};

Selection selectionOf(const Run& run, BlockId block);

/// The block whose inside is shown. While none is selected, the first shown block stands in.
BlockId shownBlock(const Run& run, const ViewState& view);

/// The selected thread of that block, by its linear index.
int shownThread(const Run& run, const ViewState& view);

/// "Block (47, 25)"
QString blockName(const Run& run, BlockId block);

/// "cluster 3", which is the one that the block is in
QString clusterName(const Shape& shape, BlockId block);

/// "Block (47, 25) · SM 40 · 27.2 µs to 75.5 µs"
QString blockSummary(const Run& run, BlockId block);

/// A block or an SM under the pointer, with its tooltip.
Hit blockHit(const Run& run, BlockId block);
Hit smHit(const Run& run, int sm, double timeNs);

} // namespace gg
