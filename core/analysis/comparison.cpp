#include "core/analysis/comparison.h"

#include "core/base/i18n.h"
#include "core/base/numbers.h"

#include <cmath>

namespace gg {

std::string Difference::text() const {
    if (isNone()) return translated("the same");
    if (first.value == 0) return translated("new");
    if (second.value == 0) return translated("gone");
    const double factor = second.value / first.value;
    if (factor >= 1.995) return "▲ " + Fact{.value = factor, .unit = Fact::Unit::Ratio}.text() + "×";
    if (factor <= 1 / 1.995) return "▼ " + Fact{.value = 1 / factor, .unit = Fact::Unit::Ratio}.text() + "×";
    return (factor > 1 ? "+" : "−") + Fact{.value = std::abs(factor - 1), .unit = Fact::Unit::Share}.text();
}

std::vector<Difference> differencesOf(const Facts& first, const Facts& second) {
    std::vector<Difference> differences;
    for (const Fact& fact : first)
        if (const Fact* other = findFact(second, fact.id); other && (fact.value != 0 || other->value != 0))
            differences.push_back({fact, *other});
    return differences;
}

std::optional<double> samePlacement(const Trace& first, const Trace& second) {
    if (first.program || second.program) return std::nullopt;
    const Launch& one = first.launch();
    const Launch& other = second.launch();
    if (one.shape.grid != other.shape.grid || one.blocks.empty() || other.blocks.empty()) return std::nullopt;
    std::int64_t same = 0;
    for (std::size_t block = 0; block < one.blocks.size(); ++block)
        same += one.blocks[block].sm == other.blocks[block].sm ? 1 : 0;
    return ratioOf(same, std::ssize(one.blocks));
}

} // namespace gg
