#pragma once

#include "app/figures/program/program_texts.h"
#include "app/figures/program/side_panel.h"

namespace gg {

/// How a program's timeline is looked at.
struct ProgramView {
    double fromNs = 0, toNs = 1;
    std::optional<std::size_t> picked; ///< A launch

    /// Shows the given times, with a margin around them.
    void frame(std::int64_t startNs, std::int64_t endNs);
};

/// A whole program over time: the host's calls, PCIe, the streams, managed memory and the SMs. Its graphs, and the
/// grids that its kernels launch, stand at the side.
class ProgramFigure {
public:
    ProgramFigure(const ProgramTimeline& timeline, const ProgramView& view, const Theme& theme, QSizeF size);

    DrawList draw() const;
    double timeAt(double x) const { return view_.fromNs + (x - plot_.left()) * nsPerPixel_; }
    std::optional<std::size_t> operationAt(QPointF point) const;
    const Finding* findingAt(QPointF point) const;
    QString tipAt(QPointF point) const;

private:
    using Span = ProgramTimeline::Span;
    struct Band {
        const ProgramTimeline::Row* row = nullptr;
        QRectF box;

        QRectF tierOf(const Span& span) const;
    };

    double xOf(std::int64_t timeNs) const {
        return plot_.left() + (static_cast<double>(timeNs) - view_.fromNs) / nsPerPixel_;
    }
    QRectF boxOf(const Span& span, const QRectF& band) const;
    void layOutRows();
    const Span* spanAt(QPointF point) const;
    QColor colourOf(const Span& span) const;
    bool isNamedBeside(std::size_t operation) const;
    bool hasFailed(const Span& span) const;
    std::optional<std::size_t> pickedOperation() const;
    void drawAxis(DrawList& list) const;
    void drawRowName(DrawList& list, const std::string& name, const QRectF& box) const;
    void drawBand(DrawList& list, const Band& band) const;
    void drawGaps(DrawList& list) const;
    void drawGraphLaunches(DrawList& list) const;
    void drawSms(DrawList& list) const;
    void drawLegend(DrawList& list) const;
    std::vector<SidePanel::Item> drawSide(DrawList& list) const;
    std::optional<SidePanel::Item> sideItemAt(QPointF point) const;
    QImage smImage() const;
    /// Where a finding is flagged: on the host's row at its time, or else on its operation. Empty if that is out of
    /// view.
    QRectF flagOf(const Finding& finding) const;
    QRectF boxOfOperation(std::int64_t operation) const;
    void drawFindings(DrawList& list) const;

    const ProgramTimeline& timeline_;
    const ProgramView& view_;
    const Theme& theme_;
    QRectF side_, plot_, hostBox_, smBox_;
    double nsPerPixel_;
    std::vector<Band> bands_;
    std::vector<QRectF> pageBoxes_; ///< For each of the timeline's rows of pages
};

} // namespace gg
