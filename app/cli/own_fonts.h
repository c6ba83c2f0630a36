#pragma once

namespace gg::cli {

/// A wheel brings its own fonts and their settings, since the computer may have neither. This selects them, if there
/// are any, and must be called before Qt starts.
void useOwnFonts();

} // namespace gg::cli
