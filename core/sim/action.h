#pragma once

#include "core/base/lanes.h"

#include <memory>

namespace gg::sim {

class Warp;

/// What an instruction does to the lanes that run it. Unlike a std::function it can be taken apart, so that running it
/// is a single jump.
class Action {
public:
    using Call = void (*)(const void* state, Warp&, Mask);

    Action() = default;
    Action(std::nullptr_t) {}
    template <class Body>
        requires(!std::is_same_v<Body, Action> && std::is_invocable_v<const Body&, Warp&, Mask>)
    Action(Body body)
        : Action(std::move(body),
                 [](const void* state, Warp& warp, Mask lanes) { (*static_cast<const Body*>(state))(warp, lanes); }) {}
    /// `calling` gets the address of the body.
    template <class Body>
    Action(Body body, Call calling)
        : call_(calling), state_(static_cast<const void*>(new Body(std::move(body))), &destroy<Body>) {}

    explicit operator bool() const { return call_ != nullptr; }
    void operator()(Warp& warp, Mask lanes) const { call_(state_.get(), warp, lanes); }
    Call call() const { return call_; }
    const void* state() const { return state_.get(); }

private:
    template <class Body> static void destroy(const void* state) { delete static_cast<const Body*>(state); }

    Call call_ = nullptr;
    std::shared_ptr<const void> state_;
};

} // namespace gg::sim
