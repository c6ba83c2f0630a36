#pragma once

#include "app/figures/figures.h"

namespace gg::test {

constexpr QSizeF figureSize(500, 460);

inline DrawList drawn(const FigureKind& kind, const Run& run, const ViewState& view) {
    return kind.draw({run, view, Theme::light(), figureSize, {}});
}

inline std::size_t quadCount(const DrawList& list, const QColor& colour) {
    std::size_t count = 0;
    for (const auto& layer : list.layers) count += std::ranges::count(layer.quads, colour.rgb(), &Quad::colour);
    return count;
}

/// The share of the pixels whose lightness differs by more than `tolerance`.
inline double shareDifferent(const QImage& one, const QImage& other, int tolerance) {
    int different = 0;
    for (int y = 0; y < one.height(); ++y)
        for (int x = 0; x < one.width(); ++x)
            different += int{std::abs(qGray(one.pixel(x, y)) - qGray(other.pixel(x, y))) > tolerance};
    return ratioOf(different, one.width() * one.height());
}

/// With a bar between two pieces.
inline std::string allText(const DrawList& list) {
    QStringList texts;
    for (const auto& layer : list.layers)
        for (const auto& mark : layer.marks)
            if (const auto* text = std::get_if<Text>(&mark)) texts << text->text;
    return texts.join('|').toStdString();
}

} // namespace gg::test
