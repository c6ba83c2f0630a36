#pragma once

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

} // namespace gg

/// A missing key keeps the member's default, which lets a format gain members and still read older files.
template <gg::HasFields T> struct nlohmann::adl_serializer<T> {
    static void to_json(gg::Json& json, const T& value) {
        forEachField(value, [&](const std::string& name, const auto& field) { json[name] = field; });
    }
    static void from_json(const gg::Json& json, T& value) {
        forEachField(value, [&](const std::string& name, auto& field) {
            if (json.contains(name)) json.at(name).get_to(field);
        });
    }

private:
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
