#include "core/sim/library.h"

#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/sim/access.h"
#include "core/sim/real.h"

#include <fmt/printf.h>

namespace gg::sim {
namespace {

std::string stringAt(Warp& warp, int lane, Bits address) {
    std::string text;
    while (const char character = *locateGeneric(warp, lane, address++, 1, 1, forTranslation("read")))
        text += character;
    return text;
}

/// The values lie one after another, each aligned to its size.
Bits print(Warp& warp, int lane, const std::vector<Bits>& arguments) {
    const std::string format = stringAt(warp, lane, arguments.at(0));
    Bits next = arguments.at(1);
    Bits count = 0;
    const auto take = [&](int bytes) {
        Bits value = 0;
        next = roundUp<Bits>(next, bytes) + bytes;
        std::memcpy(&value, locateGeneric(warp, lane, next - bytes, bytes, bytes, forTranslation("read")), bytes);
        ++count;
        return value;
    };
    std::string text;
    for (std::size_t at = 0; at < format.size(); ++at) {
        const auto end =
            format[at] == '%' ? format.find_first_not_of("#0- +.123456789*hlz", at + 1) : std::string::npos;
        if (end == std::string::npos || format[end] == '%') {
            text += format[at];
            at = end == std::string::npos ? at : end;
            continue;
        }
        std::string field = format.substr(at, end + 1 - at);
        at = end;
        for (std::size_t star = 0; (star = field.find('*')) != std::string::npos;)
            field.replace(star, 1, std::to_string(signExtended(take(4), 32) % 1000));
        try {
            if (std::string_view("aAeEfFgG").find(field.back()) != std::string_view::npos)
                text += fmt::sprintf(field, std::bit_cast<double>(take(8)));
            else if (field.back() == 's')
                text += fmt::sprintf(field, stringAt(warp, lane, take(8)));
            else if (field.back() == 'p')
                text += fmt::sprintf(field, std::bit_cast<const void*>(take(8)));
            else if (field.find_first_of("lz") != std::string::npos)
                text += fmt::sprintf(field, static_cast<std::int64_t>(take(8)));
            else
                text += fmt::sprintf(field, static_cast<int>(take(4)));
        } catch (const fmt::format_error&) {
            text += field;
        }
    }
    constexpr std::size_t mostPerBlock = 1 << 20; // An endless loop must not fill the host's memory.
    if (warp.block.printed.size() < mostPerBlock) warp.block.printed += text;
    return count;
}

Bits allocate(Warp& warp, int, const std::vector<Bits>& arguments) {
    return warp.block.memory.allocateOnHeap(arguments.at(0));
}

Bits release(Warp& warp, int lane, const std::vector<Bits>& arguments) {
    if (const Region* region = warp.block.memory.regionAt(arguments.at(0)); region && warp.block.hazards)
        warp.block.hazards->forget(*region);
    if (arguments.at(0) != 0 && !warp.block.memory.releaseFromHeap(arguments[0]))
        warp.fault(FindingKind::Crash, lane, translated("freed what malloc did not give, or freed it twice"));
    return 0;
}

Bits failAssert(Warp& warp, int lane, const std::vector<Bits>& arguments) {
    warp.fault(FindingKind::Assert, lane, i18n("failed assert({})", stringAt(warp, lane, arguments.at(0))));
}

} // namespace

LibraryFunction libraryFunction(std::string_view name) {
    return name == "vprintf"        ? print
           : name == "__assertfail" ? failAssert
           : name == "malloc"       ? allocate
           : name == "free"         ? release
                                    : nullptr;
}

} // namespace gg::sim
