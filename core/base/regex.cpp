#include "core/base/regex.h"

#include <regex>

namespace gg {

struct Regex::Automaton {
    std::regex regex;
};

Regex::Regex(const std::string& pattern) : automaton_(new Automaton{std::regex(pattern)}) {}

std::optional<Regex::Groups> Regex::matchWhole(const std::string& text) const {
    std::smatch match;
    if (!std::regex_match(text, match, automaton_->regex)) return std::nullopt;
    return Groups(match.begin(), match.end());
}

std::optional<Regex::Groups> Regex::find(const std::string& text) const {
    std::smatch match;
    if (!std::regex_search(text, match, automaton_->regex)) return std::nullopt;
    return Groups(match.begin(), match.end());
}

std::vector<Regex::Groups> Regex::findAll(const std::string& text) const {
    std::vector<Groups> matches;
    for (std::sregex_iterator match(text.begin(), text.end(), automaton_->regex), end; match != end; ++match)
        matches.emplace_back(match->begin(), match->end());
    return matches;
}

std::string Regex::replaceAll(const std::string& text, const std::string& replacement) const {
    return std::regex_replace(text, automaton_->regex, replacement);
}

} // namespace gg
