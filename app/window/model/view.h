#pragma once

#include "app/figures/figures.h"
#include "app/figures/program/program_figure.h"
#include "app/window/model/document.h"

namespace gg {

/// What the page in front asks of the playhead and of the runs.
struct PageNeeds {
    Stride stride = Stride::Blocks;
    bool showsLanes = false;  ///< If so, a GPU's detail comes with each run, and not after it.
    bool compares = false;    ///< If so, the playhead goes on to the end of the longer of the two runs.
    bool showsSteps = false;  ///< If so, the controls of the playhead go through a block's steps instead.
    bool showsValues = false; ///< If so, the steps of the selected block are recorded, and join the run.
};

inline PageNeeds needsOf(const FigureKind& kind) {
    return {
        .stride = kind.stride.value_or(Stride::Blocks), .showsLanes = kind.needsLanes, .showsValues = kind.needsValues};
}

/// What a figure is of.
struct Portrayed {
    std::shared_ptr<const Run> run; ///< Null if there is none
    ViewState state;
    bool isEstimate = false;
};

/// How the document's run is looked at: the playhead, the selection, the zoom and the colours. All figures share it.
class View : public QObject {
    Q_OBJECT

public:
    explicit View(const Document& document);

    const ViewState& state() const { return state_; }
    /// The run and the state, unless there is an estimate of the next run and the figure can show it.
    Portrayed portrayedBy(const FigureKind& kind) const;
    void change(const std::function<void(ViewState&)>& change);
    void select(const Selection& selection);
    void resetZoom();
    void showAllSms(bool all);
    /// Where the playhead ends. There must be a run.
    double lengthNs() const { return static_cast<double>(lengthWith(*run())); }

    /// Goes to where the run best shows a finding. There must be a run.
    void seek(const Finding& finding);
    /// The same, on the page that suits the advice.
    void showEvidence(const Finding& finding);

    const PageNeeds& needs() const { return needs_; }
    void setNeeds(const PageNeeds& needs);

    /// The run that the current one is compared with, or null. It outlasts the document, because the user has asked to
    /// keep it, and it is only ever shown as the A of a comparison.
    const std::shared_ptr<const Run>& pinned() const { return pinned_; }
    void pin(std::shared_ptr<const Run> run);

    const ProgramView& programView() const { return programView_; }
    void lookAtProgram(const ProgramView& view);

    const Theme& theme() const { return *theme_; }
    void setTheme(const Theme& theme);

    /// The block whose inside would be shown if the next run had this grid.
    BlockId blockToShow(const Dim3& grid) const;
    /// Whether the next run is of another launch, and so resets the view.
    bool startsAfresh() const { return startsAfresh_; }
    /// Carries the playhead and the selection over from the run before, which may be null, to the document's new run.
    void followRun(const Run* before, bool fetchesDetail);
    /// The document has a new estimate, or has lost it.
    void followEstimate();
    /// The document's run has gained lanes or hazards.
    void followDetail();

signals:
    /// Every figure must be drawn again. This also follows a change of the run, the theme or the selection.
    void changed();
    /// Follows `changed` after a new run or estimate, once nothing is left that could change the figures again.
    void runShown();
    void estimateChanged();
    void selectionChanged();
    /// The zoom has changed in a way that may have put the selection out of sight.
    void zoomReset();
    void pageTurned();
    /// The new page needs something else of the run.
    void needsChanged();
    void evidenceWanted(const gg::Finding& finding);
    void programViewChanged();
    void themeChanged();

private:
    const Run* run() const { return document_.results().run.get(); }
    void followReplacement(Document::Keeps keeps);
    std::int64_t lengthWith(const Run& run) const;
    ViewState carriedOver(const Run* before, const Run& now) const;
    double playheadAfter(const Run& before, const Run& now, BlockId shown) const;
    void keepPlayheadInBlock();

    const Document& document_;
    ViewState state_;
    PageNeeds needs_;
    bool startsAfresh_ = true;
    std::optional<Finding> sought_; ///< Its evidence is shown once its block's lanes have been recorded.
    std::shared_ptr<const Run> pinned_;
    ProgramView programView_;
    const Theme* theme_ = &Theme::light();
};

} // namespace gg
