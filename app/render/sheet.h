#pragma once

#include "app/figures/figures.h"
#include "app/figures/program_figure.h"

namespace gg {

/// A figure as it is exported: with its title, and a caption that says what ran where and whether it was measured.
/// `kind` is null for the four figures of the schedule together. The scene's size is multiplied by `scale`.
QImage renderSheet(const FigureKind* kind, const Scene& scene, double scale);

constexpr QSize scheduleSheetSize(1600, 900);

QImage renderProgramSheet(const ProgramTimeline& timeline, const ProgramView& view, const Theme& theme, QSizeF size,
                          double scale);

constexpr QSize programSheetSize(1400, 640);

/// Throws Refusal when the file cannot be written.
void savePng(const QImage& image, const Path& path);

} // namespace gg
