// Which lane holds which element of the matrices that a tensor core's instruction works on.
#include "app/figures/figures.h"
#include "app/figures/focus.h"
#include "app/figures/magnify.h"
#include "app/figures/matrix_instruction.h"
#include "core/base/text.h"

#include <numeric>

namespace gg {
namespace {

/// One matrix of the figure.
struct MatrixPanel {
    static constexpr int mostCells = 32;

    Fragment fragment;
    QString name;
    int firstRow = 0;     ///< In the matrix of a whole warpgroup
    int firstElement = 0; ///< Among those that a lane holds
    QPointF corner;

    /// The pattern repeats along a wide result, so that is cut short.
    int columns() const {
        return fragment.role == Fragment::Role::A ? fragment.columns : std::min(fragment.columns, mostCells);
    }
    /// In cells. Narrow types have many elements along k, and those are squeezed.
    QSizeF extent() const { return QSize(std::min(columns(), mostCells), std::min(fragment.rows, mostCells)); }
};

std::vector<MatrixPanel> panelsOf(const MatrixInstruction& shown, int warp) {
    const auto& all = shown.fragments;
    if (isProduct(all)) {
        const int top = all[1].isInRegisters ? 0 : warp % warpsPerWarpgroup * all[0].rows;
        return {{all[0], "A", top}, {all[1], "B"}, {all[3], translated("C and D"), top}};
    }
    if (all.size() == 2) return {{all[0], translated("Before")}, {all[1], translated("After")}};
    if (all[0].role != Fragment::Role::Tiles) return {{all[0], QChar('A' + static_cast<int>(all[0].role))}};
    Fragment tile = all[0];
    tile.rows = tile.columns;
    std::vector<MatrixPanel> panels;
    for (int k = 0; k < all[0].rows / tile.rows; ++k)
        panels.push_back({tile, qi18n("Tile {}", k), 0, k * tile.perLane()});
    return panels;
}

class FragmentsPainter {
public:
    FragmentsPainter(const Scene& scene, const Focus& focus, const MatrixInstruction& shown)
        : scene_(scene), theme_(scene.theme), focus_(focus), shown_(shown), panels_(panelsOf(shown, focus.warp)),
          width_(scene.size.width()), height_(scene.size.height()) {}

    DrawList draw() && {
        drawHeading();
        arrange({0, 38, width_, height_ - 38 - 20});
        for (const MatrixPanel& panel : panels_) drawPanel(panel);
        drawSummary();
        return std::move(list_);
    }

private:
    static constexpr QSizeF margin{26, 32}; ///< Before each panel, for its name and its indices
    static constexpr double largestCell = 34;

    /// The panels stand in a row, or in two by two places if that makes them larger. There, a product has its result
    /// beside A and under B, as on paper.
    void arrange(const QRectF& room) {
        const auto count = static_cast<int>(panels_.size());
        const auto place = [&](int across, int skipped) {
            std::array<double, 4> widths{}, heights{};
            const auto slotOf = [&](int k) { return std::div(skipped > 0 ? std::array{2, 1, 3}[k] : k, across); };
            for (int k = 0; k < count; ++k) {
                widths[slotOf(k).rem] = std::max(widths[slotOf(k).rem], panels_[k].extent().width());
                heights[slotOf(k).quot] = std::max(heights[slotOf(k).quot], panels_[k].extent().height());
            }
            const auto before = [](const auto& sizes, int end) {
                return std::accumulate(&sizes[0], &sizes[0] + end, 0.0);
            };
            const int down = slotOf(count - 1).quot + 1;
            const QSizeF cells(before(widths, across), before(heights, down));
            const QSizeF margins(across * margin.width(), down * margin.height());
            const double cell = std::floor(std::min(largestCell, timesItFits(cells, room.size() - margins)));
            if (cell <= cell_) return;
            cell_ = cell;
            const double left = std::floor((room.width() - margins.width() - cell * cells.width()) / 2);
            const double top = room.top() + std::floor((room.height() - margins.height() - cell * cells.height()) / 2);
            for (int k = 0; k < count; ++k) {
                const auto [row, column] = slotOf(k);
                panels_[k].corner = {left + (column + 1) * margin.width() + cell * before(widths, column),
                                     top + (row + 1) * margin.height() + cell * before(heights, row)};
            }
        };
        place(count, 0);
        if (count > 2) place(2, 4 - count);
    }

    void drawHeading() {
        const QString when = shown_.order == 0 ? "" : shown_.order < 0 ? translated("earlier") : translated("to come");
        const TextStyle style{when.isEmpty() ? theme_.accent : theme_.ink, 12, true};
        const QString line = shown_.line > 0 ? qi18n("Line {}: ", shown_.line) : "";
        list_.text({0, 0, width_ - 56, 18}, line + shown_.deed, style);
        list_.text({0, 0, width_, 18}, when, {theme_.muted, 11}, Qt::AlignRight);
        list_.text({0, 18, width_, 16}, shown_.name, {theme_.muted, 10, false, true});
    }

    QRectF boxOf(const MatrixPanel& panel, MatrixPosition first, int rows = 1, int columns = 1) const {
        const double wide = cell_ * panel.extent().width() / panel.columns();
        const double high = cell_ * panel.extent().height() / panel.fragment.rows;
        return {panel.corner + QPointF(wide * first.column, high * first.row), QSizeF(wide * columns, high * rows)};
    }

