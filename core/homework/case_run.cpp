#include "core/homework/case_run.h"

#include "core/analysis/run_findings.h"
#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/device/presets.h"
#include "core/lesson/numbers.h"
#include "core/source/source_text.h"

namespace gg {
namespace {

std::optional<CaseFailure> mistakeIn(const Trace& trace) {
    for (const Finding& finding : shownFindings(trace.launch().findings, trace)) {
        if (finding.isAdvice()) continue;
        std::string opening = i18n("The kernel has a hazard ({}).", nameOf(finding.kind));
        if (finding.severity() == Severity::Fault) opening = i18n("The kernel faults ({}).", nameOf(finding.kind));
        if (finding.kind == FindingKind::Timeout) opening = translated("The kernel never ends, or is far too slow.");
        return CaseFailure{join({opening, finding.message, finding.fix}, " "), finding};
    }
    return std::nullopt;
}

CaseFailure wrongBuffer(const Verdict& verdict, const BoundArgument& argument) {
    const Contents& buffer = argument.buffer.value();
    std::string reason = i18n("{}[{}] is {}, and should be {}.", verdict.buffer,
                              subscriptsOf(verdict.firstWrong, buffer.shape), verdict.got, verdict.expected);
    if (verdict.elements > 1)
        reason += ' ' + i18n("{} is wrong in {} of {}.", verdict.buffer, grouped(verdict.wrong),
                             counted(verdict.elements, "element"));
    if (verdict.got.ends_with("nan"))
        reason += ' ' + i18n("A NaN often comes from a variable that was used before it was set, or from 0 / 0.");
    const std::string before = buffer.allBytes();
    const std::string wanted = argument.expected.value().allBytes();
    if (before == wanted) return {i18n("{} The kernel must leave {} as it finds it.", reason, verdict.buffer), verdict};

    const auto elementOf = [&](const std::string& bytes) {
        return std::span(bytes).subspan(verdict.firstWrong * sizeOf(buffer.element), sizeOf(buffer.element));
    };
    if (compareElements(buffer.element, elementOf(before), elementOf(wanted), 0).got != verdict.got)
        return {reason, verdict};
    return {i18n("{} That element has not changed, so perhaps no thread writes it.", reason), verdict};
}

/// The parts that && joins, or else the whole.
std::vector<std::string> conditionsOf(const std::string& require) {
    std::vector<std::string> parts{""};
    int depth = 0;
    for (std::size_t at = 0; at < require.size(); ++at) {
        const auto rest = std::string_view(require).substr(at);
        depth += rest[0] == '(' ? 1 : rest[0] == ')' ? -1 : 0;
        if (depth == 0 && (rest.starts_with("||") || rest[0] == '?')) return {require};
        if (depth == 0 && rest.starts_with("&&")) {
            parts.emplace_back();
            ++at;
        } else {
            parts.back() += rest[0];
        }
    }
    return parts;
}

std::string unmetText(const std::string& condition, const Trace& trace, const LessonNumbers& numbers) {
    static const Regex limit(R"((\w+) *(<=|>=|==|<|>) *([^<>=!&|?]+))");
    const std::map<std::string, const char*> relations{{"<=", translated("at most")},
                                                       {">=", translated("at least")},
                                                       {"==", translated("exactly")},
                                                       {"<", translated("less than")},
                                                       {">", translated("more than")}};
    const auto match = condition.size() < 1000 ? limit.matchWhole(condition) : std::nullopt;
    std::string text = i18n("The results are right, but the case requires {}.", condition);
    const auto facts = factsOf(trace);
    const bool isLimitOnFact = match && std::ranges::count(facts, match->at(1), &Fact::id) > 0;
    for (const Fact& fact : facts) {
        // A limit is given as one number, whatever it is made of.
        if (!hasWord(condition, fact.id) || (isLimitOnFact && match->at(1) != fact.id)) continue;
        const bool isWhole = fact.value == std::floor(fact.value);
        const std::string value = isWhole ? grouped(std::llround(fact.value)) : fmt::format("{:.4g}", fact.value);
        text += ' ';
        text += isLimitOnFact ? i18n("{}: {}, and it must be {} {}.", fact.label, value, relations.at(match->at(2)),
                                     numbers.fill("{(" + match->at(3) + ")}"))
                              : i18n("{} is {}.", fact.id, value);
    }
    return text;
}

/// Where no advice bears on the condition, a finding without words still leads to the view of its number.
std::optional<Finding> adviceOn(const std::string& condition, const Trace& trace) {
    using enum FindingKind;
    const std::multimap<FindingKind, std::string_view> numbers{
        {BankConflict, "sharedBankConflicts"}, {Uncoalesced, "sectorsPerLoad"},
        {Uncoalesced, "sectorsPerStore"},      {Uncoalesced, "globalLoadSectors"},
        {Uncoalesced, "globalStoreSectors"},   {Divergence, "divergentBranches"},
        {Divergence, "activeLanes"},           {RepeatedLoad, "globalLoadRequests"},
        {RepeatedStore, "globalStoreRequests"}};
    for (const Finding& finding : allFindingsOf(trace))
        for (const auto& [kind, name] : numbers)
            if (kind == finding.kind && hasWord(condition, name)) return finding;
    for (const auto& [kind, name] : numbers)
        if (hasWord(condition, name)) return Finding{kind};
    if (hasWord(condition, "globalAtomicRequests")) return Finding{Uncoalesced};
    return std::nullopt;
}

std::optional<CaseFailure> unmetIn(Trace trace, const std::string& require) {
    trace.launch().verdicts.emplace_back(); // So that a reference, which is held against nothing, has `wrong` too.
    const LessonNumbers numbers(trace);
    try {
        if (numbers.bearOut(require)) return std::nullopt;
    } catch (const Refusal& refusal) {
        std::vector<std::string> names;
        for (const Fact& fact : factsOf(trace)) names.emplace_back(fact.id);
        throw Refusal("{}. A require may also use these numbers of the run: {}", refusal.what(), join(names));
    }
    const auto conditions = conditionsOf(require);
    const auto unmet = std::ranges::find_if(conditions, [&](const auto& part) { return !numbers.bearOut(part); });
    const std::string condition(trim(unmet == conditions.end() ? require : *unmet));
    const std::string reason = unmetText(condition, trace, numbers);
    const auto advice = adviceOn(condition, trace);
    if (!advice) return CaseFailure{reason};
    return CaseFailure{std::string(trim(join({reason, advice->message, advice->fix}, " "))), *advice};
}

} // namespace

CaseRun runCase(Runner& runner, const LaunchSpec& launch, const std::string& require, RunOptions options,
                const std::stop_token& stop) {
    const DeviceInfo device = runner.device(options.device, stop);
    RunOptions simulated = options;
    simulated.device = device.isPreset() ? device.id : presetLike(device);
    simulated.record.checksHazards = true;
    if (options.record.mostInstructions) simulated.record.timeoutSeconds = INFINITY;
    if (require.empty()) simulated.machineCode = MachineCodeUse::KeptIfRead; // Nothing looks at the times.
    if (!require.empty()) (device.isPreset() ? simulated : options).record.detail.emplace();

    RunOutcome outcome = runner.run(launch, simulated, stop);
    CaseRun run{mistakeIn(outcome.trace), outcome.trace.launch().simulatedInstructions};
    if (!run.failure && !device.isPreset()) {
        outcome = runner.run(launch, options, stop);
        run.failure = mistakeIn(outcome.trace);
    }
    for (const Verdict& verdict : outcome.trace.launch().verdicts)
        if (verdict.wrong > 0 && !run.failure)
            run.failure =
                wrongBuffer(verdict, findBuffer(BoundLaunch(runner.kernels, launch, device).arguments, verdict.buffer));
    if (!run.failure && !require.empty()) run.failure = unmetIn(std::move(outcome.trace), require);
    run.dumps = std::move(outcome.dumps);
    return run;
}

std::string gradingDevice(const std::string& named) { return named.empty() ? defaultPreset : named; }

} // namespace gg
