#pragma once

#include "app/figures/steps/step_figures.h"
#include "app/window/pages/page.h"

class QLabel;

namespace gg {

/// The source, the variables and the memory of one block, step by step.
class StepPage : public Page {
public:
    explicit StepPage(Session& session);

    QString sheet() const override;
    PageNeeds needs() const override { return {.showsSteps = true}; }

private:
    Card* makeCard(const StepFigureKind& kind);
    Card* makeMemoryCard();
    void showBanner();

    QLabel* banner_;
};

} // namespace gg
