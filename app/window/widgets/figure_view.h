#pragma once

#include "app/figures/figures.h"
#include "app/window/model/session.h"
#include "app/window/widgets/drawing.h"
#include "app/window/widgets/pointed_view.h"

#include <QWidget>

namespace gg {

/// Shows one figure of the session, with its tooltips, and selects what is clicked.
class FigureView : public PointedView {
    Q_OBJECT

public:
    FigureView(Session& session, const FigureKind& kind);

    /// The figure as it is now. While the document has no run, it holds at most a notice.
    const DrawList& drawList();
    /// What that list is of. There must be a run.
    const Scene& scene() { return drawing()->scene; }
    TextPlace textAt(QPointF point) override { return drawList().textAt(point); }
    std::optional<Subject> subjectAt(QPointF point) override { return drawList().subjectAt(point); }

signals:
    void invalidated();

protected:
    QString tipAt(QPointF point) override { return hitAt(point).tip; }
    QPointF firstPoint() override { return drawList().anchor.value_or(rect()).center(); }
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

    /// The pointer has gone from where it was pressed to `to`. The view was `before` at the press.
    virtual void drag(QPointF from, QPointF to, const ViewState& before);
    /// Whether the figure changes with the pointer's place.
    virtual bool followsPointer() const { return false; }
    Hit hitAt(QPointF point);
    /// Moves the playhead as part of a drag, so that it counts as in motion until the button is released.
    void scrub(const std::function<void(ViewState&)>& move);

    Session& session_;

private:
    /// Null while there is no run.
    Drawing* drawing();
    void startDrawing();
    void invalidate();
    bool awaitsValues() const;

    struct Press {
        QPointF point;
        ViewState view;
        bool isDrag = false;
    };
    const FigureKind& kind_;
    std::optional<Drawing> drawing_; ///< It is kept until something that it shows has changed.
    DrawList notice_;
    QTimer patience_; ///< While it runs, the last picture stays until the values of the next are there.
    std::optional<QPointF> pointer_;
    std::optional<Press> press_;
    int turned_ = 0;
};

/// The grid: the wheel zooms, dragging pans, and a double click goes into a block and out again.
class GridView : public FigureView {
public:
    explicit GridView(Session& session) : FigureView(session, figures::grid) {}

    void zoom(double factor, std::optional<QPointF> about = {});
    void focusOn(BlockId block);

protected:
    void wheelEvent(QWheelEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void drag(QPointF from, QPointF to, const ViewState& before) override;
    bool followsPointer() const override;
};

/// The zoom that a turn of the wheel asks for.
double zoomFactor(const QWheelEvent& event);

} // namespace gg
