#pragma once

#include "app/figures/sheet.h"
#include "app/window/pages/code_page.h"
#include "app/window/pages/compare_page.h"
#include "app/window/pages/detail_pages.h"
#include "app/window/pages/device_page.h"
#include "app/window/pages/program_page.h"
#include "app/window/pages/schedule_page.h"
#include "app/window/pages/step_page.h"
#include "app/window/pages/sweep_page.h"

#include <QStackedWidget>

namespace gg {

/// Something that can be exported or presented now. It keeps what it shows alive.
struct SheetSource {
    QString id, title;
    std::function<Sheet()> make;
};

/// The pages behind the tabs.
class Pages : public QStackedWidget {
public:
    explicit Pages(Session& session);

    /// In the order of their tabs.
    std::array<Page*, 9> all() const { return {step, schedule, warps, memory, device, code, program, sweep, compare}; }
    Page& current() const { return *all().at(currentIndex()); }
    /// Turns to the first page that has a view with this sheet, or else to the schedule.
    void turnTo(const QString& sheet);

    std::vector<SheetSource> sheets() const;
    /// The id of the sheet that stands for the page in front.
    QString pageSheet() const;

    StepPage* const step;
    SchedulePage* const schedule;
    WarpsPage* const warps;
    MemoryPage* const memory;
    DevicePage* const device;
    CodePage* const code;
    ProgramPage* const program;
    SweepPage* const sweep;
    ComparePage* const compare;

private:
    Page* pageFor(FindingKind kind) const;

    Session& session_;
};

} // namespace gg
