#include "core/binding/npy.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/input_file.h"
#include "core/base/numbers.h"
#include "core/base/regex.h"
#include "core/base/text.h"

#include <fmt/ranges.h>

#include <cstring>
#include <utility>

namespace gg {
namespace {

constexpr std::string_view npyMagic = "\x93NUMPY";

std::string headerField(const std::string& header, std::string_view key, std::string_view pattern) {
    const auto match = Regex(fmt::format(R"('{}'\s*:\s*{})", key, pattern)).find(header);
    return match ? match->at(1) : "";
}

/// NumPy describes a type by a letter and its bytes, as in "f4".
std::optional<Element> elementOfDescription(const std::string& type) {
    if (type.empty()) return std::nullopt;
    if (type == "b1") return Element::U8;
    return elementNamed(fmt::format("{}{}", type[0], 8 * (type[1] - '0')));
}

/// NumPy saves a transposed array as it lies in memory, with its first axis running fastest.
std::string inCOrder(const Contents& contents) {
    const std::int64_t size = sizeOf(contents.element);
    std::string ordered(contents.data.size(), '\0');
    for (std::int64_t from = 0; from < contents.count; ++from) {
        std::int64_t to = 0;
        for (std::int64_t rest = from; const std::int64_t extent : contents.shape)
            to = to * extent + std::exchange(rest, rest / extent) % extent;
        contents.data.copy(&ordered[to * size], size, from * size);
    }
    return ordered;
}

} // namespace

Contents readNpy(const Path& path) {
    // The header says how much follows, so a pipe that never ends is not read for long.
    InputFile file(path);
    const auto refusal = [&](std::string_view cause) { return Refusal("cannot use {}: {}", path.string(), cause); };
    const std::string start = file.read(npyMagic.size() + 2);
    if (!start.starts_with(npyMagic)) throw refusal(translated("it is not a .npy file"));
    const std::string lengthBytes = file.read(start[npyMagic.size()] == 1 ? 2 : 4);
    std::uint32_t headerLength = 0;
    std::memcpy(&headerLength, lengthBytes.data(), lengthBytes.size());
    const std::string header = file.read(std::min(headerLength, 10'000U));
    if (header.empty() || header.size() != headerLength) throw refusal(translated("its header is damaged"));

    const auto element = elementOfDescription(headerField(header, "descr", "'[<|=]([iufb][1248])'"));
    if (!element) throw refusal(translated("its elements are not little-endian integers or floats"));
    const std::string isTransposed = headerField(header, "fortran_order", "(True|False)");
    if (isTransposed.empty()) throw refusal(translated("its header is damaged"));

    double count = 1;
    std::vector<std::int64_t> shape;
    for (const auto& extent : splitList(headerField(header, "shape", R"(\(([\d\s,]*)\))")))
        if (!extent.empty())
            count *= static_cast<double>(shape.emplace_back(std::strtoll(extent.c_str(), nullptr, 10)));
    if (count == 0) throw refusal(translated("it has no elements"));
    if (!(count * static_cast<double>(sizeOf(*element)) <= 0x1p32))
        throw refusal(translated("its array is larger than 4 GiB"));
    Contents contents{*element, static_cast<std::int64_t>(count)};
    contents.data = file.read(contents.bytes() + 1);
    if (std::ssize(contents.data) != contents.bytes()) throw refusal(translated("its size does not match its shape"));
    if (shape.size() > 1) contents.shape = shape;
    if (shape.size() > 1 && isTransposed == "True") contents.data = inCOrder(contents);
    return contents;
}

std::string npyBytes(Element element, std::string_view data, std::span<const std::int64_t> shape) {
    const char kind = element == Element::BF16 ? 'u' : nameOf(element)[0];
    const std::string extents = shape.empty() ? fmt::format("{},", std::ssize(data) / sizeOf(element))
                                              : fmt::format("{}", fmt::join(shape, ", "));
    std::string header =
        fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}), }}", kind, sizeOf(element), extents);
    constexpr std::size_t preamble = 10;
    header.resize(roundUp<std::size_t>(preamble + header.size() + 1, 64) - preamble, ' ');
    header.back() = '\n';
    std::string file(npyMagic);
    file += {'\1', '\0', static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
    return file.append(header).append(data);
}

} // namespace gg
