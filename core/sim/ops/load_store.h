#pragma once

#include "core/sim/access.h"

/// What loads, stores and atomics have in common.
namespace gg::sim {

/// Takes the modifiers that only tune caches or order accesses. Returns whether other threads are meant to see this
/// one.
bool takeOrdering(Form& form);
/// The type of each register that is moved, and how many there are.
std::pair<Type, std::size_t> takeElements(Form& form);
void noteSharing(Form& form, Access& access, Sharing sharing);
void noteCost(Form& form, const Access& access, bool isAwaited);

inline bool mayBeGlobal(const Access& access) {
    return access.space == Space::Global || access.space == Space::Generic;
}

/// For an element of 1, 2, 4 or 8 bytes. A copy of any size would be a call.
inline Bits loadBits(const char* place, int bytes) {
    switch (bytes) {
    case 2: return *reinterpret_cast<const std::uint16_t*>(place);
    case 4: return *reinterpret_cast<const std::uint32_t*>(place);
    case 8: return *reinterpret_cast<const Bits*>(place);
    default: return static_cast<std::uint8_t>(*place);
    }
}
inline void storeBits(char* place, Bits value, int bytes) {
    switch (bytes) {
    case 2: std::memcpy(place, &value, 2); break;
    case 4: std::memcpy(place, &value, 4); break;
    case 8: std::memcpy(place, &value, 8); break;
    default: std::memcpy(place, &value, 1);
    }
}

Action decodeAtomic(Form& form);

} // namespace gg::sim
