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

/// With a bar between two pieces.
inline std::string allText(const DrawList& list) {
    QStringList texts;
    for (const auto& layer : list.layers)
        for (const auto& mark : layer.marks)
            if (const auto* text = std::get_if<Text>(&mark)) texts << text->text;
    return texts.join('|').toStdString();
}

} // namespace gg::test
