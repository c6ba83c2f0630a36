#include "core/sim/access.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/text.h"
#include "core/sim/checks/overflow.h"
#include "core/sim/cluster.h"
#include "core/sim/tracing/launch_tracer.h"
#include "core/sim/vector_units.h"

#include <utility>

namespace gg::sim {

namespace {

std::string boundsFix(const Program& program, const Region& region, std::int64_t index, int elementBytes) {
    const auto variable = std::ranges::find(program.shared, region.address, &Region::address);
    const bool isShared = variable != program.shared.end();
    if (index < 0) return translated("Check that the index is at least 0 before it is used.");
    if (isShared && program.sharedSymbols[variable - program.shared.begin()].empty())
        return i18n("Give the launch more dynamic shared memory, as the third value in <<<...>>>. It counts bytes, so "
                    "multiply the number of elements by {}.",
                    elementBytes);
    if (isShared && program.shape.block.volume() * elementBytes > static_cast<std::int64_t>(region.size))
        return i18n("Make {} large enough for a block of {}, or keep the index within it.", region.name,
                    counted(program.shape.block.volume(), "thread"));
    return translated("Check the index against the number of elements before it is used, as in if (i < n).");
}

/// The block whose shared memory a generic address is in. For any other address it is the warp's own.
Block& ownerOf(Warp& warp, int lane, Bits address, const char* verb) {
    Block& block = warp.block;
    const int rank = block.program.sharedAt(address - sharedBase) ? namedRank(block.program, address) : -1;
    if (rank >= block.cluster.size())
        warp.fault(FindingKind::OutOfBounds, lane,
                   i18n("{} the shared memory of a rank that its cluster of {} does not have", translated(verb),
                        counted(block.cluster.size(), "block")),
                   block.cluster.size() == 1
                       ? translated("Give the kernel __cluster_dims__, or launch it with the size of a cluster.")
                       : translated("Keep the rank that map_shared_rank gets below cluster.num_blocks()."));
    return rank < 0 ? block : *block.cluster.blocks()[rank];
}

char* locateLane(Warp& warp, int lane, Bits address, int bytes, int elementBytes, const char* verb) {
    Block& block = warp.block;
    const Region* region = block.memory.regionAt(address);
    char* memory = region ? region->bytes : nullptr;
    Region local;
    if (const Region* variable = block.program.sharedAt(address - sharedBase)) {
        region = variable;
        memory = ownerOf(warp, lane, address, verb).shared.data() + sharedOffset(region->address);
        address = withoutRank(block.program, address) - sharedBase;
    } else if ((address + localBase / 4) >> windowBits == localBase >> windowBits) {
        static const std::string localName = translated("local memory");
        local = {localName, localBase, warp.locals[lane].size()};
        region = &local;
        memory = warp.localMemory(lane);
    }
    const auto outOfBounds = [&](const std::string& what, const std::string& fix) {
        KernelFault fault = warp.faultOf(FindingKind::OutOfBounds, lane, what, fix);
        if (!region || region->bytes) fault.address = address;
        fault.elementBytes = elementBytes;
        return fault;
    };
    if (!region)
        throw outOfBounds(i18n("{} address {:#x}, which is in no buffer", translated(verb), address),
                          translated("Make sure that the pointer holds the address of device memory."));
    const auto offset = static_cast<std::int64_t>(address - region->address);
    const auto size = static_cast<std::int64_t>(region->size);
    if (offset < 0 || offset + bytes > size) {
        const auto index = (offset < 0 ? offset - elementBytes + 1 : offset) / elementBytes;
        throw outOfBounds(i18n("{} index {} of {}, which has {} of {}", translated(verb), index, region->name,
                               counted(size / elementBytes, "element"), counted(elementBytes, "byte")),
                          boundsFix(block.program, *region, index, elementBytes));
    }
    if (address % bytes != 0)
        warp.fault(FindingKind::Misaligned, lane,
                   i18n("{} {} bytes at byte {} of {}, which is not a multiple of {}", translated(verb), bytes, offset,
                        region->name, bytes),
                   i18n("Start the data at a multiple of {} bytes, or use a narrower type to reach it.", bytes));
    return memory + offset;
}

Places scatteredAt(Traffic& traffic, const Lanes<Bits>& places, Mask lanes) {
    const Bits first = places[firstLane(lanes)];
    for (int lane = 0; lane < laneCount; ++lane)
        traffic.scattered[lane] = (places[lane] - first) & fillOf<Bits>(lanes, lane);
    return {traffic.scattered, first, Pattern::Layout::Scattered};
}

} // namespace

Access::Access(Form& form, const ptx::Operand& address, int width, Use usedFor, std::optional<Space> given)
    : Requests{form.symbols.program.memoryInstructions++, width, usedFor, false, form.site}, elementBytes(width) {
    if (address.kind != ptx::Operand::Kind::Address || address.parts.size() != 1) throw Refusal("this address");
    constexpr std::array spaces{Space::Generic, Space::Global, Space::Shared, Space::Shared, Space::Shared,
                                Space::Local,   Space::Global, Space::Global, Space::Global, Space::Global};
    const int written = given ? -1
                              : form.takeOneOf({".global", ".shared", ".shared::cta", ".shared::cluster", ".local",
                                                ".const", ".param", ".param::entry", ".param::func"});
    space = given.value_or(spaces[written + 1]);
    isOwnOnly = written == 1 || written == 2;
    isOfCluster = written == 3;
    isUniform = written >= 5;
    isCounted = !isUniform && form.machineBytes != 0;
    machineBytes = std::max(form.machineBytes, bytes);
    kind = Pattern::kindOf(bytes, machineBytes, use == Use::Load);

    form.takeOperand(address);
    ptx::Operand target = address.parts[0];
    offset = Symbols::literal(fmt::format("0{}", std::exchange(target.offset, "")), u64);
    const Symbol* named = form.symbols.find(target.text, form.routine);
    if (named && named->kind == Symbol::Kind::Frame) {
        space = Space::Local;
        base = form.symbols.program.framePointer;
        offset += named->value;
    } else {
        if (named && named->kind == Symbol::Kind::Address && named->value < sharedBase) space = Space::Shared;
        base = form.in(target, space == Space::Shared ? u32 : u64);
    }
    isCombined = isUniform && !form.symbols.varying.contains(base.word);
    form.accessed = {space, base, offset, bytes};
}

bool takeCacheHints(Form& form) {
    const bool hasPolicy = form.take(".L2::cache_hint");
    if (hasPolicy) form.takeOperand(form.operand(form.operandCount() - 1));
    for (const char* prefix : {".L1::", ".L2::"}) form.takeStartingWith(prefix);
    return hasPolicy;
}

char* locateGeneric(Warp& warp, int lane, Bits address, int bytes, int elementBytes, const char* verb) {
    if (const Region* region = warp.block.memory.regionAt(address))
        warp.block.traffic.readUnlisted.insert(region->address);
    return locateLane(warp, lane, address, bytes, elementBytes, verb);
}

Places Access::locate(Warp& warp, Mask lanes) const {
    if (base.bits == 64) return locate(warp, lanes, warp.read<Bits>(base));
    return quickly([&, lanes] { return locateInline(warp, lanes, warp.read<std::uint32_t>(base)); });
}

Places Access::locate(Warp& warp, Mask lanes, const Lanes<Bits>& bases) const {
    return quickly([&, lanes] { return locateInline(warp, lanes, bases); });
}

void Access::makeKnown(Warp& warp, Mask lanes, const Places& places) const {
    Block& block = warp.block;
    const bool repeats = places.layout == Pattern::Layout::Repeats;
    if (repeats && use == Use::Store) return;
    const Pattern& pattern = block.traffic.patterns.latest(number);
    const auto narrow = [](int count) { return static_cast<std::uint8_t>(count); };
    KnownRequest& known =
        warp.known[number] = {lanes,
                              repeats,
                              narrow(isCounted ? pattern.wavefronts : 0),
                              narrow(pattern.counted.cost),
                              narrow(pattern.counted.need),
                              lowBits(warp.get(base, firstLane(lanes)) + offset, 32) ^ pattern.shapeHash,
                              block.observer && site >= 0 ? &block.observer->totalOf(site, SharedArea) : nullptr};
    for (int lane = 0; lane < laneCount; lane += Pattern::run)
        known.runs[lane / Pattern::run] = hasLane(lanes, lane) ? places[lane] : nullptr;
}

Bits Access::placeAt(const Block& block, Bits address) const {
    const Region* region = block.memory.regionAt(address);
    if (!region)
        return address < localBase ? placeOf(SharedArea, sharedOffset(address))
                                   : placeOf(LocalArea, address - localBase);
    if (region->area >= FirstBufferArea) return placeOf(region->area, address - region->address);
    return placeOf(isUniform ? ConstantArea : OtherGlobalArea, address);
}

void Access::account(Warp& warp, const Lanes<Bits>& addresses, Mask lanes, Block& owner, bool isFirst) const {
    Block& block = warp.block;
    const Bits address = addresses[firstLane(lanes)];
    const auto area = static_cast<Area>(std::min<int>(areaOf(placeAt(block, address)), OtherGlobalArea));
    Pattern& pattern = block.traffic.patterns.find(number, addresses, lanes, kindAt(area, address));
    const bool isShared = area == SharedArea;
    const Bits own = isShared ? lowBits(address, 32) : address;
    const Region* region = isShared ? block.program.sharedAt(own) : block.memory.regionAt(own);
    if (block.checks && region && !isUniform)
        block.checks->access(warp, *this, use, *region, pattern, static_cast<std::int64_t>(own - region->address),
                             isShared, owner.checks);
    if (block.observer && site >= 0) block.observer->count(warp, *this, pattern, placeAt(block, address), isFirst);
    if (!isCounted) return;
    if (region && !isShared)
        block.traffic.global(block.tally, *this, *region, pattern, address);
    else if (isShared)
        Traffic::shared(block.tally, *this, pattern, address);
    else
        Traffic::local(block.tally, *this, pattern);
    if (&owner == &block || use != Use::Load) return;
    ++block.tally.missedLoads; // The way to another SM counts like that to L2.
}

template <class Address> Places Access::locateEach(Warp& warp, Mask lanes, const Lanes<Address>& bases) const {
    Block& block = warp.block;
    Lanes<Bits> addresses; // NOLINT(*-member-init): filled below
    std::ranges::transform(bases, addresses.begin(), [&](Bits own) { return own + offset; });
    const auto fitsFrame = [&](int lane) {
        const std::size_t size = warp.locals[lane].size();
        return addresses[lane] < size && addresses[lane] + bytes <= size && (addresses[lane] & (bytes - 1)) == 0;
    };
    if (space == Space::Local && !block.launchTracer && lanesWhere(lanes, fitsFrame) == lanes)
        return locateLocal(warp, lanes, addresses);
    for (auto& address : addresses) {
        address = lowBits(address, space == Space::Shared ? 32 : base.bits);
        if (space == Space::Shared) address += sharedBase;
        if (space == Space::Local) address += localBase;
        if (isUniform) address = block.program.widened(address);
    }
    const char* verb = use == Use::Load ? forTranslation("read") : forTranslation("wrote");
    Lanes<Bits> places{};
    forEachLane(lanes, [&](int lane) {
        try {
            places[lane] = std::bit_cast<Bits>(locateLane(warp, lane, addresses[lane], bytes, elementBytes, verb));
        } catch (KernelFault& fault) {
            if (fault.finding.kind == FindingKind::OutOfBounds) blameOverflow(fault.finding, warp, lane, base);
            throw;
        }
    });
    Lanes<int> owners; // NOLINT(*-member-init): filled below
    owners.fill(block.rank);
    forEachLane(block.program.reachesOtherBlocks ? lanes : 0, [&](int lane) {
        if (!block.program.sharedAt(addresses[lane] - sharedBase)) return;
        owners[lane] = ownerOf(warp, lane, addresses[lane], verb).rank;
        addresses[lane] = withoutRank(block.program, addresses[lane]);
        if (isOwnOnly && owners[lane] != block.rank)
            warp.fault(FindingKind::OutOfBounds, lane,
                       i18n("{} another block's shared memory with an instruction for its own", translated(verb)),
                       translated("Write the instruction with .shared::cluster."));
    });

    if (block.launchTracer) {
        Lanes<Bits> named = addresses;
        forEachLane(lanes, [&](int lane) {
            if (owners[lane] != block.rank) named[lane] = inRank(block.program, addresses[lane], owners[lane]);
        });
        block.launchTracer->touch(block, *this, lanes, named, places);
    }

    // Lanes in different regions are counted a region at a time.
    const bool isObserved = block.observer && site >= 0;
    for (Mask left = isCounted || isObserved || block.checks ? lanes : 0; left != 0;) {
        const Bits address = addresses[firstLane(left)];
        const int owner = owners[firstLane(left)];
        const Mask same = lanesWhere(left, [&](int lane) {
            return (addresses[lane] ^ address) >> (address < localBase ? sharedWindowBits : windowBits) == 0 &&
                   owners[lane] == owner;
        });
        account(warp, addresses, same, *block.cluster.blocks()[owner], left == lanes);
        left &= ~same;
    }
    if (isObserved && block.detailPosition >= 0) {
        forEachLane(lanes, [&](int lane) { addresses[lane] = placeAt(block, addresses[lane]); });
        block.observer->log(warp, site, lanes, &addresses);
    }
    return scatteredAt(block.traffic, places, lanes);
}

template Places Access::locateEach(Warp&, Mask, const Lanes<Bits>&) const;
template Places Access::locateEach(Warp&, Mask, const Lanes<std::uint32_t>&) const;

/// `addresses` are offsets that lie within the lanes' frames.
Places Access::locateLocal(Warp& warp, Mask lanes, Lanes<Bits>& addresses) const {
    Block& block = warp.block;
    Lanes<Bits> places; // NOLINT(*-member-init): filled below
    for (int lane = 0; lane < laneCount; ++lane) {
        places[lane] = std::bit_cast<Bits>(warp.localMemory(lane)) + addresses[lane];
        addresses[lane] += localBase;
    }
    account(warp, addresses, lanes, block, true);
    if (block.observer && site >= 0 && block.detailPosition >= 0) {
        for (Bits& address : addresses) address = placeAt(block, address);
        block.observer->log(warp, site, lanes, &addresses);
    }
    return scatteredAt(block.traffic, places, lanes);
}

} // namespace gg::sim
