#include "core/device/toy_gpu.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/regex.h"
#include "core/base/text.h"

#include <algorithm>
#include <span>

namespace gg {

std::optional<ToyGpu> ToyGpu::named(std::string_view id) {
    const auto parts = splitList(id);
    if (parts.empty() || parts.front() != toyGpuId) return std::nullopt;
    ToyGpu toy;
    for (const std::string& part : std::span(parts).subspan(1)) {
        static const Regex setting(R"((sms|blocks|gpcs)\s*=\s*(-?\d{1,9}))");
        const auto found = setting.matchWhole(part);
        if (!found) throw Refusal("the toy GPU has no setting '{}'; write it as in {},sms=4,blocks=1", part, toyGpuId);
        const bool setsBlocks = found->at(1) == "blocks";
        const int value = std::stoi(found->at(2));
        const int most = setsBlocks ? mostBlocksPerSm : mostSms;
        if (value < 1 || value > most)
            throw Refusal("on the toy GPU, {} must be from 1 to {}, and not {}", found->at(1), most, value);
        if (setsBlocks)
            toy.blocksPerSm = value;
        else
            (found->at(1) == "sms" ? toy.sms : toy.gpcs) = value;
    }
    return toy;
}

std::string ToyGpu::id() const {
    std::string text = toyGpuId;
    if (sms != ToyGpu().sms) text += fmt::format(",sms={}", sms);
    if (blocksPerSm != ToyGpu().blocksPerSm) text += fmt::format(",blocks={}", blocksPerSm);
    if (gpcs > 0) text += fmt::format(",gpcs={}", gpcs);
    return text;
}

DeviceInfo ToyGpu::info() const {
    constexpr std::int64_t kib = 1024, sharedPerBlock = 64 * kib;
    // Each slot has the threads, registers and shared memory of the largest block.
    return {.id = id(),
            .name = translated("Toy GPU (made up)"),
            .major = gpcs > 0 ? 9 : 8,
            .minor = 0,
            .smCount = sms,
            .threadsPerSm = blocksPerSm * 1024,
            .blocksPerSm = blocksPerSm,
            .registersPerSm = blocksPerSm * 65536,
            .sharedPerSm = blocksPerSm * sharedPerBlock,
            .sharedPerBlock = sharedPerBlock,
            .l1Bytes = blocksPerSm * sharedPerBlock + 32 * kib,
            .l2Bytes = 2 * kib * kib,
            .memoryBytes = kib * kib * kib,
            .memoryGbPerSecond = 100,
            .clockMhz = 500,
            .memoryBusBits = 64,
            .gpcCount = std::min(gpcs, sms)};
}

} // namespace gg
