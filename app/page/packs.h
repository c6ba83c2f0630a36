#pragma once

#include "core/base/json.h"

#include <QString>

#include <map>
#include <span>

namespace gg::page {

/// The large parts of a page. Each is deflated on its own, so the player unpacks only what it shows.
class Packs {
public:
    /// Returns the pack's number. Equal contents share one.
    int add(const Json& contents);
    /// In the order of their numbers, each in base 64.
    Json json() const;

private:
    std::map<std::string, int> numbers_;
};

/// Whole numbers in rows. A column holds each row's difference from the row before, which deflates well.
class NumberTable {
public:
    /// A row may be shorter than others.
    void add(std::span<const std::int64_t> row);
    const std::vector<std::vector<std::int64_t>>& columns() const { return columns_; }

private:
    std::vector<std::vector<std::int64_t>> columns_;
    std::vector<std::int64_t> last_;
    std::size_t rowCount_ = 0;
};

inline Json jsonOf(const QString& text) { return text.toStdString(); }

} // namespace gg::page
