#pragma once

#include "app/figures/draw_list.h"
#include "app/figures/theme.h"

#include <qcustomplot.h>

namespace gg {

/// Clears a plot, and gives it and what is added to it the theme's look.
class Chart {
public:
    Chart(QCustomPlot& plot, const Theme& theme, const QString& across, const QString& up)
        : plot_(plot), theme_(theme) {
        plot.clearPlottables();
        plot.clearItems();
        plot.setBackground(QBrush(theme.card));
        for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) {
            axis->setVisible(true);
            axis->setScaleType(QCPAxis::stLinear);
            axis->setTicker(QSharedPointer<QCPAxisTicker>::create());
            axis->setLabel(axis == plot.xAxis ? across : up);
            axis->setLabelFont(font_);
            axis->setTickLabelFont(font_);
            axis->setLabelColor(theme.muted);
            axis->setTickLabelColor(theme.muted);
            axis->setBasePen(QPen(theme.border));
            axis->setTickPen(QPen(theme.border));
            axis->setSubTicks(false);
            axis->grid()->setPen(QPen(mixed(theme.border, theme.card, 0.4)));
            axis->grid()->setZeroLinePen(Qt::NoPen);
        }
    }

    /// With a tick at each power of `base`.
    static void logarithmic(QCPAxis& axis, QCPRange range, double base, const std::function<QString(double)>& labelOf) {
        const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        for (auto power = static_cast<int>(std::log(range.lower) / std::log(base)) - 1;
             std::pow(base, power) <= range.upper; ++power)
            ticker->addTick(std::pow(base, power), labelOf(std::pow(base, power)));
        axis.setScaleType(QCPAxis::stLogarithmic);
        axis.setTicker(ticker);
        axis.setRange(range);
    }

    /// From 0 to 100%, in steps of a quarter.
    static void shares(QCPAxis& axis) {
        const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        for (int percent = 0; percent <= 100; percent += 25)
            ticker->addTick(percent / 100.0, QString("%1%").arg(percent));
        axis.setTicker(ticker);
        axis.setRange(0, 1.08);
    }

    /// A ring around the point that the window shows.
    void ring(double x, double y) {
        line({x}, {y}, QPen(Qt::NoPen))
            .setScatterStyle({QCPScatterStyle::ssCircle, QPen(theme_.selection, 2), Qt::NoBrush, 14});
    }

    QCPGraph& line(const QVector<double>& xs, const QVector<double>& ys, const QPen& pen, double dot = 0) {
        QCPGraph& graph = *plot_.addGraph();
        graph.setData(xs, ys);
        graph.setPen(pen);
        if (dot > 0) graph.setScatterStyle({QCPScatterStyle::ssCircle, QPen(theme_.card), pen.color(), dot});
        return graph;
    }

    QCPItemText& label(QPointF at, const QString& text, const QColor& colour, Qt::Alignment alignment,
                       bool isInShares = false) {
        auto& item = *new QCPItemText(&plot_);
        item.position->setType(isInShares ? QCPItemPosition::ptAxisRectRatio : QCPItemPosition::ptPlotCoords);
        item.position->setCoords(at);
        item.setText(text);
        item.setFont(font_);
        item.setColor(colour);
        item.setPadding({6, 3, 6, 3});
        item.setPositionAlignment(alignment);
        return item;
    }

    void notice(const QString& text) {
        plot_.xAxis->setVisible(false);
        plot_.yAxis->setVisible(false);
        label({0.5, 0.5}, text, theme_.muted, Qt::AlignCenter, true);
    }

private:
    QCustomPlot& plot_;
    const Theme& theme_;
    QFont font_ = TextStyle{{}, 11}.font();
};

} // namespace gg
