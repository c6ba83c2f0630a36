#pragma once

#include "app/figures/scene.h"
#include "app/page/packs.h"

namespace gg::page {

/// The tip and the SM of each block, or of every so-manieth. The tips differ only in their numbers, so each is kept as
/// one of a few forms and the numbers that fill it.
Json blockTipsOf(const Run& run, std::int64_t stride);

} // namespace gg::page
