#pragma once

#include "core/sim/access.h"

/// What the instructions for textures and for surfaces share.
namespace gg::sim {

/// An instruction's operand [handle, {layer, x, y, z}].
struct TextureAddress {
    /// Takes the geometry from the form's modifiers.
    TextureAddress(Form& form, const ptx::Operand& operand, const Type& ofCoordinates);

    int axes = 0;
    Slot handle, layer;
    std::array<Slot, 3> coordinates{};
};

/// The object that a lane's handle stands for. Throws KernelFault if there is none of that kind.
const BoundTexture& objectOf(Warp& warp, int lane, Slot handle, bool isSurface);

/// Calls `visit` with each object that the lanes name, and with the lanes that name it.
void forEachObject(Warp& warp, Mask lanes, Slot handle, bool isSurface, const auto& visit) {
    while (lanes != 0) {
        const Bits first = warp.get(handle, firstLane(lanes));
        const Mask same = lanesWhere(lanes, [&](int lane) { return warp.get(handle, lane) == first; });
        visit(objectOf(warp, firstLane(lanes), handle, isSurface), same);
        lanes &= ~same;
    }
}

/// For suld, sust and sured.
Action decodeSurface(Form& form);

} // namespace gg::sim
