#pragma once

#include "core/launch/expression.h"
#include "core/replay/replay.h"

/// Bytes as the values and the names that the source has for them.
namespace gg::steps {

/// A number, a pointer or another plain value within a larger one.
struct Part {
    std::string path; ///< What follows the whole's name, such as ".position[2]"
    int type = 0;
    std::int64_t offset = 0;
    int firstBit = 0, bits = 0;
};

/// The first `most` of a type's parts, in the order of the source.
std::vector<Part> partsOf(const Script& script, int type, std::size_t most);
/// The part that holds a byte.
Part partAt(const Script& script, int type, std::int64_t offset);

struct Value : Reading {
    int type = 0;
    Bits upperBits = 0; ///< Of a number with 16 bytes

    bool isKnown() const { return state == State::Known; }
};

Value valueOf(const Replay& replay, const Location& whole, const Part& part, Time time);

/// What a name in the source stands for.
struct Named {
    Location location;
    int type = 0;
};

/// A reference stands for what it refers to.
Named variableAt(const Replay& replay, int variable, Index frame, int thread, Time time);
Named elementAt(const Replay& replay, Index array, std::int64_t index);

/// For a value that is known.
Number numberOf(const Script& script, const Value& value);

struct Wording {
    int digits = 0;  ///< For a real; 0 for as many as tell it from its neighbours
    Index frame = 0; ///< Whose local variables a pointer may lead to
};

/// "2.5", "true", "Green", "&a[12]", or words that say why there is no value.
std::string textOf(const Replay& replay, const Value& value, const Wording& wording = {});
/// The same for a whole struct or array, as in "{1, 2.5}".
std::string textOf(const Replay& replay, const Named& named, Time time, const Wording& wording = {});

/// "tile[1][3]", "a[67]"
std::string elementName(const Replay& replay, Index array, std::int64_t index);
/// The plain value that is there: "p.x", "tile[1][3]"
std::string nameOf(const Replay& replay, const Location& location);
/// The value that a lane loaded, stored, assigned or was handed.
std::string textOf(const Replay& replay, Node node, int digits = 0);

/// "thread 5", "thread (5, 1)"
std::string threadName(const Replay& replay, int thread);

} // namespace gg::steps
