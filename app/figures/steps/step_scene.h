#pragma once

#include "app/figures/scene.h"
#include "core/replay/history.h"
#include "core/replay/values.h"

namespace gg {

/// One block's steps, analysed. That is slow for a long block, so the window does it off its UI thread.
struct SteppedBlock {
    SteppedBlock(const steps::Steps& steps, std::int64_t block);

    /// The result lasts until the next call. This is for one thread alone.
    const steps::Ancestry& ancestryOf(steps::Node node) const;

    /// Counted from 1, and empty if there is none.
    QString sourceLine(const steps::SourceLine& line) const { return sources[line.file].value(line.line - 1); }
    /// Says what was left out, or nothing.
    QString limitText() const;

    steps::Replay replay;
    steps::History history{replay};
    std::vector<QStringList> sources;

private:
    mutable std::optional<std::pair<steps::Node, steps::Ancestry>> ancestry_;
};

/// A block's steps, and what is known of the rest of its launch.
struct Stepped {
    Stepped(std::shared_ptr<const SteppedBlock> analysed, const steps::Steps& steps)
        : block(std::move(analysed)), outcomes(steps.outcomes), pictures(steps) {}

    /// Null unless the whole launch has run, and the array is one of its buffers.
    const steps::Outcome* outcomeOf(steps::Index array) const {
        return outcomes && array < outcomes->size() ? &(*outcomes)[array] : nullptr;
    }

    std::shared_ptr<const SteppedBlock> block;
    std::shared_ptr<const std::vector<steps::Outcome>> outcomes;
    PictureSet pictures;
};

/// All that a figure of values is a function of.
struct StepScene {
    StepScene(const Stepped& shown, const StepView& look, const Theme& colours, QSizeF room);

    /// The value that the view has picked, traced back. It is null if there is none.
    const steps::Ancestry* ancestry() const;
    bool isMarked(int number) const { return number == thread || number == view.otherThread; }

    const Stepped& stepped;
    const steps::Replay& replay;
    const StepView& view;
    const Theme& theme;
    QSizeF size;
    /// These are the view's, kept within the block.
    steps::Time step, time;
    int thread;
    const steps::Spot& spot;
};

/// The colours that all figures of values agree on.
struct StepColours {
    explicit StepColours(const Theme& theme);

    QColor input, plain, changed; ///< Of cells
    QColor read, write, flow;     ///< Of marks and lines
};

/// "line 9, pass 2", with what else the position needs said.
QString positionText(const steps::Replay& replay, const StepView& view);
/// "block (3, 1)"
QString blockText(const Shape& shape, std::int64_t block);

/// An element as it is at a time.
Pick pickOf(const steps::Replay& replay, const steps::Cell& cell, steps::Time time, std::int64_t byte = 0);
/// What clicking a value does: it becomes the pick, or stops being it.
std::function<void(ViewState&)> picking(Pick pick, int thread = -1);

/// A number that is cut to so many characters, by giving up digits.
QString fittedText(const std::function<std::string(int digits)>& textWith, int characters);
QString fittedText(const steps::Replay& replay, const steps::Named& named, steps::Time time, int characters);
/// How wide each character of the mono font is.
double characterWidth(int fontSize);

} // namespace gg
