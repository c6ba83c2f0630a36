// Who wrote the picked value, and what it was computed from. Each value that it names can be followed.
#include "app/figures/focus.h"
#include "app/figures/magnify.h"
#include "app/figures/steps/prose.h"
#include "app/figures/steps/step_figures.h"
#include "app/figures/text.h"
#include "core/base/text.h"
#include "core/replay/cells_text.h"

#include <QRegularExpression>

namespace gg {
namespace {

/// The built-in variables that a node's line names, with their values, and if wanted the thread's own. Those may have
/// chosen a branch, which is all that can be said of a value with no sources.
QStringList namesOnLine(const SteppedBlock& block, steps::Node node, bool withVariables) {
    const steps::Replay& replay = block.replay;
    const steps::Time step = replay.timeline.stepOf(node.effect);
    const steps::Spot& spot = replay.timeline.spotOf(step);
    const int thread = replay.timeline.threadOf(node);
    const Shape& shape = replay.stage.shape;
    std::map<QString, std::string> values;
    for (const auto& [name, axes] : {std::pair{"threadIdx", shape.block.indexAt(thread)},
                                     {"blockIdx", shape.grid.indexAt(replay.block.block)},
                                     {"blockDim", shape.block},
                                     {"gridDim", shape.grid}})
        for (const auto& [axis, value] : {std::pair{".x", axes.x}, {".y", axes.y}, {".z", axes.z}})
            values[QString(name) + axis] = std::to_string(value);
    for (const int variable : withVariables ? replay.variables.visibleAt(spot) : std::vector<int>()) {
        const steps::Named named = variableAt(replay, variable, spot.frame, thread, step);
        const bool isPlain = replay.type(named.type).kind == steps::Type::Kind::Number;
        if (isPlain && named.location != replay.locationOf(node) &&
            valueOf(replay, named.location, {"", named.type}, step).isKnown())
            values[qt(replay.script.variables[variable].name)] = textOf(replay, named, step, {6});
    }

    static const QRegularExpression word(R"(\w+(\.[xyz]\b)?)");
    QStringList names;
    for (const auto& match : word.globalMatch(block.sourceLine({spot.file, spot.line}).section("//", 0, 0)))
        if (const auto value = values.extract(match.captured())) names << value.key() + " = " + qt(value.mapped());
    return names;
}

class OriginPainter {
public:
    explicit OriginPainter(const StepScene& scene)
        : scene_(scene), replay_(scene.replay), block_(scene.replay.block), theme_(scene.theme),
          prose_(list_, scene.theme, scene.size - QSizeF(8, 0), scene.view.cameras.originScroll) {}

    DrawList draw() && {
        const Pick& pick = scene_.view.pick.value();
        if (const auto& mismatch = scene_.view.mismatch; mismatch && mismatch->cell == pick.cell)
            tellMismatch(*mismatch);
        if (!scene_.view.trail.empty()) linkBack();
        if (pick.node)
            tellNode(*pick.node);
        else if (pick.cell)
            tellUnwritten(*pick.cell);
        else
            prose_.words(pick.name + ".", theme_.ink);

        const int hidden = prose_.overflow();
        if (const double rows = hidden + scene_.size.height() / 22; hidden > 0)
            list_.fill({scene_.size.width() - 4, scene_.size.height() * scene_.view.cameras.originScroll / rows, 4,
                        scene_.size.height() * (1 - hidden / rows)},
                       theme_.border, 2);
        list_.turnWheel = [hidden](ViewState& view, QPointF, int notches, bool) {
            view.step.cameras.originScroll = std::clamp(view.step.cameras.originScroll - notches, 0, hidden);
        };
        return std::move(list_);
    }

private:
    using Kind = steps::Effect::Kind;
    static constexpr std::size_t mostRuns = 5, mostRows = 6, mostChips = 8;
    static constexpr double indent = 16;

    const steps::Effect& effectOf(steps::Node node) const { return block_.effects[node.effect]; }
    const steps::Spot& spotOf(steps::Node node) const {
        return block_.spots[replay_.timeline.turnOf(node.effect).spot];
    }
    bool isParameter(steps::Node node) const { return replay_.timeline.stepOf(node.effect) == 0; }

    Pick pickAt(steps::Node node) const {
        if (!effectOf(node).isOfMemory()) return {node};
        const steps::Location place = replay_.locationOf(node);
        return {node, steps::Cell{place.target, place.offset / replay_.looks[place.target].elementBytes}};
    }

