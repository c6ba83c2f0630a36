#include "core/analysis/machine_flow.h"

#include "core/base/numbers.h"

#include <span>

namespace gg {
namespace {

constexpr std::int64_t mostPasses = std::int64_t{1} << 50; ///< Keeps the sums over a damaged trace in range

std::vector<Passes> passesOfListing(const Detail& detail) {
    std::vector<std::optional<Passes>> starts(detail.listing.size());
    for (const Site& site : detail.sites)
        if (site.kind == Site::Kind::Step) starts[site.instruction].emplace();
    for (const Total& total : detail.totals)
        if (const Site& site = detail.sites[total.site]; site.kind == Site::Kind::Step)
            starts[site.instruction] = {std::clamp<std::int64_t>(total.count, 0, mostPasses),
                                        std::clamp<std::int64_t>(total.lanes, 0, mostPasses)};
    std::vector<Passes> passes;
    passes.reserve(starts.size());
    for (const auto& start : starts) passes.push_back(start.value_or(passes.empty() ? Passes() : passes.back()));
    return passes;
}

/// How often each copy of an unrolled loop runs for `entries` warps or lanes that make `rounds` rounds in all. They are
/// taken to share the rounds evenly. Also tells whether that came out without a rest.
std::pair<std::vector<std::int64_t>, bool> dealRounds(const MachineOutline& outline,
                                                      const MachineOutline::UnrolledLoop& loop, std::int64_t entries,
                                                      std::int64_t rounds, bool countsEntries) {
    std::vector<std::int64_t> runs(loop.copies.size());
    if (entries == 0) return {runs, rounds == 0};
    bool isEven = rounds % entries == 0;
    for (auto [left, takers] :
         {std::pair(rounds / entries, entries - rounds % entries), std::pair(rounds / entries + 1, rounds % entries)}) {
        for (std::size_t k = 0; k < runs.size(); ++k) {
            const auto [block, own] = loop.copies[k];
            const bool repeats = std::ranges::count(outline.blocks[block].successors, block) > 0;
            const std::int64_t times = repeats ? left / own : std::min<std::int64_t>(left / own, 1);
            left -= times * own;
            runs[k] += takers * (countsEntries ? std::min<std::int64_t>(times, 1) : times);
        }
        isEven = isEven && (takers == 0 || left == 0);
    }
    return {runs, isEven};
}

class FlowSolver {
public:
    FlowSolver(const MachineOutline& outline, const Detail& detail, MachineFlow& flow)
        : outline_(outline), flow_(flow), nodes_(outline.blocks.size()), diverged_(detail.sites.size()) {
        for (const Total& total : detail.totals)
            if (detail.sites[total.site].kind == Site::Kind::Branch) diverged_[total.site] = total.cost;
        for (int block = 0; block < std::ssize(nodes_); ++block) {
            for (const int to : outline.blocks[block].successors) nodes_[block].out.push_back(connect(block, to));
            for (const int to : outline.blocks[block].callees) nodes_[block].calls.push_back(connect(block, to));
            pending_.push_back(block);
        }
        findRejoins();
        for (int number = 0; number < std::ssize(outline.operations); ++number)
            if (auto& blocks = blocksWith_[keyOf(number)]; blocks.empty() || blocks.back() != outline.blockOf[number])
                blocks.push_back(outline.blockOf[number]);
    }

    void solve(const Passes& launched) {
        setEdge(connect(-1, 0), launched);
        for (const auto& loop : outline_.unrolledLoops) takeUnrolled(loop);
        propagate();
        for (bool hasAdvanced = true; std::exchange(hasAdvanced, false);)
            for (int block = 0; block < std::ssize(nodes_); ++block)
                for (; decideAt(block); hasAdvanced = true) propagate();
        for (int block = 0; block < std::ssize(nodes_); ++block) {
            const Node& node = nodes_[block];
            const auto [entered, unknownIn] = sumOf(node.in);
            const auto [left, unknownOut] = sumOf(node.out);
            const Passes own = node.passes.value_or(entered);
            if (unknownIn + unknownOut > 0 || entered != own || (!node.out.empty() && left.lanes != own.lanes))
                flow_.hasGuesses = true;
            flow_.ofBlock.push_back(own);
            const bool jumps = terminatorOf(block).control == MachineOperation::Control::Jump;
            flow_.divergence.push_back(jumps ? std::max<std::int64_t>(0, left.warps - own.warps) + node.partings : 0);
        }
        flow_.mayJoinEarly = std::ranges::any_of(nodes_, [&](const Node& node) {
            const auto parts = [&](int edge) {
                return edges_[edge].from >= 0 && flow_.divergence[edges_[edge].from] > 0;
            };
            return node.split >= 0 && std::ranges::any_of(node.in, parts) &&
                   std::ranges::count_if(node.in, [&](int edge) { return edges_[edge].passes != Passes(); }) > 1 &&
                   node.passes.value_or(Passes()).warps > 3 * flow_.ofBlock[node.split].warps;
        });
    }

private:
    struct Edge {
        int from = 0, to = 0; ///< -1 is outside the kernel.
        std::optional<Passes> passes;
    };
    struct Node {
        std::optional<Passes> passes;
        std::vector<int> in, out, calls;
        int split = -1;            ///< If it ends in a BSYNC, this block has its BSSY.
        bool losesLanes = false;   ///< Whether lanes may end or break out between those two
        std::int64_t partings = 0; ///< An unrolled loop's, since its rounds are dealt as if no warp parted
        std::vector<int> rejoins;  ///< The reverse of `split`
    };
    using Votes = std::map<Passes, double>;
    using Key = std::pair<int, std::string_view>;

