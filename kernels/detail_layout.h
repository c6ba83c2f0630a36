// The memory that kernels/detail_probe.cu fills and core/gpu/detail_recorder.cpp reads. Both compilers read this file.
#pragma once

namespace gg::probe {

using Word = unsigned long long;

// The probe's `form` argument: one of these, an area shifted by areaShift, and the bytes by bytesShift.
enum Form : unsigned { Passing, Branching, Reading, Writing, Updating };
constexpr unsigned areaShift = 4, bytesShift = 8;

// As in core/detail/detail.h.
enum : unsigned { SharedArea, LocalArea, ConstantArea, TextureArea, OtherGlobalArea, FirstBufferArea, AnyArea = 15 };
constexpr unsigned offsetBits = 40, blockCount = 4;

struct Buffer {
    Word address, bytes, elementShift;
    unsigned *reads, *writes; // Null if the elements are not counted
};

struct Total {
    Word count, lanes, cost, need;
};

struct Event {
    unsigned warp; // Counted through the detailed blocks
    unsigned site, active, acting;
    Word places[32];
};

struct Touch {
    Word block;
    unsigned thread, site;
};

struct Counts {
    Word events, touches;
    Word eventsOfWarp[blockCount * 32];
};

struct State {
    Word blocks[blockCount];
    Word watchedFrom, watchedTo;
    unsigned sites, buffers, stripes, mostEventsPerWarp, mostTouches;
    const Buffer* buffer;
    Total* totals; // By stripe, site and area. SMs use different stripes, so that their atomics do not queue.
    Counts* counts;
    Event* events;
    Touch* touches;
};

} // namespace gg::probe