    QString labelOf(steps::Node node, int digits) const {
        if (effectOf(node).kind == Kind::Blend) return qi18n("a matrix instruction");
        if (effectOf(node).kind == Kind::Exchange) {
            // It has only bits, and what went into it knows their type.
            const auto sources = sourcesOf(block_, node);
            const bool isCopy = sources.size() == 1 && block_.valueOf(effectOf(sources[0]), sources[0].lane) ==
                                                           block_.valueOf(effectOf(node), node.lane);
            if (isCopy) return qi18n("{} from lane {}", textOf(replay_, sources[0], digits), sources[0].lane);
            return std::has_single_bit(block_.placeOf(effectOf(node), node.lane))
                       ? qi18n("a shuffle")
                       : qi18n("{} from several lanes", textOf(replay_, node, digits));
        }
        return qt(nameOf(replay_, replay_.locationOf(node)) + " = " + textOf(replay_, node, digits));
    }

    /// Goes to the moment and the thread of a node.
    std::function<void(ViewState&)> goingTo(steps::Node node) const {
        return [position = steps::Position{replay_.timeline.stepOf(node.effect)},
                thread = replay_.timeline.threadOf(node)](ViewState& view) {
            view.step.goTo(position);
            view.step.selectThread(thread);
        };
    }

    /// A load says nothing that its chip has not said, so following it leads on to the store that it found.
    steps::Node pastLoad(steps::Node node) const {
        if (!effectOf(node).reads()) return node;
        const auto stores = foundBy(replay_.stage, block_, replay_.memory, node).stores;
        return stores.size() == 1 ? stores[0] : node;
    }

    void chipFor(steps::Node node) {
        const steps::Node next = pastLoad(node);
        prose_.chip(labelOf(node, 6), {.tip = qi18n("{}\nClick to follow it", labelOf(node, 0)),
                                       .act = [pick = pickAt(next), go = goingTo(next)](ViewState& view) {
                                           if (view.step.pick) view.step.trail.push_back(*view.step.pick);
                                           view.step.pick = pick;
                                           view.step.cameras.originScroll = 0;
                                           go(view);
                                       }});
    }

    void chipsFor(const QString& lead, const std::vector<steps::Node>& nodes) {
        if (nodes.empty()) return;
        prose_.words(lead, theme_.muted);
        for (const steps::Node node : std::span(nodes).first(std::min(nodes.size(), mostChips))) chipFor(node);
        if (nodes.size() > mostChips) prose_.words(qi18n("and {} more", nodes.size() - mostChips), theme_.muted);
    }

    /// A buffer's own pointer chose the address too, but that goes without saying.
    std::vector<steps::Node> choosers(steps::Node node) const {
        auto nodes = choosersOf(block_, node);
        std::erase_if(nodes, [&](steps::Node it) { return isParameter(it) && textOf(replay_, it).starts_with('&'); });
        return nodes;
    }

    void linkBack() {
        const Pick& before = scene_.view.trail.back();
        prose_.link(qi18n("‹ Back"), {.tip = qi18n("Back to the value before"),
                                      .act = [go = before.node ? goingTo(*before.node) : nullptr](ViewState& view) {
                                          view.step.pick = view.step.trail.back();
                                          view.step.trail.pop_back();
                                          if (go) go(view);
                                      }});
    }

    void linkToBlock(const QString& text, std::int64_t block, steps::Cell cell) {
        cell.array = replay_.arrayFor(block, cell.array);
        prose_.link(text, {.tip = qi18n("Step through that block"), .act = [block, cell](ViewState& view) {
                               view.step.block = block;
                               view.step.sought = cell;
                           }});
    }

    void linkToWatch(const steps::Cell& cell) {
        const bool stops = scene_.view.breakpoints.writes.contains(cell);
        prose_.link(stops ? qi18n("Do not stop at writes") : qi18n("Stop at writes"),
                    {.tip = qi18n("The outer buttons below then stop whenever this element is written"),
                     .act = [cell](ViewState& view) {
                         if (view.step.breakpoints.writes.erase(cell) == 0) view.step.breakpoints.writes.insert(cell);
                     }});
    }

    void tellMismatch(const Mismatch& mismatch) {
        const QString name = qt(elementName(replay_, mismatch.cell.array, mismatch.cell.index));
        prose_.words(qi18n("{} is {}, and should be {}.", name, mismatch.got, mismatch.expected), theme_.bad, true);
        if (mismatch.wrong > 1)
            prose_.words(qi18n("It is the first of {} that are wrong.", grouped(mismatch.wrong)), theme_.muted);
        prose_.endRow();
        if (!mismatch.missed) {
            prose_.words(mismatch.whyNoComparison, theme_.muted);
        } else if (mismatch.missed->empty() && mismatch.extra.empty()) {
            prose_.words(
                qi18n("The reference kernel used the same inputs, so the difference is in what was done with them."),
                theme_.ink);
        } else {
            if (!mismatch.missed->empty())
                prose_.words(
                    qi18n("Only the reference kernel used {}.", cellsText(replay_.stage, *mismatch.missed, mostRuns)),
                    theme_.ink);
            if (!mismatch.extra.empty())
                prose_.words(qi18n("Only yours used {}.", cellsText(replay_.stage, mismatch.extra, mostRuns)),
                             theme_.ink);
        }
        prose_.endRow();
    }

