// The function that a kernel calls before each of its sites in the detail run. The lanes of a warp work out together
// what core/detail/requests.cpp does for the simulator.
#include "detail_layout.h"

using namespace gg::probe;

__device__ inline unsigned threadInBlock() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
__device__ inline Word blockInGrid() {
    return blockIdx.x + Word(gridDim.x) * (blockIdx.y + Word(gridDim.y) * blockIdx.z);
}
__device__ inline unsigned lane() { return threadInBlock() % 32; }
__device__ inline unsigned lanesBelow() { return (1u << lane()) - 1; }

// No atomic here may return a value: ptxas would then make the probe yield, and lanes that a branch has parted would no
// longer rejoin where the kernel's do.
__device__ inline void add(Word& sum, Word amount) {
    asm volatile("red.global.add.u64 [%0], %1;" ::"l"(__cvta_generic_to_global(&sum)), "l"(amount));
}
__device__ inline void addOne(unsigned& sum) {
    asm volatile("red.global.add.u32 [%0], 1;" ::"l"(__cvta_generic_to_global(&sum)));
}
__device__ inline void addLanes(unsigned& mask, unsigned lanes) {
    asm volatile("red.global.or.b32 [%0], %1;" ::"l"(__cvta_generic_to_global(&mask)), "r"(lanes));
}
__device__ inline void raise(Word& most, Word value) {
    asm volatile("red.global.max.u64 [%0], %1;" ::"l"(__cvta_generic_to_global(&most)), "l"(value));
}

// One lane for each distinct key.
__device__ inline unsigned firstsOf(unsigned lanes, Word key) {
    return __ballot_sync(lanes, (__match_any_sync(lanes, key) & lanesBelow()) == 0);
}

// From Hopper on, shared memory may be that of another block of the cluster. That has banks of its own.
#if __CUDA_ARCH__ >= 900
__device__ inline bool isShared(const void* pointer) { return __isClusterShared(pointer); }

__device__ inline Word sharedAddressOf(const void* pointer) {
    Word address;
    asm("cvta.to.shared::cluster.u64 %0, %1;" : "=l"(address) : "l"(pointer));
    return unsigned(address);
}

// Takes the owner's rank out of the place, and returns it.
__device__ inline unsigned takeOwner(Word& place) {
    unsigned rank = 0;
    if (place >> offsetBits != SharedArea || __clusterSizeInBlocks() == 1) return rank;
    asm("getctarank.shared::cluster.u32 %0, %1;" : "=r"(rank) : "r"(unsigned(place)));
    place &= ~Word(0xff000000);
    return rank;
}
#else
__device__ inline bool isShared(const void* pointer) { return __isShared(pointer); }
__device__ inline Word sharedAddressOf(const void* pointer) { return __cvta_generic_to_shared(pointer); }
__device__ inline unsigned takeOwner(Word&) { return 0; }
#endif

__device__ inline Word placeOf(const State& state, unsigned area, Word address) {
    if (area == AnyArea) {
        const void* pointer = reinterpret_cast<const void*>(address);
        area = isShared(pointer) ? SharedArea : __isLocal(pointer) ? LocalArea : OtherGlobalArea;
        if (area == SharedArea) address = sharedAddressOf(pointer);
        if (area == LocalArea) address = __cvta_generic_to_local(pointer);
    }
#pragma unroll 1
    for (unsigned k = 0; k < state.buffers; ++k) {
        if (area != OtherGlobalArea || address - state.buffer[k].address >= state.buffer[k].bytes) continue;
        address -= state.buffer[k].address;
        area = FirstBufferArea + k;
    }
    return Word(area) << offsetBits | address % (Word(1) << offsetBits);
}

__device__ inline bool pairsAgree(unsigned lanes, Word place, unsigned distance) {
    const bool hasPartner = lanes >> (lane() ^ distance) & 1;
    return __all_sync(lanes, __shfl_sync(lanes, place, hasPartner ? lane() ^ distance : lane()) == place);
}

