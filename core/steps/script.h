#pragma once

#include "core/launch/element.h"
#include "core/launch/spec.h"

/// What the compiler says of a kernel's source: its types, scopes and variables. They refer to each other by their
/// positions in the script's lists, and -1 stands for none.
namespace gg::steps {

struct Member {
    std::string name; ///< Empty for a base class or a nameless union, whose own members count as the struct's
    int type = 0;
    std::int64_t offset = 0;    ///< In bytes. An enumerator keeps its value here.
    int firstBit = 0, bits = 0; ///< For a bit field
    GG_FIELDS(name, type, offset, firstBit, bits)
    bool operator==(const Member&) const = default;
};

struct Type {
    enum class Kind { Unknown, Number, Bool, Enum, Pointer, Reference, Struct, Array };

    Kind kind = Kind::Unknown;
    std::string name;
    std::int64_t bytes = 0;
    Element element = Element::U8; ///< For a number or an enum. A number of 16 bytes has that of its upper half.
    int target = -1;               ///< An array's elements, or what a pointer or a reference leads to
    std::int64_t count = 0;        ///< An array's length
    std::vector<Member> members;
    GG_FIELDS(kind, name, bytes, element, target, count, members)
    bool operator==(const Type&) const = default;
};

/// A function, one place where a function was inlined, or a pair of braces. A parent comes before what it holds.
struct CodeScope {
    int parent = -1;
    std::string function; ///< Empty for braces
    GG_FIELDS(parent, function)
    bool operator==(const CodeScope&) const = default;
};

/// A variable that each thread has to itself.
struct ThreadVariable {
    std::string name;
    int type = 0, scope = 0;
    int line = 0; ///< Where it is declared
    bool isParameter = false;
    bool isFollowed = true; ///< If not, the compiler keeps it in a way that Gridglass cannot read.
    std::string constant;   ///< Its bytes, if the compiler has worked them out
    GG_FIELDS(name, type, scope, line, isParameter, isFollowed, constant)
    bool operator==(const ThreadVariable&) const = default;
};

/// A __shared__, __constant__ or __device__ variable.
struct StaticVariable {
    std::string name, symbol;
    int type = 0;
    GG_FIELDS(name, symbol, type)
    bool operator==(const StaticVariable&) const = default;
};

struct Script {
    std::vector<Source> files; ///< The user's own, of which the kernel's is the first
    std::vector<Type> types;
    std::vector<CodeScope> scopes;
    std::vector<ThreadVariable> variables;
    std::vector<StaticVariable> statics;
    GG_FIELDS(files, types, scopes, variables, statics)
    bool operator==(const Script&) const = default;

    /// Whether `inner` is `outer`, or lies within it.
    bool encloses(int outer, int inner) const {
        while (inner > outer) inner = scopes[inner].parent;
        return inner == outer;
    }

    /// The innermost function around a scope.
    int functionOf(int scope) const {
        while (scope >= 0 && scopes[scope].function.empty()) scope = scopes[scope].parent;
        return scope;
    }
};

} // namespace gg::steps
