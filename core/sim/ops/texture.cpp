// tex and tld4, which read texture objects, and txq and suq, which ask about textures and surfaces.
#include "core/sim/ops/texture.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/detail/sites.h"
#include "core/sim/ops/quick_reals.h"
#include "core/sim/ops/sampler.h"
#include "core/sim/tracing/block_tracer.h"

#include <ranges>

namespace gg::sim {
namespace {

using Channels = std::array<double, 4>;

/// The first elements of a vector, of which the others are padding.
std::array<Slot, 3> takeAxes(Form& form, const ptx::Operand& vector, const Type& type, int axes) {
    const auto all = form.inAll(vector, type);
    if (vector.kind != ptx::Operand::Kind::Vector || std::ssize(all) < axes)
        throw Refusal("a vector of another length");
    std::array<Slot, 3> first{};
    std::ranges::copy(all | std::views::take(axes), first.begin());
    return first;
}

/// Reads one texture's texels for one warp.
class Texels {
public:
    Texels(Warp& warp, const BoundTexture& texture) : warp_(warp), layout_(texture.layout), address_(texture.address) {
        const Region* region = warp.block.memory.regionAt(address_);
        if (!region || warp.block.tracer || address_ < region->address || address_ % size_ != 0 ||
            layout_.pitch % size_ != 0 || address_ - region->address + layout_.bytes() > region->size)
            return;
        warp.block.traffic.readUnlisted.insert(region->address);
        first_ = region->bytes + (address_ - region->address);
    }

    Channels mix(int lane, const Taps& taps) const {
        Channels sums{};
        for (unsigned part = 0; const Tap tap : taps.all()) {
            for (int channel = 0; channel < layout_.channels && tap.weight > 0; ++channel)
                sums[channel] += tap.weight * channelOf(lane, tap, channel, part, channel);
            ++part;
        }
        return sums;
    }

    Channels gather(int lane, const Taps& taps, int channel) const {
        constexpr std::array<std::size_t, 4> counterclockwise{2, 3, 1, 0}; // From the lower left, with y going down
        Channels values{};
        for (int k = 0; k < std::ssize(values) && channel < layout_.channels; ++k)
            values[k] = channelOf(lane, taps.all()[counterclockwise[k] % taps.all().size()], channel, 0, k);
        return values;
    }

private:
    /// For stepping, it is the `part`th of the values that go into the `result`th.
    double channelOf(int lane, Tap tap, int channel, unsigned part, int result) const {
        if (tap.offset == Tap::border) return borderChannel(layout_, channel);
        const std::int64_t offset = tap.offset + channel * size_;
        if (first_ && holdsFloats_) return *reinterpret_cast<const float*>(first_ + offset);
        if (first_) return channelAt(first_ + offset, layout_, channel);
        const char* place = locateGeneric(warp_, lane, address_ + offset, size_, size_, forTranslation("read"));
        if (warp_.block.tracer) warp_.block.tracer->noteTexel(lane, part, result, {address_ + offset, place, size_});
        return channelAt(place, layout_, channel);
    }

    Warp& warp_;
    const TextureLayout& layout_;
    Bits address_;
    int size_ = static_cast<int>(sizeOf(layout_.element));
    bool holdsFloats_ = layout_.element == Element::F32 && !layout_.isSrgb;
    const char* first_ = nullptr; ///< Null if each texel has to be checked or traced
};

class Fetch {
public:
    explicit Fetch(Form& form)
        : resultType_(form.type()), hasRealCoordinates_(form.type(1).isReal()),
          address_(form, form.operand(1), form.type(1)), number_(form.symbols.program.memoryInstructions++),
          site_(form.site) {
        form.cost = {2, 60, 1};
        const ptx::Operand& target = form.operand(0);
        results_ = form.outAll(target.kind == ptx::Operand::Kind::Pair ? target.parts[0] : target);
        isResident_ = form.secondOut();
        if (!form.take(resultType_.count == 2 ? ".v2" : ".v4") || std::ssize(results_) * resultType_.count != 4)
            throw Refusal("a vector of another length");
        if (form.is("tld4")) gathered_ = form.takeOneOf({".r", ".g", ".b", ".a"});
        if (form.is("tld4") && gathered_ < 0) throw Refusal("no channel");

        std::size_t next = 2;
        form.take(".base");
        if (form.take(".level")) level_ = form.in(next++, form.type(1));
        hasSteps_ = form.take(".grad");
        if (hasSteps_)
            for (auto& step : steps_) step = takeAxes(form, form.operand(next++), f32, address_.axes);
        if (next < form.operandCount() && form.operand(next).kind == ptx::Operand::Kind::Vector)
            shift_ = takeAxes(form, form.operand(next), b32, address_.axes);
    }

