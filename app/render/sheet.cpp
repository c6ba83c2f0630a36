#include "app/render/sheet.h"

#include "app/figures/timeline_layout.h"
#include "app/render/paint.h"
#include "app/render/resident_chart.h"
#include "core/analysis/narration.h"
#include "core/base/text.h"

#include <QBuffer>

namespace gg {
namespace {

class SheetPainter {
public:
    SheetPainter(QImage& image, const Scene& scene) : painter_(&image), scene_(scene), theme_(scene.theme) {}

    /// Returns the figure's anchor, in the sheet's coordinates.
    std::optional<QRectF> drawCard(const FigureKind& kind, const QRectF& box) {
        DrawList card;
        card.panel(box, theme_.card, theme_.border, 10);
        const QRectF head(box.left() + 14, box.top() + 6, box.width() - 28, 28);
        const TextStyle title{theme_.ink, 14, true};
        card.text(head, kind.title, title);
        card.text(head.adjusted(title.widthOf(kind.title) + 12, 0, 0, 0), kind.note(scene_.run, scene_.view),
                  {theme_.muted, 12}, Qt::AlignRight);
        paint(painter_, card);

        QRect inside = box.adjusted(14, 38, -14, -10).toRect();
        ViewState view = scene_.view;
        if (&kind == &figures::timeline) {
            inside.adjust(0, 0, 0, -ResidentChart::chartHeight);
            if (view.selection.sm)
                view.timeline =
                    TimelineLayout(scene_.run.schedule, inside.size(), view.timeline).showing(*view.selection.sm);
        }
        const Scene scene{scene_.run, view, theme_, inside.size(), {}};
        const DrawList list = kind.draw ? kind.draw(scene) : DrawList();
        painter_.save();
        painter_.translate(inside.topLeft());
        paint(painter_, list);
        if (&kind == &figures::timeline) drawChart(scene);
        if (kind.plot) {
            QCustomPlot chart;
            kind.plot(chart, scene);
            painter_.setMode(QCPPainter::pmNonCosmetic);
            chart.toPainter(&painter_, inside.width(), inside.height());
        }
        painter_.restore();
        return list.anchor ? std::optional(list.anchor->translated(inside.topLeft())) : std::nullopt;
    }

    void drawSchedule(const QRectF& box) {
        constexpr double gap = 10;
        const double upper = std::round(box.height() * 0.6);
        const auto column = [&](double from, double to) {
            const auto x = [&](double share) { return std::round(box.left() + share * (box.width() + gap)); };
            return QRectF(x(from), box.top(), x(to) - x(from) - gap, upper);
        };
        const auto inGrid = drawCard(figures::grid, column(0, 0.34));
        const auto onGpu = drawCard(figures::gpu, column(0.34, 0.75));
        drawCard(figures::hierarchy, column(0.75, 1));
        drawCard(figures::timeline, box.adjusted(0, upper + gap, 0, 0));
        if (inGrid && onGpu) paint(painter_, linkFigure(scene_, *inGrid, *onGpu));
    }

    void drawCaption(const QRectF& box) {
        const Launch& launch = scene_.run.launch;
        const Trace& trace = scene_.run.trace;
        QString about = QString("%1 on %2 · %3 in all · shown at %4")
                            .arg(originText(trace), qt(trace.device.name),
                                 qt(timeText(static_cast<double>(scene_.run.schedule.durationNs()))),
                                 qt(timeText(scene_.view.playheadNs)));
        if (const auto warning = caveatText(launch); !warning.empty()) about += " · " + qt(warning);
        DrawList caption;
        const QRectF line(box.left(), box.top(), box.width(), box.height() / 2);
        caption.text(line, qt(launch.kernel + chevronText(launch.shape)), {theme_.ink, 13, false, true});
        caption.text(line.translated(0, line.height()), about, {theme_.muted, 12});
        paint(painter_, caption);
    }

private:
    void drawChart(const Scene& scene) {
        ResidentChart chart;
        chart.present(scene);
        painter_.translate(0, scene.size.height());
        painter_.setMode(QCPPainter::pmNonCosmetic);
        chart.toPainter(&painter_, qRound(scene.size.width()), ResidentChart::chartHeight);
    }

    QCPPainter painter_;
    const Scene& scene_;
    const Theme& theme_;
};

} // namespace

QImage renderSheet(const FigureKind* kind, const Scene& scene, double scale) {
    QImage image((scene.size * scale).toSize(), QImage::Format_RGB32);
    image.setDevicePixelRatio(scale);
    image.fill(kind ? scene.theme.card : scene.theme.page);
    {
        SheetPainter sheet(image, scene);
        constexpr double captionHeight = 40;
        const QRectF body = QRectF({}, scene.size).adjusted(10, 10, -10, -12 - captionHeight);
        if (kind)
            sheet.drawCard(*kind, body);
        else
            sheet.drawSchedule(body);
        sheet.drawCaption({body.left() + 14, body.bottom() + 6, body.width() - 28, captionHeight});
    }
    image.setDevicePixelRatio(1);
    return image;
}

QImage renderProgramSheet(const ProgramTimeline& timeline, const ProgramView& view, const Theme& theme, QSizeF size,
                          double scale) {
    QImage image((size * scale).toSize(), QImage::Format_RGB32);
    image.fill(theme.card);
    QPainter painter(&image);
    painter.scale(scale, scale);
    DrawList heading;
    const QRectF line(20, 12, size.width() - 40, 20);
    heading.text(line, qt(timeline.trace.spec.source.name), {theme.ink, 14, true});
    heading.text(line.translated(0, 20),
                 originText(timeline.trace) + " on " + qt(timeline.trace.device.name) + " · " +
                     programSummary(timeline),
                 {theme.muted, 12});
    paint(painter, heading);
    painter.translate(10, 62);
    paint(painter, ProgramFigure(timeline, view, theme, size - QSizeF(30, 72)).draw());
    return image;
}

void savePng(const QImage& image, const Path& path) {
    QBuffer buffer;
    image.save(&buffer, "PNG");
    writeFile(path, buffer.data().toStdString());
}

} // namespace gg
