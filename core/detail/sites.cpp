#include "core/detail/sites.h"

#include "core/detail/fragments.h"
#include "core/ptx/exits.h"
#include "core/ptx/printer.h"

#include <algorithm>
#include <map>
#include <utility>

namespace gg {
namespace {

bool isOneOf(const ptx::Instruction& instruction, auto... opcodes) { return ((instruction.opcode == opcodes) || ...); }

bool hasModifier(const ptx::Instruction& instruction, std::string_view start) {
    return std::ranges::any_of(instruction.modifiers, [&](const auto& name) { return name.starts_with(start); });
}

/// The bytes that each lane moves. Mostly they are those of the instruction's first type, times its vector length.
int widthOf(const ptx::Instruction& instruction) {
    if (isPieceCopy(instruction))
        return static_cast<int>(std::strtol(instruction.operands[2].text.c_str(), nullptr, 0));
    if (isOneOf(instruction, "wmma", "ldmatrix", "stmatrix")) {
        const auto fragments = fragmentsOf(instruction);
        if (fragments.empty()) return 0;
        return isOneOf(instruction, "wmma") ? FragmentRequests(instruction, fragments[0]).bytes : tileRowBytes;
    }
    return static_cast<int>(ptx::Variable{.qualifiers = instruction.modifiers}.bytes());
}

std::optional<Site::Kind> kindOf(const ptx::Instruction& instruction) {
    using enum Site::Kind;
    if (isOneOf(instruction, "bra", "ret", "exit")) return instruction.guard ? std::optional(Branch) : std::nullopt;
    if (isOneOf(instruction, "bar", "barrier"))
        return hasModifier(instruction, ".warp") || hasModifier(instruction, ".arrive") ? std::nullopt
                                                                                        : std::optional(Barrier);
    if (isOneOf(instruction, "tex", "tld4")) return Texture;
    if (isOneOf(instruction, "wgmma") && hasModifier(instruction, ".mma_async")) return Untraced;
    // These name an address, but move none of the kernel's data.
    if (isOneOf(instruction, "prefetch", "prefetchu", "mbarrier", "fence", "tensormap") ||
        hasModifier(instruction, ".prefetch") || hasModifier(instruction, ".arrive"))
        return std::nullopt;
    const bool hasAddress = std::ranges::count(instruction.operands, ptx::Operand::Kind::Address, &ptx::Operand::kind);
    if (!hasAddress || hasModifier(instruction, ".param")) return std::nullopt;
    if (isPieceCopy(instruction)) return Load;
    if (!addressIn(instruction) || widthOf(instruction) == 0 || hasModifier(instruction, ".async")) return Untraced;
    if (isOneOf(instruction, "ld", "ldu", "ldmatrix")) return Load;
    if (isOneOf(instruction, "st", "stmatrix")) return Store;
    if (isOneOf(instruction, "wmma")) return hasModifier(instruction, ".load") ? Load : Store;
    return isOneOf(instruction, "atom", "red") ? Atomic : Untraced;
}

/// Whether it has only a handle and coordinates, and no level, gradient or offset.
bool isPlainFetch(const ptx::Instruction& instruction) {
    return isOneOf(instruction, "tex", "tld4") && instruction.operands.size() == 2 &&
           instruction.operands[1].parts.size() == 2 && !hasModifier(instruction, ".cube") &&
           !hasModifier(instruction, ".acube");
}

int flopsOf(const ptx::Instruction& instruction) {
    if (!hasModifier(instruction, ".f") && !hasModifier(instruction, ".bf16")) return 0;
    const int elements = instruction.modifiers.back().ends_with("x2") ? 2 : 1;
    if (isOneOf(instruction, "fma", "mad")) return 2 * elements;
    return isOneOf(instruction, "add", "sub", "mul", "div", "rcp", "sqrt") ? elements : 0;
}

int registerBytesOf(const ptx::Instruction& instruction) {
    int operands = 0;
    for (const auto& operand : instruction.operands)
        ptx::forEachName(operand, [&](const std::string& name) { operands += int{name.starts_with('%')}; });
    return operands * (ptx::Variable{.qualifiers = instruction.modifiers}.type().ends_with("64") ? 8 : 4);
}

class SiteFinder {
public:
    SiteMap found;

    void scan(const ptx::Function& function) {
        const auto exitLabels = ptx::exitLabels(function);
        line_ = 0;
        endBasicBlock();
        for (const auto& statement : function.body) {
            if (const auto* directive = std::get_if<ptx::Directive>(&statement)) followLine(*directive);
            if (std::holds_alternative<ptx::Label>(statement)) endBasicBlock();
            if (const auto* instruction = std::get_if<ptx::Instruction>(&statement))
                add(*instruction, ptx::leavesThread(*instruction, function, exitLabels));
        }
        endBasicBlock();
    }

private:
    /// The user's file is the one that the entry starts in. Code inlined from any other counts as the line that called
    /// it.
    void followLine(const ptx::Directive& directive) {
        if (directive.name != ".loc") return;
        for (const auto at : {std::size_t{0}, directive.rest.find("inlined_at")}) {
            const auto digits = directive.rest.find_first_of("0123456789", at);
            if (digits == std::string::npos) return;
            char* end = nullptr;
            const auto file = std::strtol(directive.rest.c_str() + digits, &end, 10);
            const auto line = std::strtol(end, nullptr, 10);
            userFile_ = userFile_.value_or(file);
            if (line == 0 || file != userFile_) continue;
            line_ = static_cast<int>(line);
            return;
        }
    }

