#include "core/replay/cells_text.h"

#include "core/base/i18n.h"
#include "core/base/text.h"

namespace gg::steps {
namespace {

std::string runsText(std::span<const Cell> cells, std::size_t mostRuns) {
    std::vector<std::string> runs;
    while (!cells.empty() && (runs.size() < mostRuns || cells.size() == 1)) {
        const std::int64_t first = cells[0].index;
        const std::int64_t stride = cells.size() > 1 ? cells[1].index - first : 1;
        std::size_t length = 1;
        while (length < cells.size() && cells[length].index - cells[length - 1].index == stride) ++length;
        if (length < (stride == 1 ? 3 : 5)) length = 1;

        const std::int64_t last = cells[length - 1].index;
        if (length == 1)
            runs.push_back(std::to_string(first));
        else
            runs.push_back(stride == 1 ? i18n("{} to {}", first, last)
                                       : fmt::format("{}, {}, … {}", first, first + stride, last));
        cells = cells.subspan(length);
    }
    if (!cells.empty()) runs.push_back(i18n("and {} more", grouped(std::ssize(cells))));
    return join(runs);
}

} // namespace

std::string cellsText(const Stage& stage, std::span<const Cell> cells, std::size_t mostRuns) {
    std::vector<std::string> arrays;
    for (auto first = cells.begin(); first != cells.end();) {
        const auto end = std::ranges::upper_bound(first, cells.end(), first->array, {}, &Cell::array);
        arrays.push_back(fmt::format("{}[{}]", stage.arrays[first->array].name, runsText({first, end}, mostRuns)));
        first = end;
    }
    return join(arrays, "; ");
}

} // namespace gg::steps
