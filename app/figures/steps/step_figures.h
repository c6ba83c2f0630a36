#pragma once

#include "app/figures/sheet.h"
#include "app/figures/steps/step_scene.h"

/// The figures of the values inside one block.
namespace gg {

DrawList codeFigure(const StepScene& scene);
DrawList variablesFigure(const StepScene& scene);
DrawList arraysFigure(const StepScene& scene);
DrawList historyFigure(const StepScene& scene);
DrawList originFigure(const StepScene& scene);

struct StepFigureKind {
    const char* id = ""; ///< For --view
    const char* englishTitle = "";
    DrawList (*draw)(const StepScene&) = nullptr;
    QString (*note)(const StepScene&) = nullptr; ///< Goes beside the title
    QSize exportSize;

    QString title() const { return translated(englishTitle); }
};

namespace figures {

extern const StepFigureKind code, variables, arrays, history, origin;
inline constexpr std::array ofSteps{&code, &variables, &arrays, &history, &origin};

/// The id of the sheet that has them all.
constexpr const char* stepPage = "step";

/// Whether the id is that of the whole page or of one of its figures.
bool isOfSteps(std::string_view id);
/// Null for the whole page, and for an id that is not of steps.
const StepFigureKind* stepFigureNamed(std::string_view id);

} // namespace figures

/// `kind` is null for the whole page. `kernel` is the name for its caption.
Sheet stepSheet(const std::shared_ptr<const Stepped>& stepped, const StepFigureKind* kind, const StepView& view,
                const std::string& kernel);

} // namespace gg