    Key keyOf(int number) const {
        return {outline_.code.instructions[number].instruction, outline_.operations[number].opcode};
    }
    const MachineOperation& terminatorOf(int block) const { return outline_.operations[outline_.blocks[block].last()]; }

    /// Whether no warp parts at the block's end. Where one does in an unrolled loop, the PTX tells of it.
    bool isUniform(int block) const {
        return terminatorOf(block).has(".U") || outline_.unrolledLoopOf(keyOf(outline_.blocks[block].last()).first);
    }

    int connect(int from, int to) {
        if (to >= 0) nodes_[to].in.push_back(static_cast<int>(edges_.size()));
        edges_.push_back({from, to});
        return static_cast<int>(edges_.size()) - 1;
    }

    void findRejoins() {
        using enum MachineOperation::Control;
        for (int number = 0; number < std::ssize(outline_.operations); ++number) {
            const auto& targets = outline_.code.instructions[number].targets;
            if (outline_.operations[number].control != Split || targets.empty() || targets[0] <= number ||
                outline_.operations[targets[0] - 1].control != Rejoin)
                continue;
            Node& node = nodes_[outline_.blockOf[targets[0] - 1]];
            node.split = outline_.blockOf[number];
            nodes_[node.split].rejoins.push_back(outline_.blockOf[targets[0] - 1]);
            node.losesLanes =
                std::ranges::any_of(std::span(outline_.operations).subspan(number, targets[0] - number),
                                    [](const MachineOperation& it) { return it.is("EXIT", "RET", "BREAK"); });
        }
    }

    void setEdge(int number, Passes passes) {
        Edge& edge = edges_[number];
        if (edge.passes) return;
        // A warp has from 1 to 32 lanes.
        const std::int64_t lanes = std::clamp<std::int64_t>(passes.lanes, 0, mostPasses);
        edge.passes = {std::clamp(passes.warps, ceilDiv<std::int64_t>(lanes, laneCount), lanes), lanes};
        flow_.hasGuesses = flow_.hasGuesses || edge.passes != passes;
        for (const int block : {edge.from, edge.to})
            if (block >= 0) pending_.push_back(block);
    }

    void setBlock(int block, const Passes& passes) {
        Node& node = nodes_[block];
        if (node.passes) return;
        node.passes = passes;
        pending_.push_back(block);
        pending_.insert(pending_.end(), node.rejoins.begin(), node.rejoins.end());
    }

    /// The sum over those that are known, and the number of the others.
    std::pair<Passes, int> sumOf(const std::vector<int>& edges) const {
        std::pair<Passes, int> sum;
        for (const int edge : edges)
            sum = {sum.first + edges_[edge].passes.value_or(Passes()), sum.second + int{!edges_[edge].passes}};
        return sum;
    }
    int firstUnknown(const std::vector<int>& edges) const {
        return *std::ranges::find_if(edges, [&](int edge) { return !edges_[edge].passes; });
    }

    /// A loop is entered as often as the instruction before it runs, unless that is a branch.
    std::optional<Passes> entriesOf(const PtxLoop& loop) const {
        if (loop.first == 0 || Mnemonic(outline_.listing[loop.first - 1].text).is("bra", "ret", "exit")) return {};
        return flow_.ofPtx[loop.first - 1];
    }

