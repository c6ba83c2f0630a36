#include "core/analysis/run_findings.h"

#include "core/analysis/advice.h"
#include "core/analysis/python_findings.h"
#include "core/base/i18n.h"
#include "core/base/text.h"
#include "core/device/presets.h"
#include "core/source/calls.h"
#include "core/source/guess.h"
#include "core/source/own_launch.h"
#include "core/source/source_text.h"

#include <sstream>

namespace gg {
namespace {

/// For a finding that knows no more than its kind, as one from a GPU or from an older trace.
std::string usualFixOf(const Finding& finding, const Trace& trace) {
    if (finding.kind == FindingKind::Assert)
        return translated("Find out why the condition does not hold, by stepping through that thread.");
    if (trace.origin == Origin::Simulated) return translated("Step through the thread to see how it got there.");
    if (finding.kind == FindingKind::Timeout)
        return translated("Allow more time with --timeout, or try a smaller launch on the simulator.");
    return i18n("Run it on the simulator, with --device {}, which names the thread and the line.",
                presetLike(trace.device));
}

void markSymptom(Finding& finding) {
    for (Mark& mark : finding.marks)
        if (mark.place.file.empty()) mark.place.file = finding.file;
    std::erase_if(finding.marks, [](const Mark& mark) { return mark.place.line <= 0; });
    const SourceLine symptom{finding.file, finding.line};
    const auto rest =
        std::ranges::stable_partition(finding.marks, [&](const Mark& mark) { return mark.place == symptom; });
    if (rest.begin() == finding.marks.begin()) finding.marks.insert(finding.marks.begin(), {symptom});
}

const Source& sourceOf(const Launch& launch, const Trace& trace) {
    return trace.program ? trace.program->sources.at(launch.source) : trace.spec.source;
}

/// A finding that has no line in the user's files goes to the launch, or else to the kernel's first line.
void placeInSource(Finding& finding, const Trace& trace, const Operation& operation) {
    const auto& launch = std::get<Launch>(operation.work);
    const Source& own = sourceOf(launch, trace);
    if (finding.file.empty()) finding.file = launch.header ? launch.header->name : own.name;
    const Source* source = sourceNamed(trace, finding.file);
    if (source && finding.line > 0 && endingOf(source->name) != ".ptx") return;

    if (finding.line > 0 && !source) finding.message += ' ' + i18n("That line is in {}.", finding.file);
    std::erase_if(finding.marks, [](const Mark& mark) { return mark.place.file.empty(); });
    const Source& shown = source ? *source : own;
    const SourceLine place = operation.place.line > 0
                                 ? operation.place
                                 : SourceLine{shown.name, std::max(1, lineOfKernel(shown, launch.kernel))};
    finding.file = place.file;
    finding.line = place.line;
}

/// An overflow may have two marks that say the same. The later one holds unless the earlier one's line has a product.
void chooseLineOfProduct(Finding& finding, const Trace& trace) {
    const auto earlier = std::ranges::adjacent_find(finding.marks, {}, &Mark::label);
    const Source* source = sourceNamed(trace, finding.file);
    if (finding.cause != Cause::IndexOverflow || earlier == finding.marks.end() || !source) return;
    const std::string code = codeOf(source->text);
    const bool hasProduct = statementsOn(code, earlier->place.line).find('*') != std::string::npos;
    finding.marks.erase(hasProduct ? earlier + 1 : earlier);
}

/// A barrier without its brackets compiles, and does nothing.
void blameUncalledBarrier(Finding& finding, const Trace& trace) {
    const Source* source = sourceNamed(trace, finding.file);
    if (!finding.race || finding.cause != Cause::None || !source) return;
    const auto [first, last] = std::minmax(finding.race->earlier.line, finding.race->later.line);
    std::istringstream text(source->text);
    int number = 0;
    for (std::string line; ++number < last && std::getline(text, line);) {
        const auto barrier = trim(std::string_view(line).substr(0, line.find_first_of(";#")));
        if (number <= first || (barrier != "__syncthreads" && barrier != "cuda.syncthreads")) continue;
        finding.fix =
            i18n("{} has no brackets on {}, so it is not called. Write {}().", barrier, lineText(number), barrier);
        finding.marks.push_back({{.line = number}, translated("this is no call")});
    }
}

void blameGuess(Finding& finding, const LaunchSpec& spec) {
    const bool isFault = finding.severity() == Severity::Fault;
    finding.isUnderGuess = true;
    finding.message = (isFault ? translated("Our guess does not fit this kernel.")
                               : translated("Our guess may not fit this kernel.")) +
                      (' ' + finding.message);
    const std::string own = finding.fix;
    finding.fix = hasMain(spec.source) ? translated("Run the whole program, which makes the true launch.")
                                       : translated("Give the true grid, block and arguments.");
    if (!isFault) finding.fix += ' ' + i18n("If this stays: {}", own);
}

class FindingList {
public:
    explicit FindingList(const Trace& trace) : trace_(trace) {}

    void add(Finding finding) {
        if (finding.file.empty()) finding.file = trace_.spec.source.name;
        finding.line = std::max(finding.line, 1);
        if (finding.fix.empty()) finding.fix = usualFixOf(finding, trace_);
        markSymptom(finding);
        if (Finding* earlier = finding.twinAmong(all_))
            earlier->count += finding.count;
        else
            all_.push_back(std::move(finding));
    }

