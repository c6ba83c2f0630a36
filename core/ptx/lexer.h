#pragma once

#include <string_view>
#include <vector>

namespace gg::ptx {

struct Token {
    enum class Kind {
        Name,   ///< ld, %r1, $L__BB0_2
        Dotted, ///< .global, .L2::128B, .x
        Number,
        String,
        Symbol, ///< One character of punctuation
        End
    };
    Kind kind = Kind::End;
    std::string_view text; ///< A view into the source
    int line = 0;
};

/// Drops comments, and ends the list with a token of kind End.
std::vector<Token> tokenize(std::string_view source);

} // namespace gg::ptx
