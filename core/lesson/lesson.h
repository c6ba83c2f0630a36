#pragma once

#include "core/trace/trace.h"

/// docs/lessons.md describes the file that these are read from.
namespace gg {

/// What runs before a step's change, or after it.
struct Setup {
    LaunchSpec spec;
    std::string device; ///< A preset, or empty for the learner's own device
    Path recording;     ///< Where its trace from a real GPU is, if it has one

    /// The launch with numbers in place of the variables that depend on the device, such as "2 * sms".
    LaunchSpec specOn(const DeviceInfo& target) const;
    /// Whether the trace is of this launch, however the learner came by it.
    bool isShownBy(const Trace& trace) const;
};

/// A text, and the condition on the numbers under which it is true.
struct Statement {
    std::string text, claim;
};

struct LessonStep {
    Setup before, after;
    bool runsProgram = false;

    std::string text, question;
    std::vector<std::string> choices;
    int right = 0; ///< Counted from 0
    std::string instruction;
    Statement answer;
    std::optional<Statement> measured; ///< What only a real GPU shows
    bool needsGpu = false;             ///< Whether the model's pictures would mislead

    std::string view;
    int line = 0;          ///< Where in the source the view goes, after the change
    std::int64_t pass = 1; ///< For a view of values: which time at that line
    std::string element;   ///< For the same: the one to trace back
    int warp = 0;
    std::string colouring, sweep;
    bool zooms = false;
    bool showsLastBlock = false;
    bool compares = false; ///< Whether the view is shown of both runs
};

struct Lesson {
    LaunchSpec launch;
    std::string misconception;
    std::vector<LessonStep> steps;
    Path file;

    const std::string& id() const { return launch.lesson.id; }
};

/// A lesson's id is its file's name, without a leading number. Throws Refusal.
Lesson readLesson(const Path& file);

} // namespace gg
