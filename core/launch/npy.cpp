#include "core/launch/npy.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/base/regex.h"
#include "core/base/text.h"

#include <cstring>

namespace gg {
namespace {

constexpr std::string_view npyMagic = "\x93NUMPY";

std::string headerField(const std::string& header, std::string_view key, std::string_view pattern) {
    const auto match = Regex(fmt::format(R"('{}'\s*:\s*{})", key, pattern)).find(header);
    return match ? match->at(1) : "";
}

} // namespace

Contents readNpy(const Path& path) {
    const std::string file = readFile(path);
    const auto refusal = [&](std::string_view cause) { return Refusal("cannot use {}: {}", path.string(), cause); };
    if (file.size() < 12 || !file.starts_with(npyMagic)) throw refusal(translated("it is not a .npy file"));
    const std::size_t lengthBytes = file[6] == 1 ? 2 : 4;
    std::uint32_t headerLength = 0;
    std::memcpy(&headerLength, &file[8], lengthBytes);
    const std::size_t dataStart = 8 + lengthBytes + headerLength;
    if (dataStart > file.size() || headerLength > 10000) throw refusal(translated("its header is damaged"));
    const std::string header = file.substr(8 + lengthBytes, headerLength);

    const std::string type = headerField(header, "descr", "'[<|=]([iufb][1248])'");
    const auto element = type == "b1"   ? Element::U8
                         : type.empty() ? std::nullopt
                                        : elementNamed(fmt::format("{}{}", type[0], 8 * (type[1] - '0')));
    if (!element) throw refusal(translated("its elements are not little-endian integers or floats"));
    if (headerField(header, "fortran_order", "(True|False)") != "False")
        throw refusal(translated("it is in Fortran order; save numpy.ascontiguousarray(array) instead"));

    double count = 1;
    for (const auto& extent : splitList(headerField(header, "shape", R"(\(([\d\s,]*)\))")))
        if (!extent.empty()) count *= std::strtod(extent.c_str(), nullptr);
    Contents contents;
    contents.element = *element;
    contents.data = file.substr(dataStart);
    if (count * static_cast<double>(sizeOf(*element)) != static_cast<double>(contents.data.size()))
        throw refusal(translated("its size does not match its shape"));
    if (count == 0) throw refusal(translated("it has no elements"));
    contents.count = static_cast<std::int64_t>(count);
    return contents;
}

std::string npyBytes(Element element, std::string_view data) {
    const char kind = element == Element::BF16 ? 'u' : nameOf(element)[0];
    std::string header = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({},), }}", kind,
                                     sizeOf(element), std::ssize(data) / sizeOf(element));
    constexpr std::size_t preamble = 10;
    header.resize(roundUp<std::size_t>(preamble + header.size() + 1, 64) - preamble, ' ');
    header.back() = '\n';
    std::string file(npyMagic);
    file += {'\1', '\0', static_cast<char>(header.size()), '\0'};
    return file.append(header).append(data);
}

} // namespace gg