__device__ inline Total sharedCost(unsigned lanes, Word place, unsigned bytes, bool isLoad) {
    unsigned lanesPerPhase = bytes <= 4 ? 32 : bytes == 8 ? 16 : 8;
    if (isLoad && bytes > 4 && (pairsAgree(lanes, place, 1) || pairsAgree(lanes, place, 2))) lanesPerPhase *= 2;
    const unsigned phase = lane() & -lanesPerPhase, word = unsigned(place) / 4;
    const unsigned firstOfWord = firstsOf(lanes, Word(word) * 32 + phase);
    const unsigned before = __match_any_sync(lanes, word % 32 * 32 + phase) & firstOfWord & lanesBelow();
    const unsigned turn = firstOfWord >> lane() & 1 ? __popc(before) : 0;
    return {0, 0, Word(__popc(firstsOf(lanes, turn * 32 + phase))), Word(__popc(firstsOf(lanes, phase)))};
}

// `lanes` are those in one area.
__device__ inline Total costOf(unsigned lanes, Word place, unsigned bytes, bool isLoad) {
    const unsigned area = place >> offsetBits;
    if (area == SharedArea) return sharedCost(lanes, place, bytes, isLoad);
    if (area == LocalArea)
        return {0, 0, __popc(firstsOf(lanes, place / 4 * 4 + lane() / 8)) * Word(max(1u, bytes / 4)),
                __popc(lanes) * Word(bytes)};
    const Word distinct = __popc(firstsOf(lanes, place));
    return {0, 0, area == ConstantArea ? distinct : __popc(firstsOf(lanes, place / 32)), distinct * bytes};
}

__device__ inline void addTotal(const State& state, unsigned site, unsigned area, Total amount) {
    unsigned sm;
    asm("mov.u32 %0, %%smid;" : "=r"(sm));
    const unsigned stripe = sm & (state.stripes - 1);
    Total& total = state.totals[(stripe * state.sites + site) * (FirstBufferArea + state.buffers) + area];
    add(total.count, amount.count);
    add(total.lanes, amount.lanes);
    if (amount.cost > 0) add(total.cost, amount.cost);
    if (amount.need > 0) add(total.need, amount.need);
}

__device__ inline void countUses(const State& state, unsigned site, unsigned kind, Word place, unsigned bytes) {
    const Buffer& buffer = state.buffer[(place >> offsetBits) - FirstBufferArea];
    const Word offset = place % (Word(1) << offsetBits), end = min(offset + bytes, buffer.bytes);
#pragma unroll 1
    for (Word element = offset >> buffer.elementShift; buffer.reads && element << buffer.elementShift < end;
         ++element) {
        if (kind != Writing) addOne(buffer.reads[element]);
        if (kind != Reading) addOne(buffer.writes[element]);
    }
    if (place >= state.watchedTo || place + bytes <= state.watchedFrom) return;
    const Word key = (blockInGrid() * 1024 + threadInBlock()) * state.sites + site;
    TouchSlot& slot = state.touches[key % touchSlots];
    add(slot.count, 1);
    raise(slot.greatest, key);
    raise(slot.notLeast, ~key);
}

__device__ inline void logEvent(const State& state, unsigned site, unsigned active, unsigned acting, Word place) {
    unsigned warp = ~0u;
    for (unsigned k = 0; k < blockCount; ++k)
        if (state.blocks[k] == blockInGrid()) warp = k * state.warps + threadInBlock() / 32;
    if (warp == ~0u) return;
    Word number = 0;
    if ((active & lanesBelow()) == 0) number = state.eventsOfWarp[warp]++;
    number = __shfl_sync(active, number, __ffs(active) - 1);
    if (number >= state.mostEventsPerWarp) return;
    Event& event = state.events[number * blockCount * state.warps + warp];
    event.site = site, event.active = active, event.acting = acting;
    event.places[lane()] = place;
}

// Lanes that came from different sites can meet in a probe.
__device__ inline unsigned lanesAt(unsigned site) { return __match_any_sync(__activemask(), site); }

