#pragma once

#include "core/base/error.h"
#include "core/base/fields.h"
#include "core/base/text.h"

#include <nlohmann/json.hpp>

#include <optional>

namespace gg {

using Json = nlohmann::ordered_json;

/// Kernels may print any bytes; those that are not UTF-8 become U+FFFD.
inline std::string jsonText(const Json& json, int indent = -1) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// As the command line prints it.
inline std::string printed(const Json& json) { return jsonText(json, 2) + "\n"; }

} // namespace gg

/// The library would cast any real number to a whole one, which is undefined for most of them.
template <class T>
    requires std::integral<T> || std::is_enum_v<T>
struct nlohmann::adl_serializer<T> {
    template <class AnyJson> static void to_json(AnyJson& json, T value) { nlohmann::to_json(json, value); }
    template <class AnyJson> static void from_json(const AnyJson& json, T& value) {
        if (json.is_number_float()) throw gg::Refusal("it is damaged: {} stands for a whole number", json.dump());
        nlohmann::from_json(json, value);
    }
};

/// A missing key keeps the member's default, which lets a format gain members and still read older files.
template <gg::HasFields T> struct nlohmann::adl_serializer<T> {
    static void to_json(gg::Json& json, const T& value) {
        forEachField(value, [&](const std::string& name, const auto& field) { json[name] = field; });
    }
    static void from_json(const gg::Json& json, T& value) {
        if (!json.is_object()) throw gg::Refusal("it is damaged: a {} stands for an object", json.type_name());
        forEachField(value, [&](const std::string& name, auto& field) {
            if (json.contains(name)) json.at(name).get_to(field);
        });
    }

    static void forEachField(auto& value, const auto& visit) {
        static const auto names = gg::splitList(T::fieldNames);
        auto name = names.begin();
        std::apply([&](auto&... field) { (visit(*name++, field), ...); }, value.fields());
    }
};

template <class T> struct nlohmann::adl_serializer<std::optional<T>> {
    static void to_json(gg::Json& json, const std::optional<T>& value) { json = value ? gg::Json(*value) : gg::Json(); }
    static void from_json(const gg::Json& json, std::optional<T>& value) {
        value = json.is_null() ? std::nullopt : std::optional(json.get<T>());
    }
};

/// A column holds each row's difference from the row before, which is mostly small and compresses well.
template <gg::TableRow T> struct nlohmann::adl_serializer<std::vector<T>> {
    static void to_json(gg::Json& json, const std::vector<T>& rows) {
        std::array<gg::Json::array_t, columnCount> columns;
        std::array<std::uint64_t, columnCount> last{};
        for (const T& row : rows) {
            std::size_t k = 0;
            adl_serializer<T>::forEachField(row, [&](const std::string&, const auto& field) {
                const auto value = static_cast<std::uint64_t>(field);
                columns[k].emplace_back(static_cast<std::int64_t>(value - std::exchange(last[k], value)));
                ++k;
            });
        }
        auto* column = columns.data();
        const T names{};
        adl_serializer<T>::forEachField(
            names, [&](const std::string& name, const auto&) { json[name] = std::move(*column++); });
    }

    static void from_json(const gg::Json& json, std::vector<T>& rows) {
        rows.resize(json.empty() ? 0 : json.front().size());
        std::array<std::uint64_t, columnCount> sums{};
        for (std::size_t row = 0; row < rows.size(); ++row) {
            auto* sum = sums.data();
            adl_serializer<T>::forEachField(rows[row], [&]<class Field>(const std::string& name, Field& field) {
                if (const auto column = json.find(name); column != json.end())
                    field = static_cast<Field>(*sum += column->at(row).template get<std::int64_t>());
                ++sum;
            });
        }
    }

private:
    static constexpr std::size_t columnCount = std::tuple_size_v<decltype(T().fields())>;
};
