#include "app/figures/count_columns.h"

#include "core/base/numbers.h"
#include "core/base/text.h"

namespace gg {

constexpr std::array<CountColumn, 4> countColumns{
    {{forTranslation("requests"),
      {},
      [](const Counters& c) {
          return c.globalRequests() + c.sharedRequests() + c.localRequests + c.constantRequests + c.textureRequests +
                 c.untracedRequests;
      }},
     {forTranslation("sectors"), FindingKind::Uncoalesced,
      [](const Counters& c) { return c.globalSectors() + c.localSectors; }},
     {forTranslation("conflicts"), FindingKind::BankConflict, [](const Counters& c) { return c.sharedBankConflicts; }},
     {forTranslation("diverged"), FindingKind::Divergence, [](const Counters& c) { return c.divergentBranches; }}}};

QString shortCount(std::int64_t count) {
    if (count < 10'000) return qt(grouped(count));
    auto value = static_cast<double>(count);
    const char* unit = " KMGTPE";
    for (; value >= 999.5; value /= 1000) ++unit;
    return qt(fmt::format("{:.3g}{}", value, *unit));
}

QString countersTip(const Counters& counters, const Counters* inMachine) {
    QString tip;
    for (const CountColumn& column : countColumns) {
        const std::int64_t value = column.valueOf(counters);
        if (inMachine && column.valueOf(*inMachine) != value)
            tip += '\n' + qi18n("{}: {} in the PTX, {} in the machine code", translated(column.name), grouped(value),
                                grouped(column.valueOf(*inMachine)));
        else if (value > 0)
            tip += QString("\n%1: %2").arg(translated(column.name), qt(grouped(value)));
    }
    if (counters.globalRequests() > 0)
        tip += qi18n("\n{:.3g} sectors a global request", ratioOf(counters.globalSectors(), counters.globalRequests()));
    return tip;
}

const Counters& countersIn(const std::map<int, Counters>& table, int key) {
    static constexpr Counters none;
    const auto found = table.find(key);
    return found == table.end() ? none : found->second;
}

} // namespace gg
