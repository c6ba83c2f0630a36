#pragma once

#include "app/cli/command_line.h"

/// Keeps a subcommand from overwriting what it reads, or what it has just written.
namespace gg::cli {

/// The source's own file, and the user's headers that it includes.
std::vector<Path> inputsOf(const Source& source, const std::vector<std::string>& includes);
/// Those, and the files that the launch's arguments name.
std::vector<Path> inputsOf(const LaunchSpec& spec);
/// Those, and the launch file or lesson that the spec came from.
std::vector<Path> inputsOf(const LaunchOptions& launch, const LaunchSpec& spec);

/// Throws a Refusal if an output is the same file as an input or as another output, also by way of a link. An empty
/// path stands for an option that was not given.
void checkOutputs(const std::vector<Path>& outputs, const std::vector<Path>& inputs);

} // namespace gg::cli