    void tellNode(steps::Node node) {
        const steps::Effect& effect = effectOf(node);
        prose_.chip(labelOf(node, 0), {.tip = labelOf(node, 0)}, true);
        if (isParameter(node)) return prose_.words(qi18n("is an argument of the launch."), theme_.ink);

        const steps::Spot& spot = spotOf(node);
        const int thread = replay_.timeline.threadOf(node);
        const std::string who = threadName(replay_, thread);
        prose_.words(effect.reads()               ? qi18n("read by {} on", who)
                     : effect.kind == Kind::Store ? qi18n("written by {} on", who)
                                                  : qi18n("set by {} on", who),
                     theme_.ink);
        const std::int64_t pass = replay_.timeline.passOf(replay_.timeline.stepOf(node.effect), thread);
        const bool repeats = replay_.timeline.arrivals(spot.file, spot.line, thread / laneCount).size() > 1;
        prose_.link(repeats ? qi18n("line {}, pass {} ›", spot.line, grouped(pass)) : qi18n("line {} ›", spot.line),
                    {.tip = qi18n("Go to that moment"), .act = goingTo(node)});
        if (const auto cell = pickAt(node).cell) linkToWatch(*cell);
        prose_.endRow(indent);
        if (replay_.timeline.stepOf(node.effect) != scene_.step)
            prose_.code(scene_.stepped.block->sourceLine({spot.file, spot.line}).trimmed(), theme_.muted);
        prose_.endRow(indent);

        const auto sources = effect.reads() ? tellFound(node) : sourcesOf(block_, node);
        for (const steps::Node source : std::span(sources).first(std::min(sources.size(), mostRows)))
            tellSource(source);
        if (sources.size() > mostRows) chipsFor(qi18n("and from"), {sources.begin() + mostRows, sources.end()});
        if (sources.empty() && !effect.reads())
            prose_.words(qi18n("No variable or element went into it."), theme_.muted);
        prose_.endRow(indent);
        if (const auto names = namesOnLine(*scene_.stepped.block, node, sources.empty() && !effect.reads());
            !names.isEmpty()) {
            prose_.words(qi18n("with"), theme_.muted);
            for (const QString& name : names) prose_.code(name + ' ', theme_.ink);
        }
        if (const steps::Node first = firstWithSameValue(node); first != node) {
            prose_.words(qi18n("unchanged since line {} set", spotOf(first).line), theme_.muted);
            chipFor(first);
        }
        prose_.endRow(indent);
        chipsFor(effect.kind == Kind::Exchange ? qi18n("lane chosen by") : qi18n("index from"), choosers(node));
        prose_.endRow();
        tellInputs(scene_.stepped.block->ancestryOf(node));
    }

    /// A loop may assign a variable its old value many times, and none of those passes is worth a click.
    steps::Node firstWithSameValue(steps::Node node) const {
        const auto stateOf = [&](steps::Node it) {
            const steps::Effect& effect = effectOf(it);
            return std::tuple(effect.kind, effect.target, block_.placeOf(effect, it.lane),
                              block_.valueOf(effect, it.lane));
        };
        while (effectOf(node).kind == Kind::Assign) {
            const auto sources = sourcesOf(block_, node);
            const auto same = std::ranges::find(sources, stateOf(node), stateOf);
            if (same == sources.end()) break;
            node = *same;
        }
        return node;
    }

    /// Tells what a load found that this block did not write, and returns what it did write.
    std::vector<steps::Node> tellFound(steps::Node load) {
        const steps::Found found = foundBy(replay_.stage, block_, replay_.memory, load);
        if (!found.handovers.empty()) {
            linkToBlock(qi18n("written by {} ›", blockText(replay_.stage.shape, found.handovers[0].block)),
                        found.handovers[0].block, pickAt(load).cell.value());
        } else if (!found.untouched.empty()) {
            const auto space = replay_.stage.arrays[found.untouched[0].array].space;
            if (space == steps::Array::Space::Shared || space == steps::Array::Space::Heap)
                prose_.words(qi18n("which no thread had written yet"), theme_.bad);
            else
                prose_.words(qi18n("as it was before the launch"), theme_.muted);
        }
        return found.stores;
    }

