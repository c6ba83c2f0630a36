#pragma once

#include "core/replay/variable_index.h"

namespace gg::steps {

/// Some bytes that a thread can name.
struct Location {
    enum class Kind {
        Nowhere,
        Array,
        Variable, ///< `target` is a holder, or `none` for a variable that is never set.
        Constant  ///< `target` is a variable of the script.
    };

    Kind kind = Kind::Nowhere;
    Index target = 0;
    std::int64_t offset = 0;
    int thread = 0;

    Location operator+(std::int64_t bytes) const { return {kind, target, offset + bytes, thread}; }
    bool operator==(const Location&) const = default;
};

struct Reading {
    enum class State {
        Known,
        Unset,
        Unknown ///< It has a value, which was not recorded.
    };

    State state = State::Unknown;
    Bits bits = 0;
    std::optional<Node> writer; ///< Nothing for a constant, and for what was there before the launch
};

/// An array as it is shown.
struct ArrayLook {
    std::string name;
    int type = 0;
    std::int64_t elementBytes = 1, count = 0;
    std::vector<std::int64_t> shape; ///< The one that its elements are named by; empty for a single value
    std::int64_t width = 0;          ///< Of its rows, in elements; 0 if it is a plain list
    bool isBuffer = false;
};

/// One block's recorded steps, indexed so that any value at any time is found at once. Nothing is run again, so going
/// back costs what going on does. It never changes, so any thread may use it.
class Replay {
public:
    Replay(std::shared_ptr<const Stage> sharedStage, std::shared_ptr<const BlockSteps> sharedBlock);
    Replay(const Replay&) = delete;
    Replay& operator=(const Replay&) = delete;

    /// At most 8 bytes.
    Reading read(const Location& location, std::int64_t bytes, Time time) const;
    /// What a pointer leads to, which may be past the end of an array.
    Location locate(Bits address, Index frame, int thread) const;
    Location locationOf(int variable, Index frame, int thread) const;
    /// What a load, a store or an assignment touched.
    Location locationOf(Node node) const;

    /// The number by which a block of the same cluster knows one of this block's arrays.
    Index arrayFor(std::int64_t other, Index array) const;

    int threadCount() const { return static_cast<int>(stage.shape.block.volume()); }
    const Type& type(int number) const { return script.types[number]; }

private:
    std::shared_ptr<const Stage> stage_;
    std::shared_ptr<const BlockSteps> block_;

public:
    const Stage& stage;
    const Script& script;
    const BlockSteps& block;
    const MemoryIndex memory;
    const Timeline timeline;
    const VariableIndex variables;
    const std::vector<ArrayLook> looks; ///< For each array

private:
    std::vector<ArrayLook> findLooks() const;
    std::optional<Node> writerOf(const Location& location, Time time) const;
};

/// The position of the plain type for an element. A stage's script has one for each.
int numberType(const Script& script, Element element);

} // namespace gg::steps
