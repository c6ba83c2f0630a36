#pragma once

#include "core/device/finding.h"
#include "core/launch/spec.h"
#include "core/source/variables.h"

#include <map>

namespace gg::runtime {

/// What the program's own files say at a line, and how a message names that line.
class ProgramText {
public:
    explicit ProgramText(std::vector<Source> files);

    /// Null if it is not one of the program's own.
    const Source* fileNamed(const std::string& name) const;
    /// The line, with its file named as the program's own are.
    SourceLine lineIn(const std::string& file, int line) const {
        const Source* own = fileNamed(file);
        return {own ? own->name : file, line};
    }
    /// All of the files, one after another.
    std::string allText() const;
    /// "line 7", or "line 7 of util.cu" in any file but the first.
    std::string text(const SourceLine& place) const;
    /// The same to begin a sentence with: "On line 7".
    std::string on(const SourceLine& place) const;

    bool isInDestructor(const SourceLine& place) const;
    bool areInOneFunction(const SourceLine& first, const SourceLine& second) const;
    /// Whether the statements on a line have this text.
    bool has(const SourceLine& place, std::string_view part) const;
    /// Whether a size has a sizeof, also by way of the variables and macros that it names.
    bool hasSizeof(const std::string& size, const SourceLine& place) const;
    const std::optional<VariableType>& typeOf(const std::string& variable, const SourceLine& place) const;

protected:
    /// Without comments and directives. It is empty for a file that is not the program's own.
    std::string_view codeIn(const std::string& file) const;

private:
    bool leadsToSizeof(const std::string& size, const SourceLine& place) const;

    std::vector<Source> files_;
    std::map<std::string, std::string> code_;
    mutable std::map<std::pair<std::string, SourceLine>, std::optional<VariableType>> types_;
    mutable std::map<std::pair<std::string, SourceLine>, bool> sizeofs_;
};

} // namespace gg::runtime
