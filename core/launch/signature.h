#pragma once

#include "core/launch/element.h"
#include "core/launch/shape.h"

#include <optional>
#include <string>
#include <vector>

namespace gg {

/// Something that takes a value, as far as the PTX and the source tell: a kernel's parameter, a variable of its module,
/// or a field of either.
struct Parameter {
    enum class Kind { Scalar, Pointer, PointerOrScalar, Aggregate };

    std::string name; ///< From the source; "arg0" and so on where that has none
    Kind kind = Kind::Scalar;
    Element element = Element::I32; ///< A scalar's type. PTX does not tell signed from unsigned.
    bool isBool = false;
    bool mayBeWritten = true; ///< Whether the kernel may write through it
    std::string type;         ///< As the user knows it
    std::int64_t bytes = 0, offset = 0;
    std::optional<Element> pointee; ///< What it points to; for a struct, the type of its first field
    std::int64_t pointeeBytes = 0;  ///< 0 if not known
    std::vector<Parameter> fields;  ///< An aggregate's scalars and pointers, if its definition could be read
    std::string symbol;             ///< A variable's name in the PTX
    /// Whether the source leaves no doubt about a scalar's `element`, or that all which a pointer points to is
    /// `pointee`.
    bool isExact = false;
    bool isImplied = false; ///< Whether a framework adds it to those that the user wrote
};

/// What a kernel needs from its launch.
struct Signature {
    std::vector<Parameter> parameters;
    std::vector<Parameter> variables; ///< The __constant__ and __device__ ones that it uses
    int dimensions = 1;               ///< How many axes of its indices it reads
    bool usesDynamicShared = false;
    std::optional<Dim3> blockBound; ///< The largest block that it allows, or the only one
    bool requiresBound = false;     ///< Whether it is the only one
    std::string name;               ///< Without its namespaces and template arguments
    std::optional<Dim3> cluster;    ///< Its __cluster_dims__
    bool usesClusters = false;      ///< Whether its code asks about its cluster, waits for it or reaches into it
};

} // namespace gg
