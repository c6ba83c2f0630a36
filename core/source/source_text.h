#pragma once

#include "core/launch/spec.h"

namespace gg {

/// These read enough of C++ to find comments, literals and declarations. They do not run the preprocessor, so a
/// declaration may be missed, which costs a parameter's name or a guess at its argument.

/// A comment or a literal, with its quotes or other marks.
struct Passage {
    enum class Kind { Comment, Literal, RawLiteral };

    Kind kind;
    std::string_view text;
};

std::vector<Passage> passagesOf(std::string_view text);

/// With a line feed for each carriage return that ends a line by itself, as compilers count lines.
std::string withLineFeeds(std::string_view text);

/// The text with blanks in place of its comments and strings. Everything else keeps its position and its line.
std::string codeOf(std::string_view source);

/// The source without the comments that a compiler surely passes over, and without the blanks around them. Two sources
/// for which this is the same compile alike, line by line.
std::string withoutRemarks(std::string_view source);

/// The same code with blanks in place of the preprocessor's lines too.
std::string withoutDirectives(std::string code);

/// The next place where `word` stands as a whole word, or npos.
std::size_t findWord(std::string_view code, std::string_view word, std::size_t from = 0);
inline bool hasWord(std::string_view code, std::string_view word) { return findWord(code, word) != std::string::npos; }

/// The position after the bracket that closes the one at `open`.
std::size_t afterBrackets(std::string_view code, std::size_t open, char closing);

/// The declarations and definitions in `code`, inside its namespaces too, without the preprocessor's lines.
std::vector<std::string_view> itemsOf(std::string_view code);

/// The user's headers that a source includes, directly or not.
std::vector<Source> headersOf(const Source& source, const std::vector<std::string>& includes);

/// Each template kernel with plausible arguments, as in "sgemm<float, 32>".
std::vector<std::string> templateKernelsIn(std::string_view code);

} // namespace gg
