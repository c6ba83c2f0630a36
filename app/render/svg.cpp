#include "app/render/svg.h"

#include <QBuffer>
#include <QPainter>
#include <QRegularExpression>

#include <set>
#include <span>

namespace gg {
namespace {

QString svgNumber(double value, double precision = 100) {
    return QString::number(std::round(value * precision) / precision + 0.0, 'g', 12);
}

/// XML cannot hold these at all, not even escaped.
QString withoutControls(QString text) {
    static const QRegularExpression controls(R"([\x00-\x1f\x{fffe}\x{ffff}])");
    return text.replace(controls, QChar(QChar::ReplacementCharacter));
}

} // namespace

QByteArray compactPng(QImage image) {
    image.convertTo(QImage::Format_ARGB32);
    std::set<QRgb> colours;
    for (int y = 0; y < image.height() && colours.size() <= 256; ++y)
        for (const QRgb pixel : std::span(reinterpret_cast<const QRgb*>(image.constScanLine(y)), image.width()))
            colours.insert(pixel);
    if (colours.size() <= 256)
        image = image.convertToFormat(QImage::Format_Indexed8, QList<QRgb>(colours.begin(), colours.end()));
    // Left alone, the resolution would be the screen's, and the file's bytes must not depend on that.
    image.setDotsPerMeterX(3780);
    image.setDotsPerMeterY(3780);
    QBuffer buffer;
    image.save(&buffer, "PNG");
    return buffer.data();
}

SvgEngine::SvgEngine(QByteArray& target, QSizeF size, const QString& width, const QString& height, const QString& title)
    : QPaintEngine(AllFeatures), xml_(&target) {
    xml_.setAutoFormatting(true);
    xml_.setAutoFormattingIndent(0);
    xml_.writeStartDocument();
    xml_.writeStartElement("svg");
    xml_.writeDefaultNamespace("http://www.w3.org/2000/svg");
    xml_.writeNamespace("http://www.w3.org/1999/xlink", "xlink");
    xml_.writeAttribute("width", width);
    xml_.writeAttribute("height", height);
    xml_.writeAttribute("viewBox", "0 0 " + svgNumber(size.width()) + ' ' + svgNumber(size.height()));
    xml_.writeAttribute("font-family", "DejaVu Sans, Verdana, sans-serif");
    xml_.writeTextElement("title", withoutControls(title));
}

bool SvgEngine::end() {
    xml_.writeEndDocument();
    return true;
}

void SvgEngine::updateState(const QPaintEngineState& changed) {
    if (changed.state() & (DirtyTransform | DirtyClipRegion | DirtyClipPath | DirtyClipEnabled)) mayHaveMoved_ = true;
}

void SvgEngine::start(const char* element) {
    if (std::exchange(mayHaveMoved_, false)) {
        const QTransform to = painter()->combinedTransform();
        const auto clip =
            painter()->hasClipping() ? std::optional(to.mapRect(painter()->clipBoundingRect())) : std::nullopt;
        if (const auto before = std::exchange(group_, std::pair(clip, to)); before != group_) {
            if (before) {
                xml_.writeEndElement(); // The group with the transform
                xml_.writeEndElement(); // The group with the clip
            }
            xml_.writeStartElement("g");
            if (clip) {
                xml_.writeAttribute("clip-path", QString("url(#clip%1)").arg(++clips_));
                xml_.writeStartElement("clipPath");
                xml_.writeAttribute("id", QString("clip%1").arg(clips_));
                xml_.writeEmptyElement("rect");
                writeBox(*clip);
                xml_.writeAttribute("fill", "none"); // A viewer that cannot clip would paint it black.
                xml_.writeEndElement();
            }
            xml_.writeStartElement("g");
            QStringList matrix;
            for (const double value : {to.m11(), to.m12(), to.m21(), to.m22(), to.dx(), to.dy()})
                matrix << svgNumber(value, 1e5);
            if (!to.isIdentity()) xml_.writeAttribute("transform", "matrix(" + matrix.join(' ') + ')');
        }
    }
    xml_.writeStartElement(element);
}

void SvgEngine::writeBox(const QRectF& box) {
    for (const auto& [name, value] :
         {std::pair{"x", box.x()}, {"y", box.y()}, {"width", box.width()}, {"height", box.height()}})
        xml_.writeAttribute(name, svgNumber(value));
}

void SvgEngine::writeColour(const QString& attribute, const QColor& colour) {
    xml_.writeAttribute(attribute, colour.name());
    if (colour.alpha() < 255) xml_.writeAttribute(attribute + "-opacity", svgNumber(colour.alphaF()));
}

void SvgEngine::drawQuad(const Quad& quad) {
    mayHaveMoved_ = true; // The painter tells of its changes only before its own calls.
    start("rect");
    writeBox({quad.x, quad.y, quad.width, quad.height});
    if (quad.radius > 0) xml_.writeAttribute("rx", svgNumber(quad.radius));
    writeColour("fill", QColor::fromRgba(quad.colour));
    xml_.writeEndElement();
}

void SvgEngine::writePath(const QPainterPath& path, const QBrush& brush) {
    const QPen pen = painter()->pen();
    if (path.isEmpty() || (brush == Qt::NoBrush && pen.style() == Qt::NoPen)) return;
    QString steps;
    for (int k = 0; k < path.elementCount(); ++k) {
        const auto step = path.elementAt(k);
        steps += QLatin1Char("MLC "[step.type]) + svgNumber(step.x) + ' ' + svgNumber(step.y);
    }
    if (path.elementCount() > 2 && QPointF(path.elementAt(0)) == path.currentPosition()) steps += 'Z';
    start("path");
    xml_.writeAttribute("d", steps);
    if (!painter()->testRenderHint(QPainter::Antialiasing)) xml_.writeAttribute("shape-rendering", "crispEdges");
    if (brush == Qt::NoBrush)
        xml_.writeAttribute("fill", "none");
    else
        writeColour("fill", brush.color());
    if (pen.style() != Qt::NoPen) {
        const double width = pen.widthF() > 0 ? pen.widthF() : 1;
        writeColour("stroke", pen.color());
        xml_.writeAttribute("stroke-width", svgNumber(width));
        xml_.writeAttribute("stroke-linejoin", "round");
        if (pen.capStyle() == Qt::RoundCap) xml_.writeAttribute("stroke-linecap", "round");
        QStringList dashes;
        for (const double dash : pen.dashPattern()) dashes << svgNumber(dash * width);
        if (!dashes.isEmpty()) xml_.writeAttribute("stroke-dasharray", dashes.join(' '));
    }
    xml_.writeEndElement();
}

void SvgEngine::drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) {
    QPainterPath path;
    path.addPolygon(QList<QPointF>(points, points + count));
    if (mode != PolylineMode) path.closeSubpath();
    writePath(path, mode == PolylineMode ? QBrush() : painter()->brush());
}