    void addOfLaunch(Finding finding, const Operation& operation) {
        placeInSource(finding, trace_, operation);
        chooseLineOfProduct(finding, trace_);
        const auto& launch = std::get<Launch>(operation.work);
        if (const auto& built = sourceOf(launch, trace_).prebuilt) wordFor(*built, finding);
        if (launch.snapshot) wordForAxes(*launch.snapshot, finding);
        blameUncalledBarrier(finding, trace_);
        if (!finding.isAdvice() && !trace_.program && restsOnGuess(trace_.spec)) blameGuess(finding, trace_.spec);
        if (trace_.program)
            finding.operations.insert(finding.operations.begin(), &operation - trace_.operations.data());
        add(std::move(finding));
    }

    std::vector<Finding> take() {
        std::ranges::stable_sort(all_, {}, [](const Finding& finding) {
            return std::pair(finding.isUnderGuess || finding.mayBeHarmless ? Severity::Hazard : finding.severity(),
                             finding.isAdvice());
        });
        return std::move(all_);
    }

private:
    const Trace& trace_;
    std::vector<Finding> all_;
};

/// "0, 3 to 7 and 9"
std::string numbersText(const std::vector<std::int64_t>& numbers) {
    constexpr std::size_t mostParts = 8;
    std::vector<std::string> parts;
    for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
        while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
        if (parts.size() == mostParts)
            return i18n("{} and {} more", join(parts), grouped(static_cast<std::int64_t>(numbers.size() - first)));
        parts.push_back(first == last ? std::to_string(numbers[first])
                                      : i18n("{} to {}", numbers[first], numbers[last]));
    }
    return join(parts);
}

} // namespace

std::vector<Finding> allFindingsOf(const Trace& trace) {
    FindingList list(trace);
    if (trace.program)
        for (const Finding& finding : trace.program->findings) list.add(finding);
    std::set<std::string> advised;
    for (const Operation& operation : trace.operations) {
        const auto* launch = std::get_if<Launch>(&operation.work);
        if (!launch) continue;
        // A program's repeats of a launch would all get the same advice, and a library's kernel is not the user's to
        // tune.
        const bool isAdvised = !launch->blocks.empty() &&
                               (!trace.program || !launch->header || !launch->header->text.empty()) &&
                               advised.insert(launch->signature + chevronText(launch->shape)).second;
        for (const Finding& finding :
             isAdvised ? assess(*launch, trace.device, Schedule(*launch, trace.device)).findings : launch->findings)
            list.addOfLaunch(finding, operation);
    }
    for (const Finding& finding : adviceOnCopies(trace)) list.add(finding);
    return list.take();
}

std::vector<Finding> shownFindings(std::vector<Finding> findings, const Trace& trace) {
    FindingList list(trace);
    const auto operation = std::ranges::find_if(
        trace.operations, [](const Operation& it) { return std::holds_alternative<Launch>(it.work); });
    for (Finding& finding : findings) list.addOfLaunch(std::move(finding), *operation);
    return list.take();
}

const Source* sourceNamed(const Trace& trace, const std::string& file) {
    const auto isIt = [&](const Source& source) { return source.name == file && !source.text.empty(); };
    if (isIt(trace.spec.source)) return &trace.spec.source;
    if (trace.program)
        for (const auto* sources : {&trace.program->sources, &trace.program->headers})
            if (const auto found = std::ranges::find_if(*sources, isIt); found != sources->end()) return &*found;
    for (const Launch* launch : trace.all<Launch>())
        if (launch->header && isIt(*launch->header)) return &*launch->header;
    return nullptr;
}

std::vector<std::string> uncheckedNotes(const Trace& program) {
    const auto launches = program.all<Launch>();
    if (program.origin == Origin::Measured && !launches.empty())
        return {i18n(
            "A GPU does not show which memory a kernel uses, so no launch was checked for races, unset memory or a "
            "missing synchronization. The simulator checks those: --device {}.",
            presetLike(program.device))};
    std::vector<std::int64_t> partly;
    std::vector<std::int64_t> unchecked;
    std::int64_t blocks = 0;
    std::int64_t missed = 0;
    for (std::int64_t number = 0; number < std::ssize(launches); ++number) {
        const Launch& launch = *launches[number];
        if (launch.hazardsChecked || launch.fault()) continue;
        (launch.uncheckedBlocks > 0 ? partly : unchecked).push_back(number);
        blocks += launch.uncheckedBlocks > 0 ? launch.shape.grid.volume() : 0;
        missed += launch.uncheckedBlocks;
    }
    const auto named = [](const std::vector<std::int64_t>& numbers) {
        return fmt::format("{} {}", translated("launch", "launches", numbers.size()), numbersText(numbers));
    };
    std::vector<std::string> notes;
    if (!partly.empty())
        notes.push_back(
            i18n("To save time, {} of the {} of {} were not checked for races. --check-all checks them all.",
                 grouped(missed), counted(blocks, "block"), named(partly)));
    if (!unchecked.empty()) notes.push_back(i18n("Hazards were not looked for in {}.", named(unchecked)));
    return notes;
}

} // namespace gg