    void drawPanel(const MatrixPanel& panel) {
        const Fragment& fragment = panel.fragment;
        if (cell_ < 1) return;
        const QRectF whole = boxOf(panel, {}, fragment.rows, panel.columns());
        const QString size = panel.columns() < fragment.columns
                                 ? qi18n("{} of {} columns", panel.columns(), fragment.columns)
                                 : qt(fmt::format("{} × {}", fragment.rows, fragment.columns));
        const TextStyle style{theme_.ink, 11, true};
        const QRectF heading(whole.left(), whole.top() - 28, whole.width() + margin.width() / 2, 15);
        const QString title = panel.name + " · " + size + " · " + qt(modifierOf(fragment.type).substr(1));
        list_.text(heading, style.shortened(title, heading.width()), style);
        drawIndices(panel);
        if (fragment.isInRegisters) return drawElements(panel);
        list_.fill(whole.adjusted(0, 0, -1, -1), theme_.track, 3);
        const TextStyle plain{theme_.muted, 11};
        const QStringList lines = plain.wrapped(translated("in shared memory"), whole.width() - 4);
        QRectF row(whole.left(), whole.center().y() - 7 * static_cast<double>(lines.size()), whole.width(), 14);
        for (const QString& line : lines)
            list_.text(std::exchange(row, row.translated(0, 14)), line, plain, Qt::AlignHCenter);
    }

    void drawIndices(const MatrixPanel& panel) {
        const TextStyle style{theme_.muted, 9};
        const QRectF first = boxOf(panel, {});
        const auto stepFor = [](double pitch, double needed) {
            return static_cast<int>(std::bit_ceil<unsigned>(qCeil(needed / pitch)));
        };
        for (int row = 0; row < panel.fragment.rows; row += stepFor(first.height(), 12))
            list_.text({first.left() - margin.width(), boxOf(panel, {row, 0}).center().y() - 6, margin.width() - 4, 12},
                       QString::number(panel.firstRow + row), style, Qt::AlignRight);
        for (int column = 0; column < panel.columns(); column += stepFor(first.width(), 16))
            list_.text({boxOf(panel, {0, column}).center().x() - 12, first.top() - 13, 24, 12}, QString::number(column),
                       style, Qt::AlignHCenter);
    }

    /// Where an element is too small for a lane's number, the neighbours that one lane holds share a box.
    void drawElements(const MatrixPanel& panel) {
        const Fragment& fragment = panel.fragment;
        const QRectF one = boxOf(panel, {});
        const int joined = std::min(one.width(), one.height()) >= 14 ? 1 : fragment.run;
        for (int lane = 0; lane < laneCount; ++lane) {
            const bool isSelected = lane == scene_.view.selection.lane;
            const QColor colour =
                isSelected ? theme_.ink : mixed(theme_.series[lane % 4], theme_.card, lane / 4 % 2 == 0 ? 0.55 : 0.72);
            for (int element = 0; element < fragment.perLane(); element += joined) {
                const MatrixPosition at = fragment.positionOf(lane, element);
                if (at.column >= panel.columns()) continue;
                const QRectF box = boxOf(panel, at, fragment.runsDown ? joined : 1, fragment.runsDown ? 1 : joined);
                const QRectF inner = box.adjusted(0, 0, -1, -1);
                list_.fill(inner, colour, cell_ >= 10 ? 2 : 0);
                if (box.width() >= 12 && box.height() >= 9)
                    list_.text(inner.adjusted(-3, -2, 3, 2), QString::number(lane),
                               {inkOn(colour),
                                box.height() >= 22 && box.width() >= 22 ? 11
                                : cell_ >= 14                           ? 9
                                                                        : 8,
                                isSelected},
                               Qt::AlignHCenter);
                list_.target(box, {.tip = focus_.laneName(scene_.run.launch.shape, lane) + '\n' +
                                          heldText(panel, at, element, joined),
                                   .act = [lane](ViewState& view) { view.selection.lane = lane; }});
            }
        }
    }

    static QString heldText(const MatrixPanel& panel, MatrixPosition at, int element, int count) {
        const int row = panel.firstRow + at.row;
        const int number = panel.firstElement + element;
        return count == 1 ? qi18n("Its element {} is row {}, column {}", number, row, at.column)
                          : qi18n("Its elements {} to {} start at row {}, column {}", number, number + count - 1, row,
                                  at.column);
    }

    void drawSummary() {
        const int lane = scene_.view.selection.lane;
        std::vector<std::string> parts;
        for (const MatrixPanel& panel : panels_)
            if (panel.fragment.isInRegisters) parts.push_back(i18n("{} of {}", panel.fragment.perLane(), panel.name));
        const QString held = isProduct(shown_.fragments)
                                 ? qi18n("lane {} holds {}", lane, join(parts))
                                 : qi18n("lane {} holds {}", lane, counted(shown_.fragments[0].perLane(), "element"));
        list_.keys({0, height_ - 18, width_, 18}, {{theme_.ink, held}},
                   shown_.name.startsWith("wmma") ? translated("Hopper's layout, which NVIDIA does not promise")
                                                  : translated("a cell's number is its lane"),
                   theme_.muted);
    }

    const Scene& scene_;
    const Theme& theme_;
    const Focus& focus_;
    const MatrixInstruction& shown_;
    std::vector<MatrixPanel> panels_;
    const double width_, height_;
    double cell_ = 0;
    DrawList list_;
};

} // namespace

DrawList fragmentsFigure(const Scene& scene) {
    const auto focus = focusOf(scene.run, scene.view);
    if (!focus) return noticeFigure(scene, whyNoFocus(scene.run, scene.view));
    const auto shown = matrixInstructionAt(*focus);
    if (!shown) return noticeFigure(scene, translated("This warp does not use the tensor cores."));
    if (shown->fragments.empty())
        return noticeFigure(scene,
                            qi18n("Gridglass does not know how {} spreads its matrices over the lanes.", shown->name));
    return drawMagnified(scene, {820, 420},
                         [&](const Scene& it) { return FragmentsPainter(it, *focus, *shown).draw(); });
}

} // namespace gg
