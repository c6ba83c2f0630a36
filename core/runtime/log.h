#pragma once

#include "core/protocol/capture_log.h"

/// The files through which the runtime and Gridglass speak.
namespace gg::runtime {

/// Throws Refusal if Gridglass did not start this program.
capture::Setup readSetup();

/// A program may have several processes that use CUDA. The first one to ask gets the log, and is the one in the trace.
bool isRecorded();
/// For a forked copy of the recorded process.
void stopRecording();
/// Does nothing in a process that is not recorded.
void writeToLog(const capture::Entry& entry);

void tellProgress(const Progress& progress);

/// Tells the user something, among the program's own output. Each text is printed only once.
void remark(const std::string& text);
/// Ends the program. What Gridglass cannot do is no error for the program to handle.
[[noreturn]] void giveUp(const std::string& message);

/// Calls the function, on a thread of its own, when Gridglass is told to stop the program.
void onInterrupt(std::function<void()> respond);

} // namespace gg::runtime
