#pragma once

#include "core/ptx/module.h"

/// What it takes to launch an entry, also from another one.
namespace gg::ptx {

/// The functions of CUDA's device runtime start so. A kernel's <<<...>>> calls the two below, with the arguments stored
/// in between.
constexpr std::string_view deviceRuntimePrefix = "__cudaCDP2";
constexpr std::string_view parameterBufferCall = "__cudaCDP2GetParameterBufferV2",
                           launchCall = "__cudaCDP2LaunchDeviceV2";

/// The function that an instruction calls by name. It is empty for any other instruction.
std::string_view calleeOf(const Instruction& instruction);
bool callsDeviceRuntime(const std::vector<const Function*>& functions);

/// Where each parameter lies in a buffer of them, and then where the last one ends.
std::vector<std::int64_t> parameterOffsets(const Function& entry);
/// The bytes of each parameter in such a buffer.
std::vector<std::string> argumentsIn(const char* buffer, const Function& entry);

} // namespace gg::ptx
