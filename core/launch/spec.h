#pragma once

#include "core/base/files.h"
#include "core/launch/expression.h"
#include "core/launch/prebuilt.h"
#include "core/launch/shape.h"

#include <memory>
#include <optional>

namespace gg {

/// This mark is taken off a source's text when the file is read.
constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";

struct Source {
    std::string name; ///< The file's name, whose ending gives the language
    std::string text;
    Path folder;                      ///< For includes. It is not saved: a trace is handed to others.
    std::optional<Prebuilt> prebuilt; ///< Set for Python, whose text Gridglass only shows
    GG_FIELDS(name, text, prebuilt)

    static Source read(const Path& path);
    bool isOfSameFile(const Source& other) const { return name == other.name && folder == other.folder; }
    bool operator==(const Source&) const = default;
};

inline bool isPython(const Source& source) { return source.prebuilt || endingOf(source.name) == ".py"; }

/// A named value for expressions, shown as a slider when it has a range or choices.
struct Variable {
    std::string name;
    std::string value; ///< An expression in the variables before it
    std::string label;
    std::int64_t min = 0, max = 0, step = 1;
    std::vector<std::int64_t> choices; ///< The only values allowed, if any
    bool isMacro = false;              ///< The compiler gets it too, as -D
    GG_FIELDS(name, value, label, min, max, step, choices, isMacro)
};

struct Argument {
    std::string name; ///< Empty when given by position
    std::string spec;
    bool isGuessed = false;
    bool isFromSource = false; ///< Whether a guess has its value, or a buffer's size, from the source's own launch
    GG_FIELDS(name, spec, isGuessed, isFromSource)
};

/// What a buffer should hold after the launch.
struct Expectation {
    std::string buffer;
    std::string value;               ///< An expression in `i` and the arguments, @FILE, or reference(...)
    std::optional<double> tolerance; ///< Without one, it is what rounding may cost the buffer's type.
    GG_FIELDS(buffer, value, tolerance)
};

struct LessonText {
    std::string id, title, summary, prompt;
    GG_FIELDS(id, title, summary, prompt)
};

/// A callout or a highlight. It is tied to a thing and not to a place, so it follows that thing when the launch
/// changes.
struct Note {
    std::string on;   ///< Such as "block 5", "sm 1", "line 3" or "out[22]"
    std::string text; ///< Empty for a highlight
    GG_FIELDS(on, text)

    bool operator==(const Note&) const = default;
};

/// What a teacher has written on the figures of a launch.
struct Annotations {
    std::string title;
    std::vector<Note> notes;
    GG_FIELDS(title, notes)

    bool operator==(const Annotations&) const = default;
};

struct BoundArgument;
using Snapshot = std::vector<BoundArgument>;

using AxisExpressions = std::array<std::string, 3>;

/// What was guessed for a grid or a block. It counts as a guess for as long as the user leaves it as it is.
struct GuessedAxes {
    AxisExpressions axes;
    bool isFromSource = false;
    GG_FIELDS(axes, isFromSource)
};

/// Everything that says what to run, as the user or a lesson wrote it.
struct LaunchSpec {
    Source source;
    std::string kernel; ///< May be empty when the source has one
    std::vector<std::string> includes, defines;
    std::vector<Variable> variables;
    AxisExpressions grid{"1", "1", "1"}, block{"1", "1", "1"};
    std::optional<Dim3> freeGrid; ///< Stands in for `grid`, which is kept so that it can be followed again
    std::string shared = "0";
    std::optional<AxisExpressions> cluster; ///< Unless it is more than one block, the kernel's __cluster_dims__ hold.
    std::optional<GuessedAxes> guessedGrid, guessedBlock, guessedShared;
    std::vector<Argument> arguments;
    std::vector<Expectation> expected;
    LessonText lesson;
    Annotations annotations;
    std::shared_ptr<const Snapshot>
        captured; ///< From a program; it serves the parameters that `arguments` does not name
    GG_FIELDS(source, kernel, defines, variables, grid, block, freeGrid, shared, guessedGrid, guessedBlock,
              guessedShared, arguments, expected, lesson, annotations, cluster)

    /// These are null unless that part of the shape is still as it was guessed.
    const GuessedAxes* gridGuess() const {
        return guessedGrid && guessedGrid->axes == grid && !freeGrid ? &*guessedGrid : nullptr;
    }
    const GuessedAxes* blockGuess() const {
        return guessedBlock && guessedBlock->axes == block ? &*guessedBlock : nullptr;
    }
    const GuessedAxes* sharedGuess() const {
        return guessedShared && guessedShared->axes[0] == shared ? &*guessedShared : nullptr;
    }

    const Variable* variable(std::string_view name) const;
    /// Changes a variable's value, or adds the variable.
    void set(const std::string& name, const std::string& value);
    /// Says what a buffer should hold, in place of what was said before. An empty value says nothing.
    void expect(const std::string& buffer, const std::string& value);
    /// What a slider or a sweep moves: a variable, "shared", or an axis such as "block.x". If a variable gives that
    /// axis, it is the variable that changes.
    void move(const std::string& name, const std::string& value);
};

/// Reads "X[,Y[,Z]]", "256x4", "(16, 16)" and "dim3(16,16)".
AxisExpressions parseAxes(std::string_view text);

/// Without the axes at the end that are 1.
std::string axesText(const AxisExpressions& axes);

/// Reads "[NAME=]SPEC".
Argument parseArgument(std::string_view text);

/// A spec's expressions with their values. The shape may still be more than a GPU allows.
struct Evaluated {
    Shape shape;
    Scope scope;
    std::vector<std::string> defines; ///< The spec's, and its macro variables
};

Evaluated evaluate(const LaunchSpec& spec);
/// Without the shape, which a whole program does not use.
Evaluated evaluateVariables(const LaunchSpec& spec);

} // namespace gg