    void add(const ptx::Instruction& instruction, bool leaves) {
        const auto number = static_cast<int>(found.listing.size());
        found.listing.push_back({line_, ptx::print(instruction)});
        SiteMap::Marks& marks = found.marks[&instruction] = {line_, number};
        // ptxas folds these into others, and their lines would only make the steps jump about.
        const bool isFree = isOneOf(instruction, "mov", "cvta") || hasModifier(instruction, ".param");
        const bool passesValue = instruction.opcode == "st" && hasModifier(instruction, ".param");
        const bool takesResult = isAfterCall_ && instruction.opcode == "ld" && hasModifier(instruction, ".param");
        isAfterCall_ = takesResult || instruction.opcode == "call";
        // A probe is a call, and within another it would overwrite that one's arguments or result.
        if (takesResult) return;
        const bool isWithinCall = hasPassedValue_;
        hasPassedValue_ = passesValue || (isWithinCall && !isOneOf(instruction, "call", "ret", "bra"));
        if (step_ < 0 || (!isWithinCall && (!isFree || passesValue) && found.sites[step_].instructions > 0 &&
                          found.sites[step_].line != line_))
            marks.step = step_ = push({Site::Kind::Step, line_, number});
        if (Site& step = found.sites[step_]; !isFree) {
            if (step.instructions == 0) step.line = line_;
            step.exits = step.instructions == 0 && leaves && !instruction.guard;
            step.instructions += 1;
            step.flops += flopsOf(instruction);
            step.registerBytes += registerBytesOf(instruction);
            if (const auto fragments = fragmentsOf(instruction); isProduct(fragments)) {
                step.tensorFlops += flopsOfProduct(fragments) / laneCount;
                step.tensorBits = widthOf(fragments[0].type);
            }
        }
        if (const auto kind = kindOf(instruction)) {
            marks.own = push({.kind = *kind, .line = line_, .instruction = number, .exits = leaves});
            if (found.sites.back().isAccess()) noteAccess(instruction);
            if (isPieceCopy(instruction)) push({Site::Kind::Store, line_, number, widthOf(instruction)});
            if (isPlainFetch(instruction))
                marks.texels = push({.kind = Site::Kind::Load,
                                     .line = line_,
                                     .instruction = number,
                                     .bytes = 1,
                                     .via = Site::Via::Texture});
        }
        if (isOneOf(instruction, "bra", "brx", "call", "ret", "exit", "bar", "barrier")) endBasicBlock();
    }

    int push(const Site& site) {
        found.sites.push_back(site);
        return static_cast<int>(found.sites.size()) - 1;
    }

    void noteAccess(const ptx::Instruction& instruction) {
        Site& site = found.sites.back();
        site.bytes = widthOf(instruction);
        if (!fragmentsOf(instruction).empty()) site.via = Site::Via::Fragment;
        if (areaNamedBy(instruction) != SharedArea || !isOneOf(instruction, "ld", "st") || instruction.guard ||
            hasModifier(instruction, ".volatile"))
            return;
        const ptx::Operand& address = *addressIn(instruction);
        const auto offset = std::strtoll(address.offset.c_str() + int{address.offset.starts_with('+')}, nullptr, 0);
        neighbours_[{address.text, site.kind, site.bytes}][offset] = found.sites.size() - 1;
    }

    /// ptxas merges the accesses of a basic block that use one base register and together fill an aligned 8 or 16
    /// bytes.
    void endBasicBlock() {
        step_ = -1;
        for (const auto& [key, byOffset] : std::exchange(neighbours_, {})) {
            for (const auto& [offset, number] : byOffset) {
                Site& site = found.sites[number];
                for (int wide = 8; wide <= 16; wide *= 2) {
                    const auto first = offset & -wide;
                    const auto present = std::distance(byOffset.lower_bound(first), byOffset.lower_bound(first + wide));
                    if (present < 2 || present * site.bytes != wide) continue;
                    site.wideBytes = wide;
                    site.wideOffset = static_cast<int>(offset - first);
                }
            }
        }
    }

    std::optional<long> userFile_;
    int line_ = 0, step_ = -1;
    bool isAfterCall_ = false, hasPassedValue_ = false;
    std::map<std::tuple<std::string, Site::Kind, int>, std::map<std::int64_t, std::size_t>> neighbours_;
};

} // namespace

SiteMap findSites(const ptx::Module& module, const ptx::Function& entry) {
    SiteFinder finder;
    for (const auto* function : module.reachableFrom(entry)) finder.scan(*function);
    return std::move(finder.found);
}

std::optional<Area> areaNamedBy(const ptx::Instruction& instruction) {
    for (const auto& [space, area] : {std::pair{".global", OtherGlobalArea},
                                      {".shared", SharedArea},
                                      {".local", LocalArea},
                                      {".const", ConstantArea}})
        if (hasModifier(instruction, space)) return area;
    return std::nullopt;
}

bool isPieceCopy(const ptx::Instruction& instruction) {
    return instruction.opcode == "cp" && !hasModifier(instruction, ".bulk") && instruction.operands.size() >= 3;
}

const ptx::Operand* addressIn(const ptx::Instruction& instruction) {
    const auto found = std::ranges::find(instruction.operands, ptx::Operand::Kind::Address, &ptx::Operand::kind);
    return found != instruction.operands.end() && found->parts.size() == 1 ? found->parts.data() : nullptr;
}

} // namespace gg