    void takeUnrolled(const MachineOutline::UnrolledLoop& loop) {
        const Passes rounds = flow_.ofPtx[loop.ptx.first];
        const auto entries = rounds.warps == 0 ? Passes() : entriesOf(loop.ptx);
        if (!entries) return;
        const auto deal = [&](bool countsEntries) {
            const auto [warps, warpsFit] = dealRounds(outline_, loop, entries->warps, rounds.warps, countsEntries);
            const auto [lanes, lanesFit] = dealRounds(outline_, loop, entries->lanes, rounds.lanes, countsEntries);
            flow_.hasGuesses = flow_.hasGuesses || !warpsFit || !lanesFit;
            std::vector<Passes> passes;
            for (std::size_t k = 0; k < warps.size(); ++k)
                passes.push_back({warps[k], std::clamp(lanes[k], warps[k], warps[k] * laneCount)});
            return passes;
        };
        const auto runs = deal(false);
        const auto starts = deal(true);
        for (std::size_t k = 0; k < runs.size(); ++k) {
            const int block = loop.copies[k].block;
            setBlock(block, runs[k]);
            for (const int edge : nodes_[block].out)
                if (edges_[edge].to == block)
                    setEdge(edge, {runs[k].warps - starts[k].warps, runs[k].lanes - starts[k].lanes});
        }
        for (int site = 0; site < std::ssize(diverged_); ++site) {
            const int fromEnd = loop.ptx.last - outline_.sites[site].instruction;
            if (diverged_[site] == 0 || fromEnd < 0 || fromEnd > 1) continue;
            flow_.partedLoops.push_back(loop.ptx);
            flow_.hasGuesses = true;
            nodes_[loop.copies[0].block].partings += diverged_[site];
        }
    }

    void propagate() {
        while (!pending_.empty()) {
            const int block = pending_.back();
            pending_.pop_back();
            balanceEntries(block);
            if (nodes_[block].split >= 0 && !nodes_[block].out.empty())
                rejoin(block);
            else if (terminatorOf(block).is("WARPSYNC") && !nodes_[block].out.empty())
                gather(block);
            else
                balanceExits(block);
            if (const auto& passes = nodes_[block].passes)
                for (const int call : nodes_[block].calls) setEdge(call, *passes);
        }
    }

    void balanceEntries(int block) {
        const Node& node = nodes_[block];
        const auto [sum, unknown] = sumOf(node.in);
        if (unknown == 0) setBlock(block, sum);
        if (node.passes == Passes())
            for (const int edge : node.in) setEdge(edge, {});
        else if (node.passes && unknown == 1)
            setEdge(firstUnknown(node.in), {node.passes->warps - sum.warps, node.passes->lanes - sum.lanes});
    }

    /// The groups that come to a BSYNC go on as the warps that they were at its BSSY.
    void rejoin(int block) {
        const Node& node = nodes_[block];
        const auto before = nodes_[node.split].passes;
        if (before && !node.losesLanes) setEdge(node.out[0], *before);
        if (const auto after = edges_[node.out[0]].passes; after && node.losesLanes) setBlock(block, *after);
        if (!before || !node.passes || edges_[node.out[0]].passes) return;
        const auto voted = node.passes->lanes == before->lanes ? before : warpsWith(node.passes->lanes, node.out[0]);
        flow_.hasGuesses = flow_.hasGuesses || (!voted && node.passes->lanes > 0);
        setEdge(node.out[0], voted.value_or(Passes{std::min(before->warps, node.passes->warps), node.passes->lanes}));
    }

    /// After a WARPSYNC the lanes are as much together as they are anywhere in the PTX that follows.
    void gather(int block) {
        const Node& node = nodes_[block];
        if (!node.passes) return;
        Passes after = *node.passes;
        for (const auto& [passes, weight] : isOnlyWayIn(node.out[0]) ? votesOn(edges_[node.out[0]].to) : Votes())
            if (passes.lanes == after.lanes) after = std::min(after, passes);
        setEdge(node.out[0], after);
    }

    void balanceExits(int block) {
        const Node& node = nodes_[block];
        const auto [sum, unknown] = sumOf(node.out);
        if (node.out.size() == 1 && unknown == 0) setBlock(block, sum);
        if (!node.passes || unknown == 0) return;
        const Passes own = *node.passes;
        if (sum.lanes >= own.lanes)
            for (const int edge : node.out) setEdge(edge, {});
        else if (unknown == 1)
            setEdge(firstUnknown(node.out), sum.lanes == 0 ? own : restOf(block, own, sum));
    }

    /// Whether a known block ends in a branch of the PTX, or in one of several copies that all run equally often.
    bool endsAsInPtx(int block) const {
        const int site = outline_.siteOf[outline_.blocks[block].last()];
        if (site < 0 || outline_.unrolledLoopOf(outline_.sites[site].instruction)) return false;
        const Passes inPtx = flow_.ofPtx[outline_.sites[site].instruction];
        return nodes_[block].passes == Passes{shareOf(block, inPtx.warps), shareOf(block, inPtx.lanes)};
    }

