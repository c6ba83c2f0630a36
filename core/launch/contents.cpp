#include "core/launch/contents.h"

#include "core/base/numbers.h"
#include "core/launch/expression.h"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cstring>
#include <future>
#include <thread>

namespace gg {
namespace {

template <class T> using Wide = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;

/// SplitMix64: any element's value can be computed on its own, so threads do not change the result.
std::uint64_t randomBits(std::uint64_t seed, std::uint64_t index) {
    std::uint64_t bits = ((seed << 40) + index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/// Splits a range among the cores, in shares that are each worth a thread.
void inShares(std::int64_t count, std::int64_t leastShare,
              const std::function<void(std::int64_t, std::int64_t)>& work) {
    static const std::int64_t cores = std::max(1U, std::thread::hardware_concurrency());
    const std::int64_t share = std::max(leastShare, ceilDiv(count, cores));
    std::vector<std::future<void>> parts;
    for (std::int64_t first = 0; first < count; first += share)
        parts.push_back(std::async(first == 0 ? std::launch::deferred : std::launch::async, work, first,
                                   std::min(count, first + share)));
    for (auto& part : parts) part.get();
}

template <class T> void fillRange(const Contents& contents, std::int64_t first, std::int64_t end, T* elements) {
    if (contents.fill == "random") {
        for (auto i = first; i < end; ++i) {
            const auto bits = randomBits(contents.seed, static_cast<std::uint64_t>(i));
            if constexpr (std::is_integral_v<T>)
                elements[i] = static_cast<T>(bits % 100);
            else if constexpr (sizeof(T) == 2) // More bits could round up to 1.
                elements[i] = static_cast<T>(static_cast<double>(bits >> 56) * 0x1p-8);
            else
                elements[i] = static_cast<T>(static_cast<double>(bits >> 40) * 0x1p-24);
        }
        return;
    }
    const Expression fill(contents.fill, {}, Expression::Index::Allowed);
    std::array<Wide<T>, 2048> chunk{};
    for (auto i = first; i < end; i += std::ssize(chunk)) {
        const std::span values(chunk.data(), static_cast<std::size_t>(std::min(std::ssize(chunk), end - i)));
        fill.evaluate(i, values);
        std::ranges::transform(values, elements + i, [](auto value) { return static_cast<T>(value); });
    }
}

/// One core cannot read a large buffer as fast as its memory allows.
bool isSameBytes(std::span<const std::byte> first, std::span<const std::byte> second) {
    std::atomic<bool> differs = false;
    inShares(std::ssize(first), 1 << 20, [&](std::int64_t from, std::int64_t end) {
        if (std::memcmp(&first[from], &second[from], end - from) != 0) differs = true;
    });
    return !differs;
}

template <class T>
Verdict compareAs(std::span<const T> got, std::span<const T> expected, double tolerance,
                  const std::function<void(std::int64_t)>& onWrong) {
    Verdict verdict;
    verdict.elements = std::ssize(got);
    if (isSameBytes(std::as_bytes(got), std::as_bytes(expected))) return verdict;
    for (std::size_t i = 0; i < got.size(); ++i) {
        const auto a = static_cast<Wide<T>>(got[i]);
        const auto b = static_cast<Wide<T>>(expected[i]);
        if (a == b) continue;
        if constexpr (!std::is_integral_v<T>) {
            const bool close = std::isfinite(b) && std::abs(a - b) <= tolerance * std::max(1.0, std::abs(b));
            if (close || (std::isnan(a) && std::isnan(b))) continue;
        }
        if (onWrong) onWrong(static_cast<std::int64_t>(i));
        if (verdict.wrong++ > 0) continue;
        verdict.firstWrong = static_cast<std::int64_t>(i);
        using Shown = std::conditional_t<std::is_arithmetic_v<T>, T, float>;
        verdict.got = fmt::format("{}", static_cast<Shown>(a));
        verdict.expected = fmt::format("{}", static_cast<Shown>(b));
    }
    return verdict;
}

} // namespace

void Contents::writeTo(std::span<char> target) const {
    if (fill.empty()) {
        std::ranges::copy(data, target.begin());
        return;
    }
    inShares(count, 1 << 16, [&](std::int64_t first, std::int64_t end) {
        withType(element, [&]<class T>(T) { fillRange(*this, first, end, reinterpret_cast<T*>(target.data())); });
    });
}

std::string Contents::allBytes() const {
    std::string all(bytes(), '\0');
    writeTo(all);
    return all;
}

Verdict compareElements(Element element, std::span<const char> got, std::span<const char> expected, double tolerance,
                        const std::function<void(std::int64_t)>& onWrong) {
    return withType(element, [&]<class T>(T) {
        const auto typed = [](std::span<const char> bytes) {
            return std::span(reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T));
        };
        return compareAs(typed(got), typed(expected), tolerance, onWrong);
    });
}

} // namespace gg
