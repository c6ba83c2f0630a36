// Memory as the block sees it, with the step's reads and writes joined to their threads.
#include "app/figures/focus.h"
#include "app/figures/magnify.h"
#include "app/figures/steps/array_panel.h"
#include "app/figures/steps/step_figures.h"
#include "app/figures/text.h"
#include "core/base/text.h"

#include <deque>
#include <numeric>

namespace gg {
namespace {

class ArraysPainter {
public:
    explicit ArraysPainter(const StepScene& scene)
        : scene_(scene), replay_(scene.replay), theme_(scene.theme), marks_(scene) {}

    DrawList draw() && {
        const auto bands = chooseBands();
        if (bands.empty()) return noticeFigure(theme_, scene_.size, qi18n("This kernel uses no array."));
        layOut(bands);
        for (const ArrayPanel& panel : panels_) panel.draw(list_);
        drawThreads();
        for (const ArrayPanel& panel : panels_) panel.drawTitle(list_);
        drawLegend();
        answerPointer();
        return std::move(list_);
    }

private:
    static constexpr double legendHeight = 18, stripHeight = 30, gap = 12;
    static constexpr std::size_t mostArrays = 12;

    /// Arrays that stand side by side. An empty one is the strip of threads.
    using Band = std::vector<steps::Index>;

    bool isShared(steps::Index array) const { return replay_.stage.arrays[array].space == steps::Array::Space::Shared; }
    bool isOutput(steps::Index array) const { return !isShared(array) && replay_.memory.isWritten(array); }
    bool isMatrix(steps::Index array) const { return replay_.looks[array].width > 0; }

    /// Lists are stacked in the order in which data flows. Matrices need height, so they stand side by side.
    std::vector<Band> chooseBands() {
        if (const auto enlarged = scene_.view.cameras.enlarged; enlarged && *enlarged < replay_.looks.size())
            return {{}, {*enlarged}};
        Band shown;
        for (steps::Index array = 0; array < replay_.looks.size(); ++array) {
            const steps::Array& declared = replay_.stage.arrays[array];
            // The compiler makes variables of its own, for strings and for its library's tables.
            const bool isUsers =
                std::ranges::count(replay_.script.statics, declared.symbol, &steps::StaticVariable::symbol) > 0 &&
                !declared.name.starts_with("__");
            const bool isWanted = declared.space == steps::Array::Space::Buffer || declared.isOwnShared() ||
                                  ((isUsers || isShared(array)) && !replay_.memory.used(array).empty());
            if (isWanted && declared.space != steps::Array::Space::Heap && replay_.looks[array].count > 0)
                shown.push_back(array);
        }
        std::ranges::stable_partition(shown, [&](steps::Index array) { return !replay_.memory.used(array).empty(); });
        omitted_ = shown.size() - std::min(shown.size(), mostArrays);
        shown.resize(shown.size() - omitted_);
        std::ranges::stable_sort(shown, {}, [&](steps::Index array) {
            return std::pair(isShared(array) ? 1 : isOutput(array) ? 2 : 0, array);
        });
        if (shown.empty()) return {};

        const bool hasMatrix = std::ranges::any_of(shown, [&](steps::Index array) { return isMatrix(array); });
        if (hasMatrix) std::ranges::stable_partition(shown, [&](steps::Index array) { return !isShared(array); });
        const std::size_t across = hasMatrix ? 3 : 1 + (shown.size() - 1) / 5;
        std::vector<Band> bands;
        bool hasStrip = false;
        for (const steps::Index array : shown) {
            if (!hasStrip && (isShared(array) || (!hasMatrix && isOutput(array)))) {
                bands.emplace_back();
                hasStrip = true;
            }
            if (bands.empty() || bands.back().empty() || bands.back().size() == across) bands.emplace_back();
            bands.back().push_back(array);
        }
        if (!hasStrip) bands.emplace_back();
        return bands;
    }

    /// How high a band would be in the given room.
    double heightOf(const Band& band, double room) const {
        double height = 0;
        for (std::size_t k = 0; k < band.size(); ++k)
            height = std::max(height, ArrayPanel(scene_, marks_, band[k], boxIn(band, k, 0, room)).taken().height());
        return band.empty() ? stripHeight : height;
    }

    QRectF boxIn(const Band& band, std::size_t k, double top, double height) const {
        const double pitch = std::floor((scene_.size.width() + gap) / static_cast<double>(band.size()));
        return {pitch * static_cast<double>(k), top, pitch - gap, height};
    }

    /// A matrix of only a few rows asks for less than a full share.
    double weightOf(const Band& band) const {
        double weight = 0.1;
        for (const steps::Index array : band) {
            const steps::ArrayLook& look = replay_.looks[array];
            weight = std::max(weight, isMatrix(array) ? std::min(1.0, (ratioOf(look.count, look.width) + 2) / 10) : 1);
        }
        return weight;
    }

