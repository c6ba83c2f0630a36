#pragma once

#include "app/figures/text.h"
#include "core/analysis/schedule.h"
#include "core/launch/subject.h"

#include <QColor>
#include <QFont>
#include <QImage>
#include <QPainterPath>
#include <QPen>

#include <functional>

namespace gg {

/// A filled rectangle. These come in thousands, so it is small.
struct Quad {
    float x, y, width, height, radius;
    QRgb colour;
};

struct TextStyle {
    QColor colour;
    int size = 12; ///< In pixels
    bool bold = false;
    bool mono = false;

    QFont font() const;
    /// The same for all styles with the same font.
    int face() const { return size << 2 | int{bold} << 1 | int{mono}; }
    double widthOf(const QString& text) const;
    /// Drops clauses from the end of the text until it fits. If the first does not fit, nothing is left.
    QString shortened(QString text, double width) const;
    QStringList wrapped(const QString& text, double width) const;
};

/// One line, centred vertically in its box and cut short with an ellipsis if it is too wide.
struct Text {
    QRectF box;
    QString text;
    TextStyle style;
    Qt::AlignmentFlag alignment = Qt::AlignLeft;
    bool readsUpwards = false; ///< If so, the box is turned a quarter about its centre.

    double leftFor(double width) const;
};

struct Outline {
    QPainterPath path;
    QPen pen;
    QBrush brush;
};

/// Stands in for more shapes than there are pixels.
struct Picture {
    QRectF box;
    QImage image;
};

struct ViewState;

/// A line of text, and the position of one character in it. The text is empty if there is none.
struct TextPlace {
    QString text;
    qsizetype position = 0;
};

/// What lies under the pointer.
struct Hit {
    std::optional<BlockId> block;
    std::optional<int> sm;
    QString tip;                         ///< Plain text
    std::function<void(ViewState&)> act; ///< What a click does. Without it, a click selects the block or the SM.
    bool followsDrag = false;            ///< Whether dragging over it does the same
};

/// A figure, ready for any renderer. All quads lie under all marks.
struct DrawList {
    struct Layer {
        std::optional<QRectF> clip;
        bool isLegend = false;
        std::vector<Quad> quads;
        std::vector<std::variant<Text, Outline, Picture>> marks;
    };
    std::vector<Layer> layers{1};
    double scale = 1; ///< From the coordinates above to the figure's pixels
    std::vector<std::pair<QRectF, Hit>> targets;
    std::function<Hit(QPointF)> pick; ///< Finds things that are too many to be listed as targets
    /// For a figure with several parts that scroll or zoom. The first is for the wheel, which may be turned sideways or
    /// with Shift, and the second for a drag, which gets the view as it was at the press.
    std::function<void(ViewState&, QPointF at, int notches, bool isSideways)> turnWheel;
    std::function<void(ViewState&, const ViewState& before, QPointF from, QPointF to)> drag;
    std::optional<QRectF> anchor;                   ///< Where the selection is drawn, for the link between figures
    std::vector<std::pair<Subject, QRectF>> places; ///< Where things are drawn, for the notes on them
    std::function<std::optional<QRectF>(const Subject&)> locate; ///< Finds things that are too many to be listed

    std::size_t quadCount() const;
    Hit hitAt(QPointF point) const;
    /// The character under a point.
    TextPlace textAt(QPointF point) const;
    void target(const QRectF& box, Hit hit) { targets.emplace_back(box, std::move(hit)); }
    void place(Subject subject, const QRectF& box) { places.emplace_back(std::move(subject), box); }
    /// These two are in the figure's pixels, as `hitAt` and `locate` are.
    std::vector<QRectF> placesOf(const Subject& subject) const;
    std::optional<Subject> subjectAt(QPointF point) const;

    /// What is added from now on is cut to this box. Without a box, it is not cut.
    void clipTo(std::optional<QRectF> box) { layers.emplace_back().clip = box; }
    void fill(const QRectF& box, QRgb colour, double radius = 0);
    void fill(const QRectF& box, const QColor& colour, double radius = 0) { fill(box, colour.rgba(), radius); }
    /// A filled box with a border of one pixel.
    void panel(const QRectF& box, const QColor& colour, const QColor& border, double radius);
    /// A filled box that lies over the marks before it.
    void cover(const QRectF& box, const QColor& colour, double radius);
    void frame(const QRectF& box, const QColor& colour, double width, double radius);
    void text(const QRectF& box, const QString& text, const TextStyle& style,
              Qt::AlignmentFlag alignment = Qt::AlignLeft);
    /// What `draw` adds can be left out of an export.
    void legend(const std::function<void()>& draw);
    /// A legend, with a remark at the right if there is room.
    void keys(QRectF row, const std::vector<std::pair<QColor, QString>>& entries, const QString& remark,
              const QColor& ink);
    void add(std::variant<Text, Outline, Picture> mark) { layers.back().marks.push_back(std::move(mark)); }
};

/// The smallest of 1, 2, 5, 10, 20, … that is at least `least`.
std::int64_t roundStep(double least);

/// The number of columns that makes `count` cells of the given width-to-height ratio largest within `room`.
int bestColumns(int count, QSizeF room, double aspect);

/// The largest scale at which something of this size fits the room.
inline double timesItFits(QSizeF size, QSizeF room) {
    return std::min(room.width() / size.width(), room.height() / size.height());
}

} // namespace gg
