#pragma once

#include "core/base/fields.h"
#include "core/launch/element.h"

#include <string>
#include <vector>

namespace gg {

/// What a Python framework has made of one kernel. It travels with the source, so that the kernel can run again where
/// there is no Python.
struct Prebuilt {
    /// A parameter of the PTX. Numba passes an array as many of them.
    struct Parameter {
        std::string name;
        Element element = Element::I64; ///< Its type, or what it points to
        bool isPointer = false;
        bool isImplied = false; ///< Whether the framework adds it to those that the user wrote
        GG_FIELDS(name, element, isPointer, isImplied)

        bool operator==(const Parameter&) const = default;
    };

    std::string compiler; ///< Such as "Numba"
    int line = 0;         ///< Of the kernel's heading
    std::string ptx;
    std::string markedPtx; ///< With the marks that core/debug/marked_code.h reads; empty if there is no such build
    std::vector<Parameter> parameters;
    std::string note;
    GG_FIELDS(compiler, line, ptx, markedPtx, parameters, note)

    bool operator==(const Prebuilt&) const = default;
};

} // namespace gg