__device__ __forceinline__ void record(const State& state, unsigned site, unsigned active, unsigned form, Word address,
                                       unsigned acts) {
    const unsigned acting = __ballot_sync(active, acts);
    const unsigned kind = form % 16, area = (form >> areaShift) % 16, bytes = form >> bytesShift;
    if (acting == 0 && kind != Branching) return;
    Word place = 0;
    if (kind < Reading) {
        const unsigned lanes = kind == Branching ? active : acting;
        if ((active & lanesBelow()) == 0)
            addTotal(state, site, area, {1, Word(__popc(lanes)), acting != 0 && acting != lanes, 0});
    } else {
        if (acts) place = placeOf(state, area, address);
        const unsigned owner = acts ? takeOwner(place) : 0;
        const unsigned peers = __match_any_sync(active, acts ? unsigned(place >> offsetBits) | owner << 24 : ~0u);
        if (acts) {
            Total amount = costOf(peers, place, bytes, kind == Reading);
            amount.count = (acting & lanesBelow()) == 0;
            amount.lanes = __popc(peers);
            if ((peers & lanesBelow()) == 0) addTotal(state, site, place >> offsetBits, amount);
            if (amount.count > 0 && state.busyLanes)
                addLanes(state.busyLanes[blockInGrid() * state.warps + threadInBlock() / 32], acting);
            if (place >> offsetBits >= FirstBufferArea) countUses(state, site, kind, place, bytes);
        }
    }
    logEvent(state, site, active, acting, place);
    __syncwarp(active); // The kernel's lanes must go on together, as they came.
}

extern "C" __device__ __noinline__ void gg_probe(const State* state, unsigned site, unsigned form, Word address,
                                                 unsigned acts) {
    record(*state, site, lanesAt(site), form, address, acts);
}

// The index along one axis of the texel below a coordinate or above it, or -1 for the border. This is what
// core/sim/ops/sampler.cpp does for the simulator.
__device__ inline long long texelAlong(const Texture& texture, unsigned axis, double at, bool interpolates,
                                       bool isAbove) {
    const long long size = texture.size[axis];
    if (texture.isNormalized) at *= size;
    at = at != at ? 0 : fmin(fmax(at, -1e15), 1e15);
    const long long index = (long long)floor(interpolates ? floor((at - 0.5) * 256 + 0.5) / 256 : at) + isAbove;
    if (index >= 0 && index < size) return index;
    const unsigned edge = texture.edges[axis];
    if (edge == Border) return -1;
    if (edge == Clamp) return index < 0 ? 0 : size - 1;
    const long long twice = (index % (2 * size) + 2 * size) % (2 * size);
    return twice < size ? twice : edge == Wrap ? twice - size : 2 * size - 1 - twice;
}

// Where a GPU keeps the texels is its own affair, so they are given the places that they have in the texture's buffer.
extern "C" __device__ __noinline__ void gg_probe_texels(const State* state, unsigned site, unsigned form, Word handle,
                                                        unsigned acts, unsigned layer, unsigned x, unsigned y,
                                                        unsigned z) {
    const unsigned active = lanesAt(site);
#pragma unroll 1
    for (const Buffer* buffer = state->buffer; buffer < state->buffer + state->buffers; ++buffer) {
        const Texture& texture = buffer->texture;
        const bool isOwn = acts && texture.handle != 0 && texture.handle == handle;
        if (!__any_sync(active, isOwn)) continue;
        const bool interpolates = texture.interpolates || form & Gathers;
#pragma unroll 1
        for (unsigned corner = 0; corner < (interpolates ? 1u << texture.axes : 1); ++corner) {
            const auto along = [&](unsigned axis, unsigned bits) {
                const double at = form & HasRealCoordinates ? double(__uint_as_float(bits)) : double(int(bits));
                return axis < texture.axes ? texelAlong(texture, axis, at, interpolates, corner >> axis & 1) : 0;
            };
            const long long column = along(0, x), row = along(1, y);
            const long long slice = texture.isLayered ? min(layer, texture.size[2] - 1) : along(2, z);
            record(*state, site, active, Reading | OtherGlobalArea << areaShift | texture.texelBytes << bytesShift,
                   buffer->address + (slice * texture.size[1] + row) * texture.pitch + column * texture.texelBytes,
                   isOwn && (column | row | slice) >= 0);
        }
    }
    __syncwarp(active);
}

// Never launched. Without a caller the compiler would drop the probes.
extern "C" __global__ void keepProbe(const State* state, unsigned site, unsigned form, Word address, unsigned acts) {
    gg_probe(state, site, form, address, acts);
    const unsigned* point = state->busyLanes;
    gg_probe_texels(state, site, form, address, acts, point[0], point[1], point[2], point[3]);
}
