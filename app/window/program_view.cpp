#include "app/window/program_view.h"

#include "app/render/paint.h"
#include "app/window/figure_view.h"

#include <QtWidgets>

namespace gg {
namespace {

/// The wheel zooms and dragging pans. A click picks a launch, and a double click zooms to an operation or out again.
class ProgramTimelineView : public PointedView {
public:
    explicit ProgramTimelineView(Session& session)
        : PointedView("program", qi18n("Program timeline")), session_(session) {
        for (const auto signal : {&Session::programChanged, &Session::programViewChanged, &Session::themeChanged})
            connect(&session, signal, this, qOverload<>(&QWidget::update));
    }

    std::pair<QString, qsizetype> textAt(QPointF point) override {
        return session_.program() ? figure().draw().textAt(point) : DrawList().textAt(point);
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        DrawList hint;
        hint.text(
            rect(),
            translated("Run the program to see its calls, copies and launches. That runs its main() on this computer."),
            {session_.theme().muted, 13}, Qt::AlignHCenter);
        paint(painter, session_.program() ? figure().draw() : hint);
        paintKeyboardPointer(painter, session_.theme());
    }

    QString tipAt(QPointF point) override { return session_.program() ? figure().tipAt(point) : ""; }

    void wheelEvent(QWheelEvent* event) override {
        if (!session_.program()) return;
        const ProgramTimeline& timeline = session_.program()->timeline;
        const double length = session_.programView().toNs - session_.programView().fromNs;
        const double longest = 1.2 * static_cast<double>(timeline.endNs - timeline.startNs) + 200;
        const double scale = std::clamp(length / zoomFactor(*event), 100.0, longest) / length;
        const double about = figure().timeAt(event->position().x());
        move(about + (session_.programView().fromNs - about) * scale, length * scale);
    }

    void mousePressEvent(QMouseEvent* event) override { last_ = event->position(), travelled_ = 0; }

    void mouseMoveEvent(QMouseEvent* event) override {
        if (!session_.program()) return;
        travelled_ += (event->position() - last_).manhattanLength();
        const ProgramView& view = session_.programView();
        move(view.fromNs + figure().timeAt(std::exchange(last_, event->position()).x()) -
                 figure().timeAt(event->position().x()),
             view.toNs - view.fromNs);
    }

    void mouseReleaseEvent(QMouseEvent* event) override {
        const auto operation =
            session_.program() && travelled_ < 4 ? figure().operationAt(event->position()) : std::nullopt;
        if (const auto launch = operation ? session_.program()->timeline.launchAt(*operation) : std::nullopt)
            session_.pickLaunch(*launch);
    }

    void mouseDoubleClickEvent(QMouseEvent* event) override {
        if (!session_.program()) return;
        travelled_ = HUGE_VAL;
        ProgramView view = session_.programView();
        view.frame(session_.program()->timeline.startNs, session_.program()->timeline.endNs);
        if (const auto number = figure().operationAt(event->position())) {
            const Operation& operation = session_.program()->trace.operations[*number];
            view.frame(operation.startNs - operation.durationNs(), operation.endNs() + operation.durationNs());
        }
        session_.lookAtProgram(view);
    }

private:
    ProgramFigure figure() const {
        return {session_.program()->timeline, session_.programView(), session_.theme(), size()};
    }

    void move(double fromNs, double length) {
        const ProgramTimeline& timeline = session_.program()->timeline;
        fromNs = std::clamp(fromNs, static_cast<double>(timeline.startNs) - 0.9 * length,
                            static_cast<double>(timeline.endNs) - 0.1 * length);
        session_.lookAtProgram({fromNs, fromNs + length, session_.programView().picked});
    }

    Session& session_;
    QPointF last_;
    double travelled_ = 0;
};

} // namespace

QWidget* makeProgramView(Session& session) { return new ProgramTimelineView(session); }

} // namespace gg
