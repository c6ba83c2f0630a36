#include "app/window/pages/program_view.h"

#include "app/render/paint.h"
#include "app/window/widgets/figure_view.h"

#include <QMouseEvent>
#include <QPainter>

namespace gg {
namespace {

/// The wheel zooms and dragging pans. A click picks a launch, and a double click zooms to an operation or out again.
class ProgramTimelineView : public PointedView {
public:
    explicit ProgramTimelineView(Session& session)
        : PointedView("program", qi18n("Program timeline")), session_(session) {
        connect(&session.programs, &Programs::changed, this, qOverload<>(&QWidget::update));
        connect(&session.engine, &Engine::changed, this, [this] {
            if (!session_.programs.current()) update();
        });
        for (const auto signal : {&View::programViewChanged, &View::themeChanged})
            connect(&session.view, signal, this, qOverload<>(&QWidget::update));
    }

    TextPlace textAt(QPointF point) override {
        return session_.programs.current() ? figure().draw().textAt(point) : TextPlace();
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        DrawList hint;
        hint.text(
            rect(),
            session_.engine.task() == Task::RunningProgram
                ? translated("The program is running. Its calls, copies and launches appear when it has ended.")
                : translated(
                      "Run the program to see its calls, copies and launches. That runs its main() on this computer."),
            {session_.view.theme().muted, 13}, Qt::AlignHCenter);
        paint(painter, session_.programs.current() ? figure().draw() : hint);
        paintKeyboardPointer(painter, session_.view.theme());
    }

    QString tipAt(QPointF point) override { return session_.programs.current() ? figure().tipAt(point) : ""; }

    void wheelEvent(QWheelEvent* event) override {
        if (!session_.programs.current()) return;
        const ProgramTimeline& timeline = session_.programs.current()->timeline;
        const double length = session_.view.programView().toNs - session_.view.programView().fromNs;
        const double longest = 1.2 * static_cast<double>(timeline.endNs - timeline.startNs) + 200;
        const double scale = std::clamp(length / zoomFactor(*event), 100.0, longest) / length;
        const double about = figure().timeAt(event->position().x());
        move(about + (session_.view.programView().fromNs - about) * scale, length * scale);
    }

    void mousePressEvent(QMouseEvent* event) override {
        last_ = event->position();
        travelled_ = 0;
    }

    void mouseMoveEvent(QMouseEvent* event) override {
        if (!session_.programs.current()) return;
        travelled_ += (event->position() - last_).manhattanLength();
        const ProgramView& view = session_.view.programView();
        move(view.fromNs + figure().timeAt(std::exchange(last_, event->position()).x()) -
                 figure().timeAt(event->position().x()),
             view.toNs - view.fromNs);
    }

    void mouseReleaseEvent(QMouseEvent* event) override {
        if (const Finding* finding =
                session_.programs.current() && travelled_ < 4 ? figure().findingAt(event->position()) : nullptr)
            return session_.findings.showLine(*finding);
        const auto operation =
            session_.programs.current() && travelled_ < 4 ? figure().operationAt(event->position()) : std::nullopt;
        if (const auto launch = operation ? session_.programs.current()->timeline.launchAt(*operation) : std::nullopt)
            session_.programs.pickLaunch(*launch);
    }

    void mouseDoubleClickEvent(QMouseEvent* event) override {
        if (!session_.programs.current()) return;
        travelled_ = HUGE_VAL;
        ProgramView view = session_.view.programView();
        view.frame(session_.programs.current()->timeline.startNs, session_.programs.current()->timeline.endNs);
        if (const auto number = figure().operationAt(event->position())) {
            const Operation& operation = session_.programs.current()->trace.operations[*number];
            view.frame(operation.startNs - operation.durationNs(), operation.endNs() + operation.durationNs());
        }
        session_.view.lookAtProgram(view);
    }

private:
    ProgramFigure figure() const {
        return {session_.programs.current()->timeline, session_.view.programView(), session_.view.theme(), size()};
    }

    void move(double fromNs, double length) {
        const ProgramTimeline& timeline = session_.programs.current()->timeline;
        fromNs = std::clamp(fromNs, static_cast<double>(timeline.startNs) - 0.9 * length,
                            static_cast<double>(timeline.endNs) - 0.1 * length);
        session_.view.lookAtProgram({fromNs, fromNs + length, session_.view.programView().picked});
    }

    Session& session_;
    QPointF last_;
    double travelled_ = 0;
};

} // namespace

PointedView* makeProgramView(Session& session) { return new ProgramTimelineView(session); }

} // namespace gg
