#pragma once

#include "app/page/page_builder.h"

namespace gg::page {

/// Whether it is one of the tabs that only a page has, and that show several figures.
inline bool isGroupOfViews(const std::string& id) { return id == "lanes" || id == "memory" || id == "limits"; }

/// Makes the views of one launch. It runs the simulator for steps only once a view needs them.
class LaunchViews {
public:
    /// `block` is the one to show and to step through. Throws Refusal if there is no such block.
    LaunchViews(Trace launch, std::optional<std::int64_t> block, Colouring colouring, Stepper& stepper);

    /// The ids of the views that have something to show, the best for a beginner first.
    std::vector<std::string> usualIds() const;
    /// Adds a view, or a note that says why it is missing. The id is one of the usual ones, or one that --view takes.
    void add(const std::string& id, double effort = 1);

    Trace trace;
    Exhibit exhibit{trace};

private:
    void note(const std::string& sentence);
    Storyboard storyboardNamed(const std::string& id);
    Storyboard groupNamed(const std::string& id);
    ValuesSight valuesSight(const StepFigureKind* kind);
    /// Throws Refusal, and the same again for later calls.
    void needSteps(std::int64_t block);

    Stepper& stepper_;
    std::shared_ptr<Run> run_;
    std::optional<std::int64_t> block_;
    ViewState view_;
    std::string whyNoSteps_;
};

} // namespace gg::page
