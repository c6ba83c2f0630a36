#pragma once

namespace gg::cli {

/// Drops what Qt prints while it tries Wayland, which looks like an error and is none. If Qt then cannot open any
/// display, the program ends with a refusal where Qt would abort it.
void filterQtMessages();

} // namespace gg::cli