    void operator()(Warp& warp, Mask lanes) const {
        forEachObject(warp, lanes, address_.handle, false,
                      [&](const BoundTexture& texture, Mask same) { read(warp, same, texture); });
    }

private:
    void read(Warp& warp, Mask lanes, const BoundTexture& texture) const {
        const TextureLayout& layout = texture.layout;
        if (hasSteps_ && layout.levelChoice.anisotropy > 1)
            throw Refusal("the simulator lacks anisotropic filtering; set the texture's maxAnisotropy to 1");
        Lanes<Bits> addresses{};
        Mask inside = 0;
        const Texels texels(warp, texture);
        Taps taps(layout, gathered_ >= 0);
        forEachLane(lanes, [&](int lane) {
            taps.find(lookupOf(warp, lane, layout));
            setResults(warp, lane, layout,
                       gathered_ >= 0 ? texels.gather(lane, taps, gathered_) : texels.mix(lane, taps));
            const auto first = std::ranges::find_if(taps.all(), [](Tap tap) { return tap.offset != Tap::border; });
            if (first == taps.all().end()) return;
            addresses[lane] = texture.address + first->offset;
            inside |= laneBits[lane];
        });
        if (warp.block.observer && site_ >= 0 && hasTracedTexels(layout)) observe(warp, lanes, texture);
        const Region* region = warp.block.memory.regionAt(texture.address);
        if (inside == 0 || !region) return;
        const Requests requests{number_, static_cast<int>(std::min<std::int64_t>(layout.texelBytes(), 4)), Use::Load};
        Traffic& traffic = warp.block.traffic;
        const Bits first = addresses[firstLane(inside)];
        traffic.global(warp.block.tally, requests, *region,
                       traffic.patterns.find(number_, addresses, inside, requests.kindAt(OtherGlobalArea, first)),
                       first);
    }

    /// Each of the corners around the lanes' points counts as a request of its own.
    void observe(Warp& warp, Mask lanes, const BoundTexture& texture) const {
        constexpr std::size_t mostCorners = 8;
        std::array<Lanes<Bits>, mostCorners> addresses{};
        std::array<Mask, mostCorners> inside{};
        Taps taps(texture.layout, gathered_ >= 0);
        forEachLane(lanes, [&](int lane) {
            taps.find(lookupOf(warp, lane, texture.layout));
            for (std::size_t corner = 0; corner < taps.all().size(); ++corner) {
                addresses[corner][lane] = texture.address + taps.all()[corner].offset;
                if (taps.all()[corner].offset != Tap::border) inside[corner] |= laneBits[lane];
            }
        });
        const Requests requests{number_, static_cast<int>(texture.layout.texelBytes()), Use::Load, false, site_};
        for (std::size_t corner = 0; corner < mostCorners; ++corner)
            if (inside[corner] != 0) warp.block.observer->request(warp, requests, inside[corner], addresses[corner]);
    }

    Lookup lookupOf(const Warp& warp, int lane, const TextureLayout& layout) const {
        const auto real = [&](Slot slot) -> double {
            return std::bit_cast<float>(static_cast<std::uint32_t>(warp.get(slot, lane)));
        };
        const auto whole = [&](Slot slot) { return static_cast<std::int32_t>(warp.get(slot, lane)); };
        const auto coordinate = [&](Slot slot) { return hasRealCoordinates_ ? real(slot) : whole(slot); };
        Lookup lookup{.layer = static_cast<std::uint32_t>(whole(address_.layer)), .level = coordinate(level_)};
        std::array<TexturePoint, 2> steps{};
        for (int axis = 0; axis < address_.axes; ++axis) {
            lookup.point[axis] = coordinate(address_.coordinates[axis]);
            lookup.shift[axis] = whole(shift_[axis]);
            for (std::size_t k = 0; k < steps.size() && hasSteps_; ++k) steps[k][axis] = real(steps_[k][axis]);
        }
        if (hasSteps_) lookup.level = levelForSteps(layout, lookup.point, steps);
        return lookup;
    }

