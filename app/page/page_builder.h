#pragma once

#include "app/page/film.h"

namespace gg::page {

/// All that a page shows of one run.
struct Exhibit {
    struct View {
        Storyboard board;
        double effort = 1;
    };

    const Trace& trace;
    SharedRun run; ///< Null for a program, and for a launch that has no blocks
    std::vector<View> views;
    std::optional<BlockId> block;             ///< The one that is picked at first
    std::optional<std::pair<int, int>> lines; ///< Of the source; without them, all are shown
    std::vector<std::string> notes;           ///< What is left out, and why
    double effort = 1;
};

/// Its first view as the page opens it, for those who run no scripts. The sheet refers to the exhibit.
Sheet coverOf(const Exhibit& exhibit, QSize size);

/// Gathers what the player needs. resources/page/types.d.ts describes it.
class PageBuilder {
public:
    /// With `onlyNarrow`, the films for a phone are the only ones made, or the only ones left out.
    PageBuilder(const Theme& theme, QSize wideSize, std::optional<bool> onlyNarrow = {})
        : theme_(theme), wideSize_(wideSize), onlyNarrow_(onlyNarrow) {}

    /// These return the exhibit's number. The second is for a run that was refused.
    int add(const Exhibit& exhibit);
    int addRefusal(const std::string& why, const Source& source, std::pair<int, int> lines);
    /// `page` has what only a trace or only a lesson has.
    Json finish(const std::string& title, Json page) const;

private:
    Json codeOf(const Source& source, std::optional<std::pair<int, int>> lines);

    const Theme& theme_;
    QSize wideSize_;
    std::optional<bool> onlyNarrow_;
    Packs packs_;
    Json exhibits_ = Json::array();
};

} // namespace gg::page
