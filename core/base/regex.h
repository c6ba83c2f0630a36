#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gg {

/// A regular expression in ECMAScript's syntax. It hides std::regex, which takes each file that uses it ten seconds to
/// compile. Matching uses stack for each character of a repetition, so callers bound the length of users' text.
class Regex {
public:
    /// The whole match, and then each group's text, which is empty if the group took no part.
    using Groups = std::vector<std::string>;

    explicit Regex(const std::string& pattern);

    std::optional<Groups> matchWhole(const std::string& text) const;
    std::optional<Groups> find(const std::string& text) const;
    std::vector<Groups> findAll(const std::string& text) const;
    /// In `replacement`, $1 stands for the first group.
    std::string replaceAll(const std::string& text, const std::string& replacement) const;

private:
    struct Automaton;
    std::shared_ptr<const Automaton> automaton_;
};

} // namespace gg
