#pragma once

#include <QImage>

#include <functional>
#include <string>

namespace gg {

/// A looping animation that rests on its last frame for a moment. `frame` is asked for some frames twice, and may
/// throw.
std::string encodeGif(std::size_t frames, int centisecondsEach, const std::function<QImage(std::size_t)>& frame);

} // namespace gg
