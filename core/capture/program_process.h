#pragma once

#include "core/capture/capture.h"

namespace gg {

/// Takes the flags of open(). A file that is made is for this user alone.
Descriptor openFile(const Path& path, int flags);

/// Runs `env` with these words, which are variables and then a program, and with the request's arguments, input and
/// working folder. Returns the exit code. A stop interrupts the program, and kills it if it has not ended a little
/// later.
int runProgram(const std::vector<std::string>& words, const TempFolder& folder, const ProgramRequest& request,
               const ProgressListener& listener, std::string& output, const std::stop_token& stop);

} // namespace gg
