#include "core/sim/library.h"

#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/sim/access.h"
#include "core/sim/device_runtime.h"
#include "core/sim/real.h"

#include <cstdio>

namespace gg::sim {
namespace {

std::string stringAt(Warp& warp, int lane, Bits address, std::size_t longest = std::string::npos) {
    std::string text;
    while (text.size() < longest) {
        const char character = *locateGeneric(warp, lane, address++, 1, 1, forTranslation("read"));
        if (character == '\0') break;
        text += character;
    }
    return text;
}

/// The values that follow a printf's format. They lie one after another, each aligned to its size.
struct PrintedValues {
    Warp& warp;
    int lane = 0;
    Bits next = 0;
    Bits count = 0;

    template <class T> T take() {
        T value{};
        next = roundUp<Bits>(next, sizeof value);
        std::memcpy(&value, locateGeneric(warp, lane, next, sizeof value, sizeof value, forTranslation("read")),
                    sizeof value);
        next += sizeof value;
        ++count;
        return value;
    }
};

/// As on a GPU, the host's own printf does the formatting.
std::string hostPrintf(const std::string& field, auto value) {
    const int length = std::snprintf(nullptr, 0, field.c_str(), value);
    if (length < 0) return field;
    std::string text(std::min<std::size_t>(length, Printout::mostBytes + 1), ' ');
    std::snprintf(text.data(), text.size() + 1, field.c_str(), value);
    return text;
}

/// `field` is one conversion such as "%-*.3lf". As on a GPU, one that is unknown or has a precision of "*" is printed
/// as it stands, and takes no value.
std::string printedField(std::string field, PrintedValues& values) {
    const auto isOneOf = [&](std::string_view letters) { return letters.find(field.back()) != std::string_view::npos; };
    if (!isOneOf("diouxXcspaAeEfFgG") || field.find(".*") != std::string::npos) return field;
    for (auto star = field.find('*'); star != std::string::npos; star = field.find('*'))
        field.replace(star, 1, std::to_string(values.take<int>()));
    if (isOneOf("diouxX")) {
        const bool isLong = field.find_first_of("ljzt") != std::string::npos;
        return isLong ? hostPrintf(field, values.take<std::int64_t>()) : hostPrintf(field, values.take<int>());
    }
    std::erase_if(field, [](char letter) { return std::string_view("hljzt").find(letter) != std::string_view::npos; });
    if (isOneOf("c")) return hostPrintf(field, values.take<int>());
    if (isOneOf("p")) return hostPrintf(field, std::bit_cast<const void*>(values.take<Bits>()));
    if (!isOneOf("s")) return hostPrintf(field, values.take<double>());
    const auto address = values.take<Bits>();
    const auto dot = field.find('.');
    const std::size_t longest = dot == std::string::npos ? dot : std::strtoull(&field[dot + 1], nullptr, 10);
    return hostPrintf(field, address == 0 ? "(null)" : stringAt(values.warp, values.lane, address, longest).c_str());
}

Bits print(Warp& warp, int lane, const std::vector<Bits>& arguments) {
    const std::string format = stringAt(warp, lane, arguments.at(0));
    PrintedValues values{warp, lane, arguments.at(1)};
    std::string text;
    for (std::size_t at = 0; at < format.size(); ++at) {
        const auto end =
            format[at] == '%' ? format.find_first_not_of("#0- +.123456789*hljzt", at + 1) : std::string::npos;
        if (end == std::string::npos) {
            text += format[at];
            continue;
        }
        text += format[end] == '%' ? "%" : printedField(format.substr(at, end + 1 - at), values);
        at = end;
    }
    warp.block.printout.add(warp.block.linear, text);
    return values.count;
}

Bits allocate(Warp& warp, int, const std::vector<Bits>& arguments) {
    return warp.block.memory.allocateOnHeap(arguments.at(0));
}

Bits release(Warp& warp, int lane, const std::vector<Bits>& arguments) {
    if (const Region* region = warp.block.memory.regionAt(arguments.at(0)); region && warp.block.checks)
        warp.block.checks->forget(*region);
    if (arguments.at(0) != 0 && !warp.block.memory.releaseFromHeap(arguments[0]))
        warp.fault(
            FindingKind::Crash, lane, translated("freed what malloc did not give, or freed it twice"),
            translated(
                "Free each pointer from malloc once, in one thread. Memory from cudaMalloc is freed by the host."));
    return 0;
}

Bits failAssert(Warp& warp, int lane, const std::vector<Bits>& arguments) {
    warp.fault(FindingKind::Assert, lane, i18n("failed assert({})", stringAt(warp, lane, arguments.at(0))));
}

} // namespace

LibraryFunction libraryFunction(std::string_view name) {
    if (name == "vprintf") return print;
    if (name == "__assertfail") return failAssert;
    if (name == "malloc") return allocate;
    return name == "free" ? release : deviceRuntimeFunction(name);
}

} // namespace gg::sim