    /// Each band gets its share, and what the small ones leave goes to the others.
    void layOut(const std::vector<Band>& bands) {
        double room = scene_.size.height() - legendHeight - gap / 2 * static_cast<double>(bands.size());
        std::vector<std::pair<double, std::size_t>> wants;
        for (std::size_t k = 0; k < bands.size(); ++k)
            wants.emplace_back(bands[k].empty() ? 0 : heightOf(bands[k], room), k);
        std::ranges::sort(wants);
        std::vector<double> shares(bands.size());
        std::vector<double> heights(bands.size());
        double left = 0;
        for (const Band& band : bands) left += weightOf(band);
        for (const auto& [wanted, k] : wants) {
            shares[k] = std::floor(room * weightOf(bands[k]) / left);
            left -= weightOf(bands[k]);
            room -= heights[k] = heightOf(bands[k], shares[k]);
        }

        const double spacing = gap / 2 + std::clamp(std::floor(room / static_cast<double>(bands.size())), 0.0, 30.0);
        for (double top = 0; const Band& band : bands) {
            const auto k = &band - bands.data();
            if (band.empty()) strip_ = {0, top + (stripHeight - 20) / 2, scene_.size.width(), 20};
            for (std::size_t place = 0; place < band.size(); ++place)
                panels_.emplace_back(scene_, marks_, band[place], boxIn(band, place, top, shares[k]));
            top += std::round(heights[k]) + spacing;
        }
    }

    /// The selected thread's warp, and then the other thread of a race.
    std::map<int, QRectF> drawStrip() {
        constexpr double labelWidth = 52;
        const int first = scene_.thread / laneCount * laneCount;
        std::vector<int> threads(std::min(laneCount, replay_.threadCount() - first));
        std::iota(threads.begin(), threads.end(), first);
        const int other = scene_.view.otherThread;
        const bool addsOther = other >= 0 && other < replay_.threadCount() && other / laneCount != first / laneCount;
        const bool hasWarps = replay_.threadCount() > laneCount;
        const double room = strip_.width() - labelWidth - (addsOther ? 44 : 0);
        const double pitch = std::min(std::floor(room / static_cast<double>(threads.size())), 56.0);
        const bool showsLanes = threads.back() >= 100 && pitch < 19;
        list_.text(strip_,
                   showsLanes ? QString("%1 +").arg(first)
                   : hasWarps ? qi18n("warp {}", first / laneCount)
                              : translated("thread", "threads", 2),
                   {theme_.muted, 11});
        std::map<int, QRectF> boxes;
        for (const int thread : threads)
            boxes[thread] = {labelWidth + pitch * (thread - first), strip_.top(), pitch - (pitch > 24 ? 6 : 1),
                             strip_.height()};
        if (addsOther) boxes[other] = {strip_.right() - 36, strip_.top(), 36, strip_.height()};
        for (const auto& [thread, box] : boxes) {
            const bool runs = replay_.timeline.takesPart(scene_.step, thread);
            const QColor marked = thread == scene_.thread ? theme_.selection : theme_.accent;
            const QColor fill = scene_.isMarked(thread) ? marked : mixed(theme_.card, theme_.muted, runs ? 0.22 : 0.07);
            list_.fill(box, fill, 10);
            const QString label =
                QString::number(showsLanes && thread / laneCount == first / laneCount ? thread - first : thread);
            const QColor ink = scene_.isMarked(thread) ? theme_.card
                               : runs                  ? theme_.ink
                                                       : mixed(theme_.card, theme_.muted, 0.6);
            const bool isCrowded = 5.8 * static_cast<double>(label.size()) + 1 > box.width();
            if (!isCrowded || thread % 2 == scene_.thread % 2)
                list_.text(box.adjusted(-2, 0, 2, 0), label, {ink, box.width() > 24 ? 11 : 9}, Qt::AlignHCenter);
            list_.target(box, {.tip = qt(threadName(replay_, thread)),
                               .act = [number = thread](ViewState& view) { view.step.selectThread(number); }});
        }
        return boxes;
    }

    void addWire(QPainterPath& path, const QRectF& thread, const QRectF& cell, double aside) const {
        const bool isAbove = cell.center().y() < strip_.top();
        const QPointF start(thread.center().x() + aside, isAbove ? strip_.top() : strip_.bottom());
        const QPointF end(cell.center().x() - 1 + aside, isAbove ? cell.bottom() - 2 : cell.top());
        const QPointF bend(0, std::clamp((end.y() - start.y()) / 2, -30.0, 30.0));
        path.moveTo(start);
        path.cubicTo(start + bend, end - bend, end);
    }

