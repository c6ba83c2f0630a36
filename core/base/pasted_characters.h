#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gg {

/// A sentence for each character of a line that looks like code but is not, as slides and web pages leave them: a
/// no-break space, a curly quote, a dash and so on. It gives the column, the character and what to type instead.
/// `code` is the line with blanks in place of the parts where any character is allowed.
std::vector<std::string> pastedCharactersIn(std::string_view line, std::string_view code);

} // namespace gg
