#include "core/source/own_launch.h"

#include "core/base/text.h"
#include "core/source/calls.h"
#include "core/source/constants.h"
#include "core/source/source_text.h"

namespace gg {
namespace {

/// "reduce" for "ns::reduce<int>(int*)"
std::string lastNameOf(std::string_view kernel) {
    kernel = kernel.substr(0, kernel.find_first_of("<(", 1));
    return std::string(kernel.substr(kernel.find_last_of(": ") + 1));
}

/// "in" and "3" for "in + 3" or "&in[3]"
std::pair<std::string_view, std::string_view> splitOffset(std::string_view pointer) {
    if (const auto open = pointer.find('[');
        pointer.starts_with('&') && pointer.ends_with(']') && open != std::string::npos)
        return {pointer.substr(0, open), pointer.substr(open + 1, pointer.size() - open - 2)};
    const auto plus = pointer.find('+');
    return {pointer.substr(0, plus), plus == std::string::npos ? "0" : pointer.substr(plus + 1)};
}

} // namespace

OwnLaunch ownLaunchOf(const LaunchSpec& spec, const Signature& signature) {
    const auto& parameters = signature.parameters;
    OwnLaunch own{.arguments = std::vector<std::optional<Number>>(parameters.size())};
    if (spec.source.text.find("<<") == std::string::npos) return own;
    HostConstants constants(spec);
    const std::string_view code = constants.code();
    const std::string& name = signature.name;
    for (auto at = findWord(code, name); at != std::string::npos && !name.empty(); at = findWord(code, name, at + 1)) {
        std::string_view rest = trim(code.substr(at + name.size()));
        if (rest.starts_with('<') && !rest.starts_with("<<")) rest = trim(rest.substr(afterBrackets(rest, 0, '>')));
        // Some editors put a blank into the chevrons.
        const auto inside = rest.find_first_not_of("< \t\n");
        const auto close = std::min(rest.find(">>>"), rest.find(">> >"));
        const auto open = rest.find('(', close);
        if (!rest.starts_with("<<") || open == std::string::npos) continue;
        const auto shape = splitList(rest.substr(inside, close - inside), "()[]{}");
        const auto arguments = splitList(rest.substr(open + 1, afterBrackets(rest, open, ')') - open - 2), "()[]{}");
        if (shape.size() < 2 || (arguments.size() != parameters.size() && !parameters.empty())) continue;

        own.grid = constants.axesOf(shape[0], at);
        own.block = constants.axesOf(shape[1], at);
        own.sharedBytes = constants.valueOf(shape.size() > 2 ? shape[2] : "0", at);
        for (std::size_t k = 0; k < parameters.size(); ++k) {
            if (parameters[k].kind == Parameter::Kind::Scalar) own.arguments[k] = constants.valueOf(arguments[k], at);
            if (parameters[k].kind != Parameter::Kind::Pointer) continue;
            const auto [pointer, added] = splitOffset(arguments[k]);
            const auto offset = constants.valueOf(added, at);
            if (offset) own.arguments[k] = constants.bytesOf(pointer, at);
            if (offset && realOf(*offset) > 0) own.offsets[k] = *offset;
        }
        break;
    }
    return own;
}

bool hasMain(const Source& source) {
    if (isPython(source) || !hasWord(source.text, "main")) return false;
    const std::string code = codeOf(source.text);
    return std::ranges::any_of(itemsOf(code), [](std::string_view item) {
        return item.ends_with('}') && hasWord(item.substr(0, item.find('(')), "main");
    });
}

int lineOfKernel(const Source& source, const std::string& kernel) {
    if (source.prebuilt) return source.prebuilt->line;
    const std::string code = codeOf(source.text);
    const std::string name = lastNameOf(kernel);
    for (auto at = code.find(name); at != std::string::npos && !name.empty(); at = code.find(name, at + 1)) {
        const std::string_view before = std::string_view(code).substr(0, at);
        const std::string_view head = before.substr(before.find_last_of(";{}") + 1);
        if (hasWord(head, "entry") || (hasWord(head, "__global__") && findWord(code, name, at) == at))
            return lineAt(code, at);
    }
    return 0;
}

} // namespace gg
