#pragma once

#include "core/ptx/module.h"

#include <array>

/// A grid that a kernel launches needs slots for its blocks, and the host cannot give it those. The launching thread
/// takes them from an arena, and leaves a note there that says who has launched what.
namespace gg::children {

/// The module's variable that the host sets to the arena's address.
constexpr const char* arenaVariable = "gg_child_arena";

/// The start of the arena.
struct Counts {
    std::uint64_t notes = 0, slotBytes = 0; ///< Both go on counting when there is no room left.
};

/// A launch leaves two: one when it asks for a buffer for its arguments, and one when it has been made.
struct Note {
    std::uint64_t parentSlots = 0, buffer = 0;
    std::uint32_t block = 0, thread = 0;
    std::int32_t entry = 0; ///< Its place among the module's entries, or -1 in the second note
    std::uint32_t lineOrError = 0;
    std::uint64_t slotsOrStream = 0;
    std::array<std::uint32_t, 3> grid{}, threads{};
    std::uint32_t sharedBytes = 0;
};

constexpr std::size_t mostNotes = 1 << 17, mostSlotBytes = 48 << 20;
/// Grids for which there is no room all write their stamps to the spare slots.
constexpr std::size_t spareSlotsAt = 256, notesAt = 4096, slotsAt = notesAt + (mostNotes + 2) * sizeof(Note),
                      arenaBytes = slotsAt + mostSlotBytes;

/// Whether the entry may launch a kernel.
bool launches(const ptx::Module& module, const ptx::Function& entry);

/// Makes the entries, which get the block probes afterwards, note their launches and pass on the probes' parameters.
void probeLaunches(ptx::Module& module, const std::vector<std::string>& entries, bool countsCycles);

} // namespace gg::children
