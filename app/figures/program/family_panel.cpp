// The tree of the grids that kernels have launched.
#include "app/figures/program/side_panel.h"
#include "core/base/text.h"

namespace gg {
namespace {

constexpr double familyRowHeight = 34, familyIndent = 16;

class FamilyTree {
public:
    explicit FamilyTree(SidePanel& panel) : panel_(panel), timeline_(panel.timeline) {
        for (auto operation = panel.picked; operation; operation = parentOf(*operation))
            pickedLine_.push_back(*operation);
        const bool isOfFamily = !pickedLine_.empty() && timeline_.children.contains(pickedLine_.back());
        root_ = isOfFamily ? pickedLine_.back() : timeline_.children.begin()->first;
    }

    void draw(const QRectF& box) {
        const QRectF room = panel_.open(box, qi18n("Who launched what"), noteText());
        chooseRows(std::max<std::size_t>(1, static_cast<std::size_t>(room.height() / familyRowHeight)));
        std::vector<QPointF> dots; // The latest of each depth
        for (double y = room.top(); const Row& row : rows_) {
            const QRectF line(QPointF(room.left() + familyIndent * row.depth, y),
                              QPointF(room.right(), y + familyRowHeight));
            if (std::exchange(y, line.bottom()) + 16 > room.bottom()) break;
            dots.resize(row.depth);
            dots.push_back(line.topLeft() + QPointF(5, 9));
            if (row.depth > 0) connect(dots[row.depth - 1], dots.back());
            drawRow(row, line);
        }
    }

private:
    struct Row {
        std::size_t operation = 0;
        int depth = 0;
        std::int64_t hidden = 0; ///< If not 0, the row stands for so many grids.
        bool isFolded = false;   ///< Whether its children have no rows
    };

    std::optional<std::size_t> parentOf(std::size_t operation) const {
        const auto& parent = timeline_.trace.operations[operation].parent;
        return parent ? std::optional<std::size_t>(parent->operation) : std::nullopt;
    }

    std::span<const std::size_t> childrenOf(std::size_t operation) const {
        const auto found = timeline_.children.find(operation);
        return found == timeline_.children.end() ? std::span<const std::size_t>() : found->second;
    }

    std::int64_t descendantsOf(std::size_t operation) const { return timeline_.descendants[operation]; }

    QString noteText() const {
        const std::int64_t own = descendantsOf(root_);
        const std::int64_t all = std::ranges::count_if(timeline_.depths, std::identity());
        return own == all ? qi18n("{} launched by kernels", counted(own, "grid"))
                          : qi18n("{} of the {} that kernels have launched", grouped(own), counted(all, "grid"));
    }

    /// As deep as fits with two children each, and then as wide.
    void chooseRows(std::size_t most) {
        for (int depth = 5; depth > 0; --depth)
            for (std::size_t width = most; width >= (depth > 1 ? 2 : 1); --width) {
                rows_.clear();
                if (addRows({root_}, depth, width, most)) return;
            }
    }

    /// Returns whether they fit.
    bool addRows(Row row, int mostDepth, std::size_t width, std::size_t most) {
        const auto all = childrenOf(row.operation);
        row.isFolded = row.depth == mostDepth && !all.empty();
        rows_.push_back(row);
        if (rows_.size() > most || row.isFolded) return rows_.size() <= most;
        std::vector shown(all.begin(),
                          all.size() <= width + 1 ? all.end() : all.begin() + static_cast<std::ptrdiff_t>(width));
        if (const auto picked = std::ranges::find_first_of(all.subspan(shown.size()), pickedLine_); picked != all.end())
            shown.back() = *picked;
        std::int64_t hidden = descendantsOf(row.operation);
        for (const std::size_t child : shown) {
            if (!addRows({child, row.depth + 1}, mostDepth, width, most)) return false;
            hidden -= 1 + descendantsOf(child);
        }
        if (hidden > 0) rows_.push_back({row.operation, row.depth + 1, hidden});
        return rows_.size() <= most;
    }

    void connect(QPointF parent, QPointF child) const {
        const QColor colour = mixed(panel_.theme.muted, panel_.theme.tile, 0.55);
        panel_.list.fill({parent.x() - 0.5, parent.y() + 7, 1, child.y() - parent.y() - 7}, colour);
        panel_.list.fill({parent.x() - 0.5, child.y() - 0.5, familyIndent - 7, 1}, colour);
    }

    void drawRow(const Row& row, const QRectF& line) const {
        const Theme& theme = panel_.theme;
        const QRectF first(line.left() + 16, line.top() + 1, line.width() - 16, 16);
        if (row.hidden > 0)
            return panel_.list.text(first.adjusted(-14, 0, 0, 0), qi18n("and {} more", grouped(row.hidden)),
                                    {theme.muted, 11});
        const Operation& operation = timeline_.trace.operations[row.operation];
        const auto& launch = std::get<Launch>(operation.work);
        const QRectF swatch(line.left(), line.top() + 4, 10, 10);
        panel_.list.fill(swatch, launch.fault() ? theme.bad : colourOfOperation(timeline_, row.operation, theme), 2);
        if (panel_.picked == row.operation) panel_.list.frame(swatch.adjusted(-1, -1, 1, 1), theme.ink, 2, 3);
        panel_.list.text(
            first,
            qt(fmt::format("{}<<<{}, {}>>>", launch.kernel, sizeText(launch.shape.grid), sizeText(launch.shape.block))),
            {theme.ink, 11, panel_.picked == row.operation, true});
        QString note =
            operation.parent ? qi18n("by {}", launcherText(operation, timeline_.trace)) : qi18n("by the host");
        if (row.isFolded) note += qi18n(" · leads to {} more", grouped(descendantsOf(row.operation)));
        panel_.list.text(first.translated(0, 14), note, {theme.muted, 11});
        panel_.items.push_back({line, row.operation});
    }

    SidePanel& panel_;
    const ProgramTimeline& timeline_;
    std::vector<std::size_t> pickedLine_; ///< From the picked launch up to the host's
    std::size_t root_ = 0;
    std::vector<Row> rows_;
};

} // namespace

void drawFamily(SidePanel& panel, const QRectF& box) { FamilyTree(panel).draw(box); }

} // namespace gg
