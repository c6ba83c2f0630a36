#include "app/page/packs.h"

#include <QByteArray>

namespace gg::page {

int Packs::add(const Json& contents) {
    constexpr int qtHeaderBytes = 4; // What follows them is the zlib stream that browsers read.
    const QByteArray packed = qCompress(QByteArray::fromStdString(jsonText(contents))).mid(qtHeaderBytes);
    return numbers_.try_emplace(packed.toBase64().toStdString(), static_cast<int>(numbers_.size())).first->second;
}

Json Packs::json() const {
    Json::array_t all(numbers_.size());
    for (const auto& [text, number] : numbers_) all[number] = text;
    return all;
}

void NumberTable::add(std::span<const std::int64_t> row) {
    if (row.size() > columns_.size()) {
        columns_.resize(row.size(), std::vector<std::int64_t>(rowCount_));
        last_.resize(row.size());
    }
    for (std::size_t k = 0; k < columns_.size(); ++k)
        columns_[k].push_back(k < row.size() ? row[k] - std::exchange(last_[k], row[k]) : 0);
    ++rowCount_;
}

} // namespace gg::page
