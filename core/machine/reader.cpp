#include "core/machine/reader.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/ptx/text_lines.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace gg {
namespace {

int numberAt(std::string_view text, int base) {
    int number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number, base);
    return std::max(number, 0);
}

/// Numbers the instructions that the entry can reach, in the order of the listing.
class PtxPlaces {
public:
    PtxPlaces(std::string_view text, const std::string& entry) {
        auto [module, lines] = ptx::parseWithLines(text);
        const auto entries = module.entries();
        if (std::ranges::count(entries, entry, &ptx::Function::name) == 0) throw Refusal("the PTX lacks {}", entry);
        for (const auto* function : module.reachableFrom(module.entry(entry))) add(*function, lines[function->name]);
    }

    /// ptxas gives a function's set-up the line of its brace, which is the next instruction's here.
    int instructionAt(int line) const {
        const auto found = byLine_.lower_bound(line);
        return found == byLine_.end() ? -1 : found->second;
    }

    std::vector<PtxLoop> loops;

private:
    void add(const ptx::Function& function, const std::vector<int>& lines) {
        std::map<std::string, int> labels;
        auto line = lines.begin();
        for (const auto& statement : function.body) {
            if (const auto* label = std::get_if<ptx::Label>(&statement)) labels[label->name] = count_;
            const auto* instruction = std::get_if<ptx::Instruction>(&statement);
            if (!instruction) continue;
            const bool jumps = instruction->opcode == "bra" && !instruction->operands.empty();
            const auto earlier = jumps ? labels.find(instruction->operands[0].text) : labels.end();
            if (earlier != labels.end() && (loops.empty() || loops.back().last < earlier->second))
                loops.push_back({earlier->second, count_});
            if (line != lines.end()) byLine_.try_emplace(*line++, count_);
            ++count_;
        }
    }

    int count_ = 0;
    std::map<int, int> byLine_;
};

struct PrintedLine {
    std::string_view text;
    int address = 0, instruction = -1;
    std::vector<std::string_view> labels; ///< Those that stand before it
};

/// The instructions of all sections, of which the entry's comes first.
std::vector<PrintedLine> printedLinesOf(std::string_view printed, const std::string& entry, const PtxPlaces& places) {
    constexpr std::string_view lineMark = "\", line ", sectionMark = ".text.";
    std::vector<PrintedLine> own;
    std::vector<PrintedLine> others;
    auto* section = &others;
    PrintedLine next;
    bool isInternal = false;
    while (!printed.empty()) {
        const std::string_view line = trim(printed.substr(0, printed.find('\n')));
        printed.remove_prefix(std::min(printed.find('\n'), printed.size() - 1) + 1);
        if (const auto mark = line.rfind(lineMark); line.starts_with("//##") && mark != std::string_view::npos) {
            next.instruction =
                isInternal ? -1 : places.instructionAt(numberAt(line.substr(mark + lineMark.size()), 10));
        } else if (const auto end = line.find("*/", 2); line.starts_with("/*") && end != std::string_view::npos) {
            next.address = numberAt(line.substr(2), 16);
            next.text = line.substr(end + 2, line.rfind(';') - end - 2);
            section->push_back(next);
            next.labels.clear();
        } else if (line.ends_with(':')) {
            const auto label = next.labels.emplace_back(line.substr(0, line.size() - 1));
            if (label.starts_with(".L")) continue;
            if (label.starts_with(sectionMark)) section = label.substr(sectionMark.size()) == entry ? &own : &others;
            isInternal = label.find("__cuda_") != std::string_view::npos;
            next.instruction = -1;
        }
    }
    if (own.empty()) throw Refusal("nvdisasm shows no code for {}", entry);
    own.insert(own.end(), others.begin(), others.end());
    return own;
}

/// A section ends in a jump to itself and in NOPs, which nothing reaches.
void dropPadding(std::vector<PrintedLine>& lines) {
    bool isPadding = false;
    std::erase_if(lines, [&](const PrintedLine& line) {
        const auto jumpsHere = [&](std::string_view label) {
            return trim(line.text) == fmt::format("BRA `({})", label);
        };
        const bool isLast = &line != lines.data() && std::ranges::any_of(line.labels, jumpsHere);
        return isPadding = isLast || (isPadding && trim(line.text) == "NOP");
    });
}

/// Writes its local labels as addresses, as Nsight Compute does.
MachineInstruction instructionOf(const PrintedLine& line, const std::vector<PrintedLine>& all,
                                 const std::map<std::string_view, int>& labels) {
    constexpr std::string_view listMark = "(*\"BRANCH_TARGETS";
    MachineInstruction result{"", line.address, line.instruction};
    const auto takeTarget = [&](std::string_view label) {
        const auto found = labels.find(label);
        if (found != labels.end()) result.targets.push_back(found->second);
        return found != labels.end() && label.starts_with(".L") ? fmt::format("{:#x}", all[found->second].address)
                                                                : std::string(label.substr(label.rfind('$') + 1));
    };
    if (const auto list = line.text.find(listMark); list != std::string_view::npos) {
        const std::string_view names = line.text.substr(list + listMark.size());
        for (const std::string& name : splitList(names.substr(0, names.find('"')), "")) takeTarget(name);
    }
    std::string_view rest = trim(line.text.substr(0, line.text.find("(*")));
    if (const auto open = rest.find("`("); open != std::string_view::npos && rest.ends_with(')')) {
        result.text = rest.substr(0, open);
        result.text += takeTarget(rest.substr(open + 2, rest.size() - open - 3));
    } else {
        result.text = rest;
    }
    return result;
}

} // namespace

MachineCode readMachineCode(std::string_view printed, std::string_view ptx, const std::string& entry) {
    PtxPlaces places(ptx, entry);
    auto lines = printedLinesOf(printed, entry, places);
    dropPadding(lines);
    std::map<std::string_view, int> labels;
    for (int number = 0; number < std::ssize(lines); ++number)
        for (const std::string_view label : lines[number].labels) labels[label] = number;
    MachineCode code{.loops = std::move(places.loops)};
    for (const PrintedLine& line : lines) code.instructions.push_back(instructionOf(line, lines, labels));
    if (std::ranges::all_of(lines, [](const PrintedLine& line) { return line.instruction < 0; }))
        throw Refusal("nvdisasm does not say which PTX it was made of");
    return code;
}

} // namespace gg
