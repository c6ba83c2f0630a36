#include "app/window/chart_card.h"

#include <qcustomplot.h>

namespace gg {
namespace {

/// Replots only while it can be seen, since that takes longer than a slider may.
class ChartView : public QCustomPlot {
public:
    ChartView(Session& session, const FigureKind& kind) : session_(session), kind_(kind) {
        setObjectName(kind.id);
        setAccessibleName(kind.title());
        setProperty("sheet", kind.id);
        setFocusPolicy(Qt::StrongFocus);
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

} // namespace

Card* makeChartCard(Session& session, const FigureKind& kind) {
    auto* card = new Card(session, kind);
    card->body->addWidget(new ChartView(session, kind));
    return card;
}

} // namespace gg
