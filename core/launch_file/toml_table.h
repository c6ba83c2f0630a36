#pragma once

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/launch/expression.h"

#include <toml++/toml.h>

#include <algorithm>

namespace gg {

/// A TOML table whose mistakes are refused with their line.
class TomlTable {
public:
    template <class T> static const auto& as(const toml::node& node, std::string_view wanted) {
        if (!node.is<T>()) throw Refusal("line {}: expected {}", node.source().begin.line, wanted);
        return *node.as<T>();
    }

    TomlTable(const toml::node& node, const std::vector<std::string_view>& keys)
        : table_(as<toml::table>(node, translated("a table"))) {
        for (const auto& [key, value] : table_)
            if (std::ranges::find(keys, key.str()) == keys.end())
                throw Refusal("line {}: the key {} is not known here", key.source().begin.line, key.str());
    }

    static std::int64_t wholeOf(const toml::node& node) {
        return *as<std::int64_t>(node, translated("a whole number"));
    }
    /// Expressions may be written as bare numbers.
    static std::string textOf(const toml::node& node) {
        if (node.is_integer()) return numberText(wholeOf(node));
        if (node.is_floating_point()) return numberText(node.value_or(0.0));
        return *as<std::string>(node, translated("a string or a number"));
    }

    int line() const { return static_cast<int>(table_.source().begin.line); }
    const toml::node* find(std::string_view key) const { return table_.get(key); }
    std::string text(std::string_view key) const {
        if (!find(key)) throw Refusal("line {}: the key {} is missing", line(), key);
        return textOf(*find(key));
    }
    std::string text(std::string_view key, const std::string& otherwise) const {
        return find(key) ? text(key) : otherwise;
    }
    std::int64_t whole(std::string_view key, std::int64_t otherwise) const {
        return find(key) ? wholeOf(*find(key)) : otherwise;
    }
    bool flag(std::string_view key) const { return find(key) && *as<bool>(*find(key), translated("true or false")); }

    template <class Read> auto list(std::string_view key, Read read) const {
        std::vector<std::invoke_result_t<Read, const toml::node&>> elements;
        if (find(key))
            for (const auto& element : as<toml::array>(*find(key), translated("a list")))
                elements.push_back(read(element));
        return elements;
    }

private:
    const toml::table& table_;
};

/// The parser's description of a mistake in `text`, or the name of a pasted character that caused it.
std::string causeOf(const toml::parse_error& error, std::string_view text);

/// Gives the file's document to `read`, and puts the file's name before any refusal.
auto readTomlFile(const Path& path, const auto& read) {
    const std::string text = readFile(path, mostTextBytes);
    try {
        return read(toml::parse(text));
    } catch (const toml::parse_error& error) {
        throw Refusal("{}: line {}: {}", path.string(), error.source().begin.line, causeOf(error, text));
    } catch (const Refusal& refusal) {
        throw Refusal("{}: {}", path.string(), refusal.what());
    }
}

} // namespace gg
