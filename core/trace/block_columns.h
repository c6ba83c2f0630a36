#pragma once

#include "core/device/recording.h"

namespace gg {

/// The bytes of a launch's BLKS section.
std::string encodeBlocks(const std::vector<BlockRecord>& blocks);
/// Throws Refusal unless they hold so many records. `checkRecords` says whether those make sense.
std::vector<BlockRecord> decodeBlocks(std::string_view bytes, std::int64_t count);

} // namespace gg