    /// Deals a total of the PTX's branch evenly to its copies, and returns the part of the one that ends this block.
    std::int64_t shareOf(int block, std::int64_t total) const {
        const int last = outline_.blocks[block].last();
        const std::vector<int>& copies = outline_.copiesOf[outline_.siteOf[last]];
        return total / std::ssize(copies) +
               (std::ranges::find(copies, last) - copies.begin() < total % std::ssize(copies) ? 1 : 0);
    }

    /// What takes the last way out of a block, when `others` take the other ways. A warp that parts is in both.
    Passes restOf(int block, const Passes& own, const Passes& others) {
        const std::int64_t lanes = own.lanes - others.lanes;
        const int edge = firstUnknown(nodes_[block].out);
        const int site = outline_.siteOf[outline_.blocks[block].last()];
        const bool isAsInPtx = endsAsInPtx(block);
        if (const auto voted = isAsInPtx ? std::nullopt : warpsWith(lanes, edge)) return *voted;
        const std::int64_t wholeWarps = own.warps - others.warps;
        if (isAsInPtx && nodes_[block].out.size() == 2) return {wholeWarps + shareOf(block, diverged_[site]), lanes};
        const bool isFull = others.lanes == others.warps * laneCount;
        flow_.hasGuesses = flow_.hasGuesses || (edges_[edge].to >= 0 && !isFull && !isUniform(block));
        return {std::clamp(wholeWarps, ceilDiv<std::int64_t>(lanes, laneCount), lanes), lanes};
    }

    /// How the PTX ran that a block was made of, with a weight for each answer. ptxas moves arithmetic between blocks,
    /// so accesses and branches weigh more. What stands before `after` in the listing was probably moved here.
    Votes votesOn(int block, int after = -1) const {
        Votes votes;
        for (int number = outline_.blocks[block].first; number < outline_.blocks[block].end; ++number) {
            const MachineOperation& operation = outline_.operations[number];
            const int instruction = keyOf(number).first;
            const int site = outline_.siteOf[number];
            const bool isBranch = site >= 0 && outline_.sites[site].kind == Site::Kind::Branch;
            if (instruction < 0 || (operation.isPredicated() && !isBranch) || operation.is("BSSY", "BSYNC")) continue;
            if (instruction == after) continue; // What sets registers for one way of a branch bears the branch's line.
            double weight = (site < 0 || operation.area == ConstantArea ? 1 : 20) * (instruction <= after ? 0.02 : 1);
            std::optional<Passes> passes = flow_.ofPtx[instruction];
            if (const auto* loop = outline_.unrolledLoopOf(instruction); loop && entriesOf(loop->ptx))
                passes = entriesOf(loop->ptx); // The copies are known, so this leads to them or from them.
            else if (blocksWith_.at(keyOf(number)).size() > 1)
                weight *= 0.1;
            votes[*passes] += weight;
        }
        return votes;
    }

    static std::optional<std::pair<Passes, double>> bestOf(const Votes& votes, const auto& fits) {
        std::optional<std::pair<Passes, double>> best;
        for (const auto& [passes, weight] : votes)
            if (fits(passes) && (!best || weight > best->second)) best = {passes, weight};
        return best;
    }

    bool isOnlyWayIn(int edge) const { return edges_[edge].to >= 0 && nodes_[edges_[edge].to].in.size() == 1; }

    /// The lanes on an edge tell which PTX its block stands for, and that tells the warps.
    std::optional<Passes> warpsWith(std::int64_t lanes, int edge) const {
        if (!isOnlyWayIn(edge)) return {};
        const auto best = bestOf(votesOn(edges_[edge].to), [&](const Passes& it) { return it.lanes == lanes; });
        return best ? std::optional(best->first) : std::nullopt;
    }

    /// Where the balance tells no more, this asks the PTX. Returns whether it has set something.
    bool decideAt(int block) {
        const Node& node = nodes_[block];
        if (node.passes) return sumOf(node.out).second > 1 && decideBranch(block);
        // What is left is the head of a loop, once all ways into it are known.
        const auto isKnownOrBack = [&](int edge) { return edges_[edge].passes || edges_[edge].from >= block; };
        const auto [entries, unknown] = sumOf(node.in);
        if (!std::ranges::all_of(node.in, isKnownOrBack) || unknown == std::ssize(node.in)) return false;
        const auto best =
            bestOf(votesOn(block), [least = entries.lanes](const Passes& it) { return it.lanes >= least; });
        flow_.hasGuesses = flow_.hasGuesses || (entries.lanes > 0 && !best);
        setBlock(block, entries.lanes > 0 && best ? best->first : entries);
        return true;
    }

