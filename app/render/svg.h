#pragma once

#include "app/figures/draw_list.h"

#include <QPaintDevice>
#include <QPaintEngine>
#include <QXmlStreamWriter>

namespace gg {

/// An image with few colours, such as a picture of blocks, is saved with a palette.
QByteArray compactPng(QImage image);

/// Writes what a QPainter draws as SVG. Qt's own generator ignores clipping before 6.7, which zoomed figures and charts
/// need, and spends some 400 bytes on each change of colour.
class SvgEngine : public QPaintEngine {
public:
    /// `width` and `height` are lengths as SVG takes them, for a drawing of `size`.
    SvgEngine(QByteArray& target, QSizeF size, const QString& width, const QString& height, const QString& title);

    void drawQuad(const Quad& quad);

    bool begin(QPaintDevice*) override { return true; }
    bool end() override;
    void updateState(const QPaintEngineState& changed) override;
    void drawPath(const QPainterPath& path) override { writePath(path, painter()->brush()); }
    using QPaintEngine::drawPolygon;
    void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override;
    void drawTextItem(const QPointF& place, const QTextItem& item) override;
    void drawImage(const QRectF& box, const QImage& image, const QRectF& part, Qt::ImageConversionFlags) override;
    void drawPixmap(const QRectF& box, const QPixmap& pixmap, const QRectF& part) override {
        drawImage(box, pixmap.toImage(), part, {});
    }
    Type type() const override { return SVG; }

private:
    /// Starts an element, in groups with the painter's clip and transform.
    void start(const char* element);
    void writeBox(const QRectF& box);
    void writeColour(const QString& attribute, const QColor& colour);
    void writePath(const QPainterPath& path, const QBrush& brush);

    QXmlStreamWriter xml_;
    std::optional<std::pair<std::optional<QRectF>, QTransform>> group_;
    bool mayHaveMoved_ = true;
    int clips_ = 0;
};

class SvgDevice : public QPaintDevice {
public:
    SvgDevice(SvgEngine& engine, QSize size) : engine_(engine), size_(size) {}
    QPaintEngine* paintEngine() const override { return &engine_; }

protected:
    int metric(PaintDeviceMetric which) const override;

private:
    SvgEngine& engine_;
    QSize size_;
};

} // namespace gg
