#pragma once

#include "core/analysis/launch_gaps.h"
#include "core/analysis/program_notes.h"
#include "core/base/i18n.h"

namespace gg {

/// A program's calls and operations, laid out in rows. It refers to the trace.
class ProgramTimeline {
public:
    explicit ProgramTimeline(const Trace& recorded);

    enum class Of { Operation, Call, Range, Pages };
    struct Span {
        std::int64_t startNs = 0, endNs = 0;
        std::size_t item = 0; ///< Its index in the trace's list of such things
        Of of = Of::Operation;
        int tier = 0;
    };
    struct Row {
        std::string name;
        std::vector<Span> spans; ///< By start
        int tiers = 1;
    };
    /// A buffer of managed memory.
    struct PageRow {
        const ManagedBuffer* buffer = nullptr;
        std::vector<const PageMove*> moves; ///< By start
        std::int64_t crossedBytes = 0;
    };
    struct GraphUse {
        std::int64_t launches = 0;
        std::map<int, std::vector<std::size_t>> operations; ///< By node
    };

    const Trace& trace;
    std::vector<Finding> findings;
    LaunchGaps gaps;
    Row ranges{translated("Named ranges")};
    Row host{translated("Host")};
    std::vector<Row> links;            ///< PCIe's two directions
    std::vector<Row> streams;          ///< Those that were used. The last takes all beyond `mostStreamRows`.
    std::vector<Row> generations;      ///< Of the grids that kernels have launched
    std::vector<PageRow> pages;        ///< The few whose pages have crossed PCIe most
    std::vector<Row> sms;              ///< A span runs from a launch's first block on that SM to its last.
    std::vector<std::size_t> launches; ///< For each launch, the index of its operation
    /// Each operation's colour. It follows the stream, or the kernel if there is only one stream.
    std::vector<int> colours;
    std::map<int, int> rowOfStream; ///< Among `streams`
    std::vector<int> depths;        ///< For each operation, how many kernels lie between it and the host
    std::map<std::size_t, std::vector<std::size_t>> children; ///< By their parent's operation
    std::vector<std::int64_t> descendants;                    ///< How many each operation has
    std::map<int, GraphUse> graphs;
    /// By graph and count. Each span has its first operation.
    std::map<std::pair<int, std::int64_t>, Span> graphLaunches;
    std::array<std::int64_t, 2> demandedBytes{}; ///< Of pages, in and out
    std::int64_t startNs = 0, endNs = 1;         ///< Of everything
    std::int64_t workStartNs = 0, workEndNs = 1; ///< Of the launches and the operations near them
    std::int64_t copyingNs = 0, computingNs = 0, bothNs = 0;
    int mostAtOnce = 0; ///< Kernels

    static constexpr std::size_t mostStreamRows = 16;

    /// The number of the launch that an operation is, if it is one.
    std::optional<std::size_t> launchAt(std::size_t operation) const;
    /// Whether the launch's blocks were kept. Without them it cannot be opened in the views.
    bool hasBlocks(std::size_t launch) const {
        return !std::get<Launch>(trace.operations[launches[launch]].work).blocks.empty();
    }

private:
    static constexpr int mostBranchTiers = 8;

    void addOperations();
    Row& rowOfGeneration(int depth);
    void addToGraph(const GraphPlace& place, std::size_t operation);
    void addPages();
    void addUpBusyTimes();
    void leaveOutStragglers();
};

} // namespace gg
