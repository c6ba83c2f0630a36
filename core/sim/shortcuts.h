#pragma once

#include "core/sim/action.h"

#include <vector>

namespace gg::sim {

struct Program;

/// Lets a warp run a stretch of ops that cannot jump with one call for each, and without those whose results are the
/// same in every block.
class Shortcuts {
public:
    struct Stride {
        Action::Call call;
        const void* state;
        std::uint32_t pc; ///< After its op
    };
    /// From an op to the next one that needs the interpreter's full care, which may be the same.
    struct Way {
        const Stride* first = nullptr;
        const Stride* last = nullptr;
        std::uint32_t end = 0;
    };

    Shortcuts() = default;
    /// With `isObserved`, each step of the source is told to the block's observer.
    Shortcuts(const Program& program, bool isObserved);
    Shortcuts(Shortcuts&&) = default;
    Shortcuts& operator=(Shortcuts&&) = default;

    const Way* ways() const { return ways_.data(); }

private:
    std::vector<Stride> strides_;
    std::vector<Way> ways_; ///< By op
};

/// Finds the ops whose results depend only on the launch and, if each warp has its own registers, on the thread's place
/// in its block. They are run only once.
void findSettled(Program& program);

} // namespace gg::sim
