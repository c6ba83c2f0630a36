#include "app/window/device_page.h"

#include "app/window/card.h"

#include <QPushButton>
#include <QSplitter>
#include <qcustomplot.h>

namespace gg {
namespace {

/// Replots only while it can be seen, since that takes longer than a slider may.
class ChartView : public QCustomPlot {
public:
    ChartView(Session& session, const FigureKind& kind) : session_(session), kind_(kind) {
        setObjectName(kind.id);
        setAccessibleName(kind.title);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
        connect(&session, &Session::viewChanged, this, &ChartView::refresh);
    }

protected:
    void showEvent(QShowEvent*) override { refresh(); }

private:
    void refresh() {
        if (!isVisible() || !session_.run()) return;
        kind_.plot(*this, {*session_.run(), session_.view(), session_.theme(), size(), {}});
        replot(rpQueuedReplot);
    }

    Session& session_;
    const FigureKind& kind_;
};

Card* makeChartCard(Session& session, const FigureKind& kind) {
    auto* card = new Card(session, kind);
    card->body->addWidget(new ChartView(session, kind));
    return card;
}

} // namespace

QWidget* makeDevicePage(Session& session) {
    Card* staircase = makeChartCard(session, figures::staircase);
    auto* measure = new QPushButton("Measure this GPU");
    measure->setObjectName("measure");
    measure->setToolTip("Time shared memory, L1, L2, global memory and PCIe. It takes a few seconds.");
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