void SvgEngine::drawTextItem(const QPointF& place, const QTextItem& item) {
    const QString text = item.text();
    if (text.trimmed().isEmpty()) return;
    const QFont font = painter()->font();
    start("text");
    xml_.writeAttribute("x", svgNumber(place.x()));
    xml_.writeAttribute("y", svgNumber(place.y()));
    xml_.writeAttribute("font-size", svgNumber(font.pixelSize()));
    if (font.styleHint() == QFont::Monospace) xml_.writeAttribute("font-family", "DejaVu Sans Mono, Menlo, monospace");
    if (font.bold()) xml_.writeAttribute("font-weight", "bold");
    if (text != text.simplified()) xml_.writeAttribute("xml:space", "preserve");
    writeColour("fill", painter()->pen().color());
    xml_.writeCharacters(withoutControls(text));
    xml_.writeEndElement();
}

void SvgEngine::drawImage(const QRectF& box, const QImage& image, const QRectF& part, Qt::ImageConversionFlags) {
    start("image");
    writeBox(box);
    xml_.writeAttribute("preserveAspectRatio", "none");
    xml_.writeAttribute("image-rendering", "optimizeSpeed"); // The two ways to say that pixels stay sharp
    xml_.writeAttribute("style", "image-rendering:pixelated");
    xml_.writeAttribute("xlink:href", "data:image/png;base64," +
                                          QString::fromLatin1(compactPng(image.copy(part.toRect())).toBase64()));
    xml_.writeEndElement();
}

int SvgDevice::metric(PaintDeviceMetric which) const {
    switch (which) {
    case PdmWidth: return size_.width();
    case PdmHeight: return size_.height();
    case PdmDepth: return 32;
    case PdmDevicePixelRatio: return 1;
    case PdmDevicePixelRatioScaled: return static_cast<int>(devicePixelRatioFScale());
    default: return 96; // Only the dots per inch are asked for.
    }
}

} // namespace gg