    bool callsSlowPath(int block) const {
        return block >= 0 && std::ranges::any_of(outline_.blocks[block].callees, [&](int callee) {
                   return keyOf(outline_.blocks[callee].first).first < 0;
               });
    }

    /// The way out of a block that goes on with the PTX after its branch, and how often that PTX ran.
    std::optional<std::pair<int, Passes>> nearWayOf(int block) const {
        const int branch = outline_.sites[outline_.siteOf[outline_.blocks[block].last()]].instruction;
        if (branch + 2 >= std::ssize(flow_.ofPtx) || !endsAsInPtx(block)) return {};
        // A branch over a jump stands for that jump with the opposite condition.
        const bool skipsJump = Mnemonic(outline_.listing[branch + 1].text).is("bra");
        const Passes all = flow_.ofPtx[branch + (skipsJump ? 2 : 1)];
        if (skipsJump && all.lanes + flow_.ofPtx[branch + 1].lanes != flow_.ofPtx[branch].lanes) return {};
        const Passes passes{shareOf(block, all.warps), shareOf(block, all.lanes)};
        std::map<int, int> edgeByHome;
        for (const int edge : nodes_[block].out) {
            int to = edges_[edge].to;
            // A block that only sets registers for the next one bears the branch's line.
            if (to > block && outline_.homeOf(to) <= branch && outline_.blocks[to].successors.size() == 1)
                to = outline_.blocks[to].successors[0];
            if (to > block &&
                outline_.operations[outline_.blocks[to].first].control != MachineOperation::Control::Rejoin)
                edgeByHome.try_emplace(outline_.homeOf(to), edge);
        }
        const auto nearest = edgeByHome.upper_bound(branch);
        return nearest == edgeByHome.end() ? std::nullopt : std::optional(std::pair(nearest->second, passes));
    }

    bool decideBranch(int block) {
        const Node& node = nodes_[block];
        const int last = outline_.blocks[block].last();
        const bool isOfPtx = outline_.siteOf[last] >= 0;
        const Passes own = node.passes.value();
        const std::int64_t lanesLeft = own.lanes - sumOf(node.out).first.lanes;
        const auto fits = [&](const Passes& it) { return it.lanes <= lanesLeft && it.warps <= own.warps; };
        const auto near = isOfPtx ? nearWayOf(block) : std::nullopt;
        // Only a warp that has parted takes BRA.DIV, and the code there is for shuffles that such a warp makes.
        const bool isForPartedWarps = terminatorOf(block).has(".DIV");
        std::optional<std::pair<Passes, double>> best;
        int chosen = firstUnknown(node.out);
        for (const int edge : node.out) {
            if (edges_[edge].passes || isForPartedWarps) continue;
            if (!isOfPtx && isOnlyWayIn(edge) && callsSlowPath(edges_[edge].to)) {
                flow_.skipsSlowPaths = true;
                setEdge(edge, {});
                return true;
            }
            auto votes = isOnlyWayIn(edge) ? votesOn(edges_[edge].to, isOfPtx ? keyOf(last).first : -1) : Votes();
            if (near && near->first == edge) votes[near->second] += 1.5;
            if (const auto voted = bestOf(votes, fits); voted && (!best || voted->second > best->second)) {
                best = voted;
                chosen = edge;
            }
        }
        const bool isOnlyCopy = isOfPtx && outline_.copiesOf[outline_.siteOf[last]].size() == 1;
        const bool isSure = best && (isOnlyCopy || isUniform(block) || best->first == own);
        flow_.hasGuesses = flow_.hasGuesses || (!isSure && !isForPartedWarps);
        setEdge(chosen, best ? best->first : Passes()); // With nothing to go by, nobody jumps.
        return true;
    }

    const MachineOutline& outline_;
    MachineFlow& flow_;
    std::vector<Node> nodes_;
    std::vector<Edge> edges_;
    std::vector<std::int64_t> diverged_; ///< By site
    std::map<Key, std::vector<int>> blocksWith_;
    std::vector<int> pending_;
};

} // namespace

MachineFlow::MachineFlow(const MachineOutline& outline, const Detail& detail, const Shape& shape)
    : ofPtx(passesOfListing(detail)) {
    FlowSolver(outline, detail, *this)
        .solve({shape.grid.volume() * shape.warpsPerBlock(), shape.grid.volume() * shape.block.volume()});
}

} // namespace gg
