// The memory that kernels/detail_probe.cu fills and core/probes/detail_recorder.cpp reads. Both compilers read this
// file.
#pragma once

namespace gg::probe {

using Word = unsigned long long;

// The probe's `form` argument: one of these, an area shifted by areaShift, and the bytes by bytesShift.
enum Form : unsigned { Passing, Branching, Reading, Writing, Updating };
constexpr unsigned areaShift = 4, bytesShift = 8;

// As in core/detail/detail.h.
enum : unsigned { SharedArea, LocalArea, ConstantArea, TextureArea, OtherGlobalArea, FirstBufferArea, AnyArea = 15 };
constexpr unsigned offsetBits = 40, blockCount = 4;

// The `form` of a fetch from a texture
enum : unsigned { HasRealCoordinates = 1, Gathers = 2 };

// As in core/launch/texture.h.
enum : unsigned { Wrap, Clamp, Mirror, Border };
struct Texture {
    Word handle; // 0 if no texels are traced in the buffer
    Word pitch;
    unsigned size[3], edges[3];
    unsigned axes, texelBytes;
    bool interpolates, isNormalized, isLayered;
};

struct Buffer {
    Word address, bytes, elementShift;
    unsigned *reads, *writes; // Null if the elements are not counted
    Texture texture;
};

struct Total {
    Word count, lanes, cost, need;
};

struct Event {
    unsigned site, active, acting;
    Word places[32];
};

// A hash table of the threads and sites that touched the watched element. Its size is prime, so that keys at even steps
// do not collide. Of keys that do, the least and the greatest are kept.
constexpr Word touchSlots = 16381;
struct TouchSlot {
    Word count, greatest, notLeast;
};

struct State {
    Word blocks[blockCount];
    Word watchedFrom, watchedTo;
    unsigned sites, buffers, stripes, warps, mostEventsPerWarp;
    const Buffer* buffer;
    Total* totals;      // By stripe, site and area. SMs use different stripes, so that their atomics do not queue.
    Word* eventsOfWarp; // By detailed block and warp
    Event* events;      // Each warp's first, then each warp's second
    TouchSlot* touches;
    unsigned* busyLanes; // By block and warp. Null for a large launch
};

} // namespace gg::probe
