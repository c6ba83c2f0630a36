#include "app/window/pages/device_page.h"

#include "app/window/widgets/style.h"
#include "core/device/presets.h"

#include <QPushButton>

namespace gg {

DevicePage::DevicePage(Session& session) : Page(session, qi18n("Device")) {
    Card* staircase = makeFigureCard(figures::staircase);
    QPushButton* measure =
        smallButton(qi18n("Measure this GPU"),
                    qi18n("Time shared memory, L1, L2, global memory and PCIe. It takes a few seconds."));
    measure->hide();
    staircase->header->addWidget(measure);
    connect(measure, &QPushButton::clicked, &session.runs, &Runs::measureGpu);
    connect(&session.engine, &Engine::changed, measure, [&session, measure] {
        measure->setVisible(session.runs.current() && !session.runs.isRecording() &&
                            !isPresetId(session.devices.current()));
        measure->setEnabled(!session.engine.isBusy());
    });
    auto* charts = split("deviceCharts", Qt::Horizontal, {{staircase, 50}, {makeFigureCard(figures::roofline), 50}});
    column_->addWidget(split("deviceRows", Qt::Vertical, {{makeFigureCard(figures::device), 58}, {charts, 42}}));
}

} // namespace gg
