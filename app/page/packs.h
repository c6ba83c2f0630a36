#pragma once

#include "core/base/json.h"

#include <QImage>

#include <map>
#include <span>

namespace gg::page {

/// The large parts of a page. Each is deflated on its own, so the player unpacks only what it shows.
class Packs {
public:
    /// Returns the pack's number. Equal contents share one.
    int add(const Json& contents);
    /// The same for a picture, which is kept as a PNG. Many films show the same one.
    int add(const QImage& image);

    /// In the order of their numbers, each in base 64.
    Json json() const;
    std::size_t bytes() const { return bytes_; }

private:
    int keep(const QByteArray& packed);

    std::map<std::string, int> numbers_;
    std::map<QByteArray, int> pictureNumbers_; ///< By the hash of their pixels
    std::size_t bytes_ = 0;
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
