#include "app/render/resident_chart.h"

#include "app/figures/timeline_layout.h"
#include "core/base/text.h"

namespace gg {
namespace {

class TimeTicker : public QCPAxisTicker {
protected:
    double getTickStep(const QCPRange& range) override {
        return static_cast<double>(roundStep(range.size() / mTickCount));
    }

    /// In the unit of the axis's end, with all the digits that a zoomed axis needs.
    QVector<QString> createLabelVector(const QVector<double>& ticks, const QLocale&, QChar, int) override {
        const double last = ticks.isEmpty() ? 0 : ticks.last();
        const auto [unitNs, unit] = last >= 2e6   ? std::pair(1e6, " ms")
                                    : last >= 2e3 ? std::pair(1e3, " µs")
                                                  : std::pair(1.0, " ns");
        QVector<QString> labels;
        for (const double tick : ticks) labels << QString::number(tick / unitNs, 'g', 12) + unit;
        return labels;
    }
};

} // namespace

ResidentChart::ResidentChart()
    : resident_(addGraph()), capacity_(new QCPItemStraightLine(this)), playhead_(new QCPItemStraightLine(this)),
      caption_(new QCPItemText(this)) {
    axisRect()->setAutoMargins(QCP::msNone);
    axisRect()->setMargins({TimelineLayout::leftMargin, 0, TimelineLayout::rightMargin, 20});
    xAxis->setTicker(QSharedPointer<TimeTicker>::create());
    xAxis->setSubTicks(false);
    xAxis->setTickLength(0, 4);
    xAxis->setTickLabelPadding(2);
    xAxis->grid()->setVisible(false);
    yAxis->setVisible(false);
    resident_->setPen(Qt::NoPen);
    resident_->setAntialiasedFill(false);
    resident_->setLineStyle(QCPGraph::lsStepLeft);
    caption_->setClipToAxisRect(false);
    caption_->position->setType(QCPItemPosition::ptAbsolute);
    caption_->position->setCoords(0, 8);
    caption_->setPositionAlignment(Qt::AlignLeft | Qt::AlignTop);
    caption_->setTextAlignment(Qt::AlignLeft);
    const QFont font = TextStyle{{}, 11}.font();
    caption_->setFont(font);
    xAxis->setTickLabelFont(font);
}

void ResidentChart::present(const Scene& scene) {
    const Schedule& schedule = scene.run.schedule;
    const Theme& theme = scene.theme;
    const TimelineLayout layout(schedule, scene.size, scene.view.timeline);
    QVector<double> times;
    QVector<double> counts;
    for (int x = TimelineLayout::leftMargin; x <= layout.area().right() + 1; x += 2) {
        times << layout.timeAt(x);
        counts << static_cast<double>(schedule.countsAt(times.last()).running);
    }
    resident_->setData(times, counts, true);
    xAxis->setRange(layout.timeAt(layout.area().left()), layout.timeAt(layout.area().right()));
    xAxis->ticker()->setTickCount(std::max(2, static_cast<int>(layout.area().width() / 110)));
    const auto capacity = static_cast<double>(schedule.capacity());
    const Schedule& other = scene.other ? scene.other->schedule : schedule;
    yAxis->setRange(0, 1.15 * static_cast<double>(std::max({schedule.capacity(), schedule.peakResident(),
                                                            other.capacity(), other.peakResident()})));

    capacity_->point1->setCoords(0, capacity);
    capacity_->point2->setCoords(1, capacity);
    playhead_->point1->setCoords(scene.view.playheadNs, 0);
    playhead_->point2->setCoords(scene.view.playheadNs, 1);
    caption_->setText(qi18n("blocks\nof {}", grouped(schedule.capacity())));

    setBackground(QBrush(theme.card));
    resident_->setBrush(mixed(theme.track, theme.accent, 0.22));
    capacity_->setPen(QPen(mixed(theme.muted, theme.card, 0.4), 1, Qt::DotLine));
    playhead_->setPen(QPen(theme.ink, 2));
    caption_->setColor(theme.muted);
    xAxis->setBasePen(QPen(theme.border));
    xAxis->setTickPen(QPen(theme.muted));
    xAxis->setTickLabelColor(theme.muted);
}

void ResidentChart::replotBeforePainting() {
    isStale_ = true;
    update();
}

void ResidentChart::paintEvent(QPaintEvent* event) {
    if (std::exchange(isStale_, false)) {
        // replot() ends by asking for another paint, which would be a second frame with nothing new in it.
        setAttribute(Qt::WA_UpdatesDisabled);
        replot(rpQueuedRefresh);
        setAttribute(Qt::WA_UpdatesDisabled, false);
    }
    QCustomPlot::paintEvent(event);
}

} // namespace gg
