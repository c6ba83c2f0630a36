#include "app/page/packs.h"

#include "app/render/svg.h"

#include <QCryptographicHash>

namespace gg::page {

int Packs::add(const Json& contents) {
    constexpr int qtHeaderBytes = 4; // What follows them is the zlib stream that browsers read.
    return keep(qCompress(QByteArray::fromStdString(jsonText(contents))).mid(qtHeaderBytes));
}

int Packs::add(const QImage& image) {
    const QByteArray key = QByteArray::number(image.width()) +
                           QCryptographicHash::hash({image.constBits(), image.sizeInBytes()}, QCryptographicHash::Md5);
    const auto [entry, isNew] = pictureNumbers_.try_emplace(key);
    if (isNew) entry->second = keep(compactPng(image));
    return entry->second;
}

int Packs::keep(const QByteArray& packed) {
    const auto [entry, isNew] =
        numbers_.try_emplace(packed.toBase64().toStdString(), static_cast<int>(numbers_.size()));
    if (isNew) bytes_ += packed.size();
    return entry->second;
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
