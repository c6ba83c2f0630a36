#pragma once

#include "core/launch/contents.h"
#include "core/launch/spec.h"
#include "core/launch/texture.h"

namespace gg {

/// One parameter of a kernel, as far as its PTX and its source tell.
struct Parameter {
    enum class Kind { Scalar, Pointer, PointerOrScalar, Aggregate };

    std::string name; ///< From the source; the position where that has none
    Kind kind = Kind::Scalar;
    Element element = Element::I32; ///< A scalar's type. PTX does not tell signed from unsigned.
    bool isBool = false;
    bool mayBeWritten = true; ///< Whether the kernel may write through it
};

/// An argument with its expressions evaluated, ready for a device.
struct BoundArgument {
    std::string name;
    std::string scalar; ///< The parameter's bytes, unless it is a buffer
    std::optional<Contents> buffer;
    std::optional<TextureLayout> texture; ///< If the kernel gets a texture object over the buffer
    bool mayBeWritten = false;
    std::optional<Contents> expected;
    double tolerance = 0;
    bool dump = false; ///< Whether to return the buffer after the launch
    GG_FIELDS(name, scalar, buffer, texture, mayBeWritten, expected, tolerance, dump)
};

/// One argument for each parameter. A later argument of the same name replaces an earlier one.
std::vector<BoundArgument> bindArguments(const LaunchSpec& spec, const Scope& scope,
                                         const std::vector<Parameter>& parameters);

/// The buffer with this name or position.
BoundArgument& findBuffer(std::vector<BoundArgument>& arguments, std::string_view nameOrPosition);

} // namespace gg
