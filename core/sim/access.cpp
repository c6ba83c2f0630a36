#include "core/sim/access.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/text.h"
#include "core/sim/tracing/launch_tracer.h"

#include <utility>

namespace gg::sim {

Access::Access(Form& form, const ptx::Operand& address, int width, Use usedFor, std::optional<Space> given)
    : Requests{form.symbols.program.memoryInstructions++, width, usedFor, false, form.site}, elementBytes(width) {
    if (address.kind != ptx::Operand::Kind::Address || address.parts.size() != 1) throw Refusal("this address");
    constexpr std::array spaces{Space::Generic, Space::Global, Space::Shared, Space::Shared,
                                Space::Local,   Space::Global, Space::Global};
    const int written =
        given ? -1 : form.takeOneOf({".global", ".shared", ".shared::cta", ".local", ".const", ".param"});
    space = given.value_or(spaces[written + 1]);
    isUniform = written >= 4;
    isCounted = !isUniform && !form.isWidened;

    form.takeOperand(address);
    ptx::Operand target = address.parts[0];
    offset = Symbols::literal(fmt::format("0{}", std::exchange(target.offset, "")), u64);
    const Symbol* named = form.symbols.find(target.text, form.routine);
    if (named && named->kind == Symbol::Kind::Frame) {
        space = Space::Local;
        base = form.symbols.program.framePointer;
        offset += named->value;
        return;
    }
    if (named && named->kind == Symbol::Kind::Address && named->value < sharedBase) space = Space::Shared;
    base = form.in(target, space == Space::Shared ? u32 : u64);
}

bool takeCacheHints(Form& form) {
    const bool hasPolicy = form.take(".L2::cache_hint");
    if (hasPolicy) form.takeOperand(form.operand(form.operandCount() - 1));
    for (const char* prefix : {".L1::", ".L2::"}) form.takeStartingWith(prefix);
    return hasPolicy;
}

char* locateGeneric(Warp& warp, int lane, Bits address, int bytes, int elementBytes, const char* verb) {
    Block& block = warp.block;
    const Region* region = block.memory.regionAt(address);
    char* memory = region ? region->bytes : nullptr;
    Region local;
    if (const Region* variable = block.program.sharedAt(address - sharedBase)) {
        region = variable;
        memory = block.shared.data() + sharedOffset(region->address);
        address -= sharedBase;
    } else if ((address + localBase / 4) >> windowBits == localBase >> windowBits) {
        static const std::string localName = translated("local memory");
        local = {localName, localBase, warp.locals[lane].size()};
        region = &local;
        memory = warp.localMemory(lane);
    }
    if (!region)
        warp.fault(FindingKind::OutOfBounds, lane,
                   i18n("{} address {:#x}, which is in no buffer", translated(verb), address));

    const auto offset = static_cast<std::int64_t>(address - region->address);
    const auto size = static_cast<std::int64_t>(region->size);
    if (offset < 0 || offset + bytes > size) {
        const auto index = (offset < 0 ? offset - elementBytes + 1 : offset) / elementBytes;
        warp.fault(FindingKind::OutOfBounds, lane,
                   i18n("{} index {} of {}, which has {} of {}", translated(verb), index, region->name,
                        counted(size / elementBytes, "element"), counted(elementBytes, "byte")));
    }
    if (address % bytes != 0)
        warp.fault(FindingKind::Misaligned, lane,
                   i18n("{} {} bytes at byte {} of {}, which is not a multiple of {}", translated(verb), bytes, offset,
                        region->name, bytes));
    return memory + offset;
}

Bits Access::placeAt(const Block& block, Bits address) const {
    const Region* region = block.memory.regionAt(address);
    if (!region)
        return address < localBase ? placeOf(SharedArea, sharedOffset(address))
                                   : placeOf(LocalArea, address - localBase);
    if (region->area >= FirstBufferArea) return placeOf(region->area, address - region->address);
    return placeOf(isUniform ? ConstantArea : OtherGlobalArea, address);
}

Places Access::locateEach(Warp& warp, Pattern& pattern, Bits firstBase) const {
    Block& block = warp.block;
    const Mask lanes = pattern.lanes;
    auto addresses = pattern.addressesFrom(firstBase + offset);
    for (auto& address : addresses) {
        address = lowBits(address, space == Space::Shared ? 32 : base.bits);
        if (space == Space::Shared) address += sharedBase;
        if (space == Space::Local) address += localBase;
    }
    Lanes<Bits> places{};
    forEachLane(lanes, [&](int lane) {
        places[lane] =
            std::bit_cast<Bits>(locateGeneric(warp, lane, addresses[lane], bytes, elementBytes,
                                              use == Use::Load ? forTranslation("read") : forTranslation("wrote")));
    });

    if (block.launchTracer) block.launchTracer->touch(block, *this, lanes, addresses, places);

    // Lanes in different regions are counted a region at a time.
    const bool isObserved = block.observer && site >= 0;
    for (Mask left = isCounted || isObserved || block.hazards ? lanes : 0; left != 0;) {
        const Bits address = addresses[firstLane(left)];
        const Mask same = lanesWhere(left, [&](int lane) {
            return (addresses[lane] ^ address) >> (address < localBase ? sharedWindowBits : windowBits) == 0;
        });
        pattern.follow(addresses, same);
        if (block.hazards) block.hazards->check(warp, *this, pattern, address);
        if (isObserved) block.observer->count(warp, *this, pattern, placeAt(block, address), left == lanes);
        left &= ~same;
        if (!isCounted) continue;
        if (const Region* region = block.memory.regionAt(address))
            block.traffic.global(block.tally, *this, *region, pattern, address);
        else if (address < localBase)
            Traffic::shared(block.tally, *this, pattern, address);
        else
            block.tally.wavefronts += std::max(1, bytes / 4); // Local memory interleaves the threads' words.
    }
    if (isObserved && block.detailPosition >= 0) {
        forEachLane(lanes, [&](int lane) { addresses[lane] = placeAt(block, addresses[lane]); });
        block.observer->log(warp, site, lanes, &addresses);
    }
    pattern.follow(places, lanes);
    return {pattern, places[firstLane(lanes)]};
}

} // namespace gg::sim
