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

/// A block of a launch's steps, and the way that it is looked at. That is at first from its start.
struct SteppedSight {
    /// Throws Refusal if the steps lack the block.
    SteppedSight(const steps::Steps& steps, std::int64_t block);

    const steps::Replay& replay() const { return stepped->block->replay; }

    std::shared_ptr<const Stepped> stepped;
    StepView view;
};

/// A sheet has one number for its playhead.
double playheadOf(const steps::Position& position);
steps::Position positionOf(double playhead);

void drawStepCard(Canvas& canvas, const QRectF& box, const StepFigureKind& kind, const Stepped& stepped,
                  const StepView& view, bool saysPosition);

/// `kind` is null for the whole page. `kernel` is the name for its caption.
Sheet stepSheet(const std::shared_ptr<const Stepped>& stepped, const StepFigureKind* kind, const StepView& view,
                const std::string& kernel);

} // namespace gg
