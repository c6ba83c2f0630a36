#pragma once

#include <optional>
#include <string>

namespace gg {

/// The source of a PyTorch extension with blanks in place of PyTorch's headers and of its host functions. The kernels
/// then compile in a moment, with no PyTorch at hand. It gives nothing for a source that does not use PyTorch.
std::optional<std::string> withoutPyTorch(std::string text);

} // namespace gg
