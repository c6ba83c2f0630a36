#pragma once

#include <optional>
#include <string>
#include <string_view>

/// The container in which nvcc keeps a module's PTX beside its machine code.
namespace gg::ptx {

constexpr std::string_view fatBinaryMagic = "\x50\xed\x55\xba";

/// The size that a fat binary's header gives, with the header.
std::size_t sizeOfFatBinary(const char* start);

/// Null if it holds no PTX that is not compressed. Throws Refusal if it is damaged.
std::optional<std::string> ptxInFatBinary(std::string_view bytes);

} // namespace gg::ptx
