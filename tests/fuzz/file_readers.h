#pragma once

#include <map>
#include <string>
#include <string_view>

namespace gg::test {

using Readers = std::map<std::string, void (*)(std::string_view)>;

/// The readers of files that users write or are handed, by their names. Each may throw Refusal.
Readers fileReaders();

} // namespace gg::test