    void drawThreads() {
        constexpr std::size_t mostLines = 96, mostMarkedLines = 32;
        const auto boxes = drawStrip();
        std::array<std::array<QPainterPath, 2>, 2> paths; // By whether the thread is marked, and whether it writes
        std::array<std::size_t, 2> counts{};
        for (const auto& [cell, thread, writes] : marks_.accesses) {
            const auto from = boxes.find(thread);
            const auto panel = std::ranges::find(panels_, cell.array, &ArrayPanel::array);
            const auto to = from != boxes.end() && panel != panels_.end() ? panel->boxOf(cell.index) : std::nullopt;
            const bool isMarked = scene_.isMarked(thread);
            // Lines from a whole warp into the depths of a grid would hide more than they show.
            if (!to || (!isMarked && panel->window.rows > 2) ||
                ++counts[isMarked] > (isMarked ? mostMarkedLines : mostLines))
                continue;
            // A read and a write of one cell run side by side.
            addWire(paths[isMarked][writes], from->second, *to, writes ? 1.5 : -1.5);
        }
        if (const auto other = boxes.find(scene_.view.otherThread); other != boxes.end() && scene_.view.contested) {
            QPainterPath path;
            for (const ArrayPanel& panel : panels_)
                if (const auto to = panel.boxOf(scene_.view.contested->index);
                    to && panel.array == scene_.view.contested->array)
                    addWire(path, other->second, *to, 5);
            list_.add(Outline{path, QPen(theme_.accent, 2), Qt::NoBrush});
        }

        const StepColours colours(theme_);
        for (const bool isMarked : {false, true}) {
            for (const bool writes : {false, true}) {
                QColor colour = writes ? colours.write : colours.read;
                colour.setAlphaF(isMarked ? 1 : 0.55F);
                list_.add(
                    Outline{paths[isMarked][writes],
                            QPen(colour, isMarked ? 2 : 1, scene_.view.position.hasRun ? Qt::SolidLine : Qt::DashLine),
                            Qt::NoBrush});
            }
        }
    }

    void drawLegend() {
        using enum ArrayMarks::Kind;
        const bool hasRun = scene_.view.position.hasRun;
        const QString written =
            replay_.timeline.endsRound(scene_.step) ? qi18n("written since the last barrier") : qi18n("written");
        std::vector<std::pair<QColor, QString>> keys;
        for (const auto& [kind, name] : {std::pair{Read, hasRun ? qi18n("read") : qi18n("about to be read")},
                                         {Written, hasRun ? written : qi18n("about to be written")},
                                         {Source, qi18n("went into it")},
                                         {Extra, qi18n("only yours used")},
                                         {Missed, qi18n("only the reference used")}})
            if (marks_.has(kind)) keys.emplace_back(colourOf(kind, theme_), name);
        const QString remark =
            omitted_ > 0 ? qi18n("{} left out", counted(static_cast<std::int64_t>(omitted_), "array")) : "";
        list_.keys({0, scene_.size.height() - legendHeight, scene_.size.width(), legendHeight}, keys, remark,
                   theme_.muted);
    }

    void answerPointer() {
        struct Target {
            steps::Index array;
            QRectF box;
            std::function<Hit(QPointF)> pick;
            std::function<ArrayWindow(const StepView&)> windowFor;
        };
        auto targets = std::make_shared<std::vector<Target>>();
        for (const ArrayPanel& panel : panels_)
            targets->push_back({panel.array, panel.room(), panel.picker(), panel.windowFinder()});
        const auto targetAt = [targets](QPointF point) -> const Target* {
            // A band may have been given more room than it took, and the next one then lies over that.
            const auto found = std::find_if(targets->rbegin(), targets->rend(),
                                            [&](const Target& it) { return it.box.contains(point); });
            return found == targets->rend() ? nullptr : &*found;
        };
        list_.pick = [targetAt](QPointF point) { return targetAt(point) ? targetAt(point)->pick(point) : Hit(); };
        list_.turnWheel = [targetAt](ViewState& view, QPointF at, int notches, bool) {
            if (const Target* target = targetAt(at))
                view.step.cameras.arrays.insert_or_assign(target->array,
                                                          target->windowFor(view.step).zoomed(notches, at));
        };
        list_.drag = [targetAt](ViewState& view, const ViewState& before, QPointF from, QPointF to) {
            if (const Target* target = targetAt(from))
                view.step.cameras.arrays.insert_or_assign(target->array,
                                                          target->windowFor(before.step).panned(to - from));
        };
    }

    const StepScene& scene_;
    const steps::Replay& replay_;
    const Theme& theme_;
    ArrayMarks marks_;
    std::deque<ArrayPanel> panels_;
    std::size_t omitted_ = 0;
    QRectF strip_;
    DrawList list_;
};

} // namespace

DrawList arraysFigure(const StepScene& scene) {
    // Large arrays need all the room for their cells.
    constexpr std::int64_t mostMagnified = 320;
    std::int64_t cells = 0;
    for (steps::Index array = 0; array < scene.replay.looks.size(); ++array)
        if (scene.replay.stage.arrays[array].space == steps::Array::Space::Buffer ||
            !scene.replay.memory.used(array).empty())
            cells += scene.replay.looks[array].count;
    const auto draw = [](const StepScene& it) { return ArraysPainter(it).draw(); };
    if (cells > mostMagnified) return draw(scene);
    return drawMagnified(scene, cells > 100 ? QSizeF(720, 340) : QSizeF(560, 280), draw);
}

} // namespace gg