    /// One row, which looks one link further so that most trails need few clicks.
    void tellSource(steps::Node source) {
        prose_.endRow(indent);
        prose_.words(qi18n("from"), theme_.muted);
        chipFor(source);
        if (isParameter(source)) return prose_.words(qi18n("an argument"), theme_.muted);
        steps::Node writer = source;
        if (effectOf(source).reads()) {
            const auto stores = tellFound(source);
            if (stores.empty()) return;
            writer = stores[0];
        }
        const int thread = replay_.timeline.threadOf(writer);
        const bool isOwn = thread == replay_.timeline.threadOf(*scene_.view.pick->node);
        QString text = isOwn ? qi18n("line {}", spotOf(writer).line)
                             : qi18n("{} on line {}", threadName(replay_, thread), spotOf(writer).line);
        if (const auto further = sourcesOf(block_, writer);
            further.size() == 1 && effectOf(further[0]).kind != Kind::Blend)
            text = qi18n("{}, from {}", text, labelOf(further[0], 4));
        prose_.words(text, theme_.muted);
    }

    void tellInputs(const steps::Ancestry& ancestry) {
        const auto& all = ancestry.inputs();
        const auto isUnset = [&](const steps::Cell& cell) {
            return replay_.stage.arrays[cell.array].space == steps::Array::Space::Shared;
        };
        // Shared arrays come after those that have values.
        const auto unset = std::ranges::partition_point(all, std::not_fn(isUnset));
        if (unset != all.begin()) {
            prose_.words(qi18n("Inputs:"), theme_.ink, true);
            prose_.words(qt(cellsText(replay_.stage, std::span(all.begin(), unset), mostRuns)), theme_.ink);
        }
        if (unset != all.end())
            prose_.words(
                qi18n("Read before any thread wrote it: {}.", elementName(replay_, unset->array, unset->index)),
                theme_.bad);
        if (!ancestry.handovers.empty()) {
            const steps::Handover& first = ancestry.handovers.front();
            linkToBlock(qi18n("Part of it is from {} ›", blockText(replay_.stage.shape, first.block)), first.block,
                        pickAt({first.load, first.lane}).cell.value());
        }
        if (!ancestry.isExact)
            prose_.words(qi18n("A matrix instruction counts its whole tiles as inputs."), theme_.caution);
    }

    void tellUnwritten(const steps::Cell& cell) {
        const steps::Named named = elementAt(replay_, cell.array, cell.index);
        const QString name = qt(elementName(replay_, cell.array, cell.index));
        const bool isShared = replay_.stage.arrays[cell.array].space == steps::Array::Space::Shared;
        const auto writes = replay_.memory.writesAt(cell.array, named.location.offset);
        const steps::Outcome* outcome = scene_.stepped.outcomeOf(cell.array);
        const std::uint32_t writer = outcome ? outcome->writerOf(named.location.offset) : steps::none;

        prose_.chip(name, {.tip = name}, true);
        if (isShared)
            prose_.words(writes.empty() ? qi18n("is never written by this block.") : qi18n("is not written yet."),
                         theme_.ink);
        else
            prose_.words(qi18n("held {} before the launch.", textOf(replay_, named, 0)), theme_.ink);
        if (!writes.empty()) {
            linkToWatch(cell);
            prose_.endRow(indent);
            prose_.words(qi18n("Line {} writes it:", spotOf(writes.front().node()).line), theme_.muted);
            chipFor(writes.front().node());
        } else if (writer != steps::none && writer != block_.block) {
            linkToBlock(qi18n("See {} write it ›", blockText(replay_.stage.shape, writer)), writer, cell);
        } else if (outcome) {
            prose_.words(qi18n("No thread of any block writes it."),
                         outcome->writers.empty() ? theme_.muted : theme_.bad);
            const auto before = cell.index == 0 ? Pick() : pickOf(replay_, {cell.array, cell.index - 1}, scene_.time);
            prose_.endRow(indent);
            if (before.node) chipsFor(qi18n("This block wrote the one before it:"), {*before.node});
        }
    }

    const StepScene& scene_;
    const steps::Replay& replay_;
    const steps::BlockSteps& block_;
    const Theme& theme_;
    DrawList list_;
    Prose prose_;
};

} // namespace

DrawList originFigure(const StepScene& scene) {
    if (scene.view.pick)
        return drawMagnified(scene, {620, 260}, [](const StepScene& it) { return OriginPainter(it).draw(); });
    return noticeFigure(scene.theme, scene.size, qi18n("Click any value to see where it came from."));
}

} // namespace gg
