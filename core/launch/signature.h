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
    std::optional<Element> pointee; ///< For a struct, that of its first field
    std::int64_t pointeeBytes = 0;  ///< 0 if not known
    std::vector<Parameter> fields;  ///< An aggregate's scalars and pointers, if its definition could be read
    std::string symbol;             ///< A variable's name in the PTX
};

/// What a kernel needs from its launch.
struct Signature {
    std::vector<Parameter> parameters;
    std::vector<Parameter> variables; ///< The __constant__ and __device__ ones that it uses
    int dimensions = 1;               ///< Of the indices that it reads
    bool usesDynamicShared = false;
    std::optional<Dim3> blockBound; ///< From __launch_bounds__, or as required
    bool requiresBound = false;
};

} // namespace gg
