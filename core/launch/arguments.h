#pragma once

#include "core/launch/contents.h"
#include "core/launch/signature.h"
#include "core/launch/spec.h"
#include "core/launch/texture.h"

#include <utility>

namespace gg {

/// An argument with its expressions evaluated, ready for a device.
struct BoundArgument {
    enum class Role {
        Parameter,
        Pointee, ///< A buffer that the kernel reaches only through `pointers` of other arguments
        Variable
    };

    /// Eight bytes of this argument that get an address once the buffers have theirs.
    struct Pointer {
        std::int64_t at = 0;
        std::int64_t target = 0, offset = 0; ///< An argument's position, and a byte of its buffer
        GG_FIELDS(at, target, offset)
        bool operator==(const Pointer&) const = default;
    };

    std::string name;   ///< For a variable, its name in the PTX
    std::string scalar; ///< The parameter's or the variable's bytes, unless it is a buffer
    std::optional<Contents> buffer;
    std::optional<TextureLayout> texture; ///< Set if the kernel gets a texture object over the buffer
    bool mayBeWritten = false;
    std::optional<Contents> expected;
    double tolerance = 0;
    bool dump = false; ///< Whether to return the buffer after the launch
    Role role = Role::Parameter;
    std::vector<Pointer> pointers;
    bool isUnset = false; ///< Whether a script has only allocated the buffer, so that its contents mean nothing
    GG_FIELDS(name, scalar, buffer, texture, mayBeWritten, expected, tolerance, dump, role, pointers, isUnset)

    bool operator==(const BoundArgument&) const = default;
};

/// The spec's argument for each parameter, or an empty one. Named arguments take their parameters, a later one
/// replacing an earlier; the others fill the rest in order. What fits nowhere goes to `rest`.
std::vector<Argument> argumentsInOrder(const LaunchSpec& spec, const std::vector<Parameter>& parameters,
                                       std::vector<Argument>& rest);

/// The buffer with this name or position.
const BoundArgument& findBuffer(const std::vector<BoundArgument>& arguments, std::string_view nameOrPosition);
inline BoundArgument& findBuffer(std::vector<BoundArgument>& arguments, std::string_view nameOrPosition) {
    return const_cast<BoundArgument&>(findBuffer(std::as_const(arguments), nameOrPosition));
}

} // namespace gg
