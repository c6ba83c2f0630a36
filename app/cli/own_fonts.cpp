#include "app/cli/own_fonts.h"

#include "core/base/error.h"
#include "core/base/files.h"

#include <fontconfig/fontconfig.h>

#include <memory>

namespace gg::cli {

void useOwnFonts() {
    const Path file = dataPath("fonts/fonts.conf");
    if (!exists(file)) return;
    // FONTCONFIG_FILE would do the same, but the programs that Gridglass starts would inherit it.
    const std::unique_ptr<FcConfig, decltype(&FcConfigDestroy)> settings(FcConfigCreate(), FcConfigDestroy);
    if (FcConfigParseAndLoad(settings.get(), reinterpret_cast<const FcChar8*>(file.c_str()), FcTrue) == FcFalse ||
        FcConfigSetCurrent(settings.get()) == FcFalse)
        throw Refusal("the fonts that {} names cannot be loaded; install Gridglass again", file.string());
}

} // namespace gg::cli
