#pragma once

#include "app/render/sheet.h"
#include "app/window/playback.h"
#include "core/lesson/lesson.h"

#include <QStackedWidget>

namespace gg {

class ComparePage;
class ProgramPage;
class SchedulePage;
class SourceCard;
class SweepPage;

/// Something that can be exported or presented now.
struct SheetSource {
    QString id, title;
    std::function<Sheet()> make;
};

/// The pages behind the tabs, and which view is on which.
class Pages : public QStackedWidget {
public:
    enum Page { Schedule, Warps, Memory, Device, Code, Program, Sweeps, Compare };

    Pages(Session& session, Playback& playback);

    /// Turns to the page that has the view with this id.
    void turnTo(const QString& view);
    /// Shows where a step's answer can be seen. Returns the view's id.
    QString pointAt(const LessonStep& step, const Trace& before);
    /// Goes to the place in the run that the step's question is about.
    void prepareFor(const LessonStep& step);

    std::vector<SheetSource> sheets() const;
    /// The id of the one that stands for the page in front.
    QString pageSheet() const;

    SchedulePage* const schedule;
    SourceCard* const source;
    ProgramPage* const program;
    SweepPage* const sweep;
    ComparePage* const compare;

private:
    void goToPlace(const LessonStep& step, int line);
    void followPage();

    Session& session_;
    Playback& playback_;
};

} // namespace gg
