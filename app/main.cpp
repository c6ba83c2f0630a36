#include "app/cli/commands.h"
#include "core/base/i18n.h"
#include "core/base/signals.h"

#include <cstdio>

int main(int count, char** words) {
    try {
        gg::tidyUpOnSignals();
        gg::useCatalogsIn(gg::dataPath("locale"));
        return std::visit([](const auto& command) { return gg::cli::execute(command); },
                          gg::cli::parseCommandLine(count, words));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "gridglass: %s\n", error.what());
        return gg::cli::Refused;
    }
}
