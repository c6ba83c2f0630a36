#include "app/window/device_page.h"

#include "app/window/chart_card.h"
#include "app/window/style.h"

#include <QPushButton>
#include <QSplitter>

namespace gg {

QWidget* makeDevicePage(Session& session) {
    Card* staircase = makeChartCard(session, figures::staircase);
    QPushButton* measure =
        smallButton("measure", qi18n("Measure this GPU"),
                    qi18n("Time shared memory, L1, L2, global memory and PCIe. It takes a few seconds."));
    measure->hide();
    staircase->header->addWidget(measure);
    QObject::connect(measure, &QPushButton::clicked, &session, &Session::measureGpu);
    QObject::connect(&session, &Session::statusChanged, measure, [&session, measure] {
        measure->setVisible(session.run() && !session.isRecording() && !isPresetId(session.device()));
        measure->setEnabled(!session.isBusy());
    });
    auto* charts = makeSplitter("deviceCharts", Qt::Horizontal,
                                {{staircase, 50}, {makeChartCard(session, figures::roofline), 50}});
    return makeSplitter("deviceRows", Qt::Vertical, {{makeFigureCard(session, figures::device), 58}, {charts, 42}});
}

} // namespace gg