    void setResults(Warp& warp, int lane, const TextureLayout& layout, const Channels& values) const {
        const auto bitsFor = [&](double value) -> Bits {
            if (!layout.isReadAsFloats()) return static_cast<std::int64_t>(value);
            if (resultType_.bits != 32) return bitsOf(value, resultType_);
            return std::bit_cast<std::uint32_t>(canonical(static_cast<float>(value)));
        };
        for (std::size_t channel = 0; const Slot result : results_) {
            Bits packed = bitsFor(values[channel++]);
            if (resultType_.count == 2) packed |= bitsFor(values[channel++]) << resultType_.bits;
            warp.set(result, lane, packed);
        }
        warp.set(isResident_, lane, 1); // Only a sparse array can lack texels.
    }

    Type resultType_;
    bool hasRealCoordinates_;
    TextureAddress address_;
    std::size_t number_;
    int site_;
    std::vector<Slot> results_;
    Slot isResident_, level_;
    int gathered_ = -1; ///< The channel that tld4 reads
    bool hasSteps_ = false;
    std::array<std::array<Slot, 3>, 2> steps_{};
    std::array<Slot, 3> shift_{};
};

Action queryObject(Form& form) {
    const bool isSurface = form.is("suq");
    const ptx::Operand& address = form.operand(1);
    if (address.parts.size() != 1) throw Refusal("this address");
    const Slot level = form.take(".level") ? form.in(2, b32) : Slot();
    const int asked = form.takeOneOf({".width", ".height", ".depth", ".array_size", ".num_mipmap_levels"});
    if (asked < 0) throw Refusal("this query");
    form.takeType(b32);
    form.cost = {2, 60, 0};
    return [=, handle = form.in(address.parts[0], u64), target = form.out()](Warp& warp, Mask lanes) {
        forEachLane(lanes, [&](int lane) {
            const TextureLayout& layout = objectOf(warp, lane, handle, isSurface).layout;
            const int levels = std::max(layout.levels, 1);
            const Dim3 size = layout.sizeOfLevel(static_cast<int>(std::min<Bits>(warp.get(level, lane), levels - 1)));
            const std::int64_t layers = size.z / (layout.isCubemap ? TextureLayout::cubeFaces : 1);
            warp.set(target, lane,
                     std::array<std::int64_t, 5>{size.x, size.y, layout.dimensions == 3 ? size.z : layers,
                                                 layout.isLayered ? layers : 0, levels}[asked]);
        });
    };
}

} // namespace

TextureAddress::TextureAddress(Form& form, const ptx::Operand& operand, const Type& ofCoordinates) {
    constexpr std::array axesOf{1, 2, 3, 3, 1, 2, 3};
    constexpr int firstLayered = 4;
    const int geometry = form.takeOneOf({".1d", ".2d", ".3d", ".cube", ".a1d", ".a2d", ".acube"});
    if (geometry < 0) throw Refusal("this geometry");
    if (operand.kind != ptx::Operand::Kind::Address || operand.parts.size() != 2) throw Refusal("this address");
    axes = axesOf[geometry];
    handle = form.in(operand.parts[0], u64);
    const ptx::Operand& vector = operand.parts[1];
    std::span parts = vector.kind == ptx::Operand::Kind::Vector ? std::span(vector.parts) : std::span(&vector, 1);
    if (std::ssize(parts) < axes + (geometry >= firstLayered ? 1 : 0)) throw Refusal("a vector of another length");
    if (geometry >= firstLayered) {
        layer = form.in(parts[0], u32);
        parts = parts.subspan(1);
    }
    for (int axis = 0; axis < axes; ++axis) coordinates[axis] = form.in(parts[axis], ofCoordinates);
    form.takeOperand(vector); // The rest is padding.
}

const BoundTexture& objectOf(Warp& warp, int lane, Slot handle, bool isSurface) {
    const auto found = warp.block.memory.textures.find(warp.get(handle, lane));
    if (found != warp.block.memory.textures.end() && found->second.layout.isSurface == isSurface) return found->second;
    warp.fault(FindingKind::OutOfBounds, lane,
               isSurface ? translated("used a handle that is not a surface object's")
                         : translated("read through a handle that is not a texture object's"),
               i18n("Pass what {} gave, and destroy it only after the kernel has ended.",
                    isSurface ? "cudaCreateSurfaceObject" : "cudaCreateTextureObject"));
}

Action decodeTexture(Form& form) {
    if (form.is("tex", "tld4")) return Fetch(form);
    if (form.is("txq", "suq")) return queryObject(form);
    return form.is("suld", "sust", "sured") ? decodeSurface(form) : nullptr;
}

} // namespace gg::sim
