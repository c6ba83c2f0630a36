#include "core/sim/tracing/array_map.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/sim/cluster.h"

namespace gg::sim {

ArrayMap::ArrayMap(const Program& program, const GlobalMemory& memory, const LoadedModule& module,
                   std::span<const TracedBuffer> buffers)
    : program_(program), memory_(memory), bufferCount_(buffers.size()) {
    using enum steps::Array::Space;
    for (const TracedBuffer& buffer : buffers)
        add({.space = Buffer, .mayBeWritten = buffer.mayBeWritten},
            {memory.regionAt(std::bit_cast<Bits>(buffer.address)), buffer.mayBeWritten, buffer.elementBytes});

    std::set<std::string> constants;
    ptx::forEach<ptx::Variable>(module.ptx.items, [&](const ptx::Variable& variable) {
        if (variable.space == ".const") constants.insert(variable.name);
    });
    for (const auto& [symbol, region] : module.variables) {
        const bool isConstant = constants.contains(symbol);
        add({.symbol = symbol, .space = isConstant ? Constant : Global}, {region.get(), !isConstant});
    }

    firstShared_ = arrays.size();
    for (int rank = -1; rank < (isDistributed() ? program.shape.cluster.volume() : 0); ++rank) {
        for (std::size_t k = 0; k < program.shared.size(); ++k) {
            const Region& region = program.shared[k];
            const Bits address = sharedBase + region.address;
            arrays.push_back({region.name, program.sharedSymbols[k], Shared,
                              rank < 0 ? address : inRank(program, address, rank),
                              static_cast<std::int64_t>(region.size)});
            arrays.back().rank = rank;
            facts_.emplace_back();
        }
    }
    arrays.push_back({.name = translated("memory from malloc"), .space = Heap});
    facts_.push_back({.isContested = true});
}

void ArrayMap::add(steps::Array array, const Facts& facts) {
    const Region& region = *facts.region;
    if (region.size >= steps::none)
        throw Refusal("{} has 4 GiB or more, which is too much to step through", region.name);
    array.name = region.name;
    array.address = region.address;
    array.bytes = static_cast<std::int64_t>(region.size);
    byRegion_[&region] = arrays.size();
    facts_.push_back(facts);
    arrays.push_back(std::move(array));
    arrays.back().before = contentsOf(arrays.size() - 1);
}

std::string ArrayMap::contentsOf(steps::Index buffer) const {
    const Region& region = *facts_[buffer].region;
    return region.size <= steps::mostKeptArrayBytes ? std::string(region.bytes, region.size) : "";
}

steps::Index ArrayMap::inBlockOf(int rank, steps::Index own) const {
    return own + static_cast<steps::Index>((rank + 1) * program_.shared.size());
}

ArrayMap::Place ArrayMap::find(Bits address) {
    const auto offsetFrom = [&](Bits start) { return static_cast<std::uint32_t>(address - start); };
    if (const Region* shared = program_.sharedAt(address - sharedBase)) {
        const steps::Index array = inBlockOf(namedRank(program_, address),
                                             firstShared_ + static_cast<steps::Index>(shared - program_.shared.data()));
        return {Place::Kind::Array, array, offsetFrom(arrays[array].address)};
    }
    const Region* region = memory_.regionAt(address);
    if (!region) return {Place::Kind::Local, 0, offsetFrom(localBase)};
    if (const auto known = byRegion_.find(region); known != byRegion_.end())
        return {Place::Kind::Array, known->second, offsetFrom(region->address)};
    for (steps::Index k = 0; k < program_.arguments.size(); ++k)
        if (program_.arguments[k].get() == region) return {Place::Kind::Parameter, k, offsetFrom(region->address)};
    return findOnHeap(*region, address);
}

/// The allocations stand one after another in a single array, in the order of their first use.
ArrayMap::Place ArrayMap::findOnHeap(const Region& region, Bits address) {
    constexpr std::int64_t alignment = 32;
    std::int64_t& used = arrays.back().bytes;
    const auto [known, isNew] = heapOffsets_.try_emplace({region.address, region.size}, used);
    if (isNew) used += roundUp(static_cast<std::int64_t>(region.size), alignment);
    if (used >= steps::none)
        throw Refusal("the kernel takes 4 GiB or more from malloc, which is too much to step through");
    return {Place::Kind::Array, static_cast<steps::Index>(arrays.size() - 1),
            static_cast<std::uint32_t>(known->second + address - region.address)};
}

} // namespace gg::sim
