#pragma once

#include "core/base/error.h"
#include "core/base/json.h"

namespace gg {

/// Follows only how deep a document goes, and how much it claims to hold.
class NestingCheck : public nlohmann::json_sax<Json> {
public:
    explicit NestingCheck(std::size_t bytes) : bytes_(bytes) {}

    bool start_object(std::size_t count) override { return start_array(count); }
    bool start_array(std::size_t count) override {
        if (++depth_ > 64) throw Refusal("it is damaged: a section is nested too deeply");
        if (count != std::string::npos && count > bytes_)
            throw Refusal("it is damaged: a list is longer than its section");
        return true;
    }
    bool end_object() override { return end_array(); }
    bool end_array() override { return --depth_ >= 0; }

    bool null() override { return true; }
    bool boolean(bool) override { return true; }
    bool number_integer(number_integer_t) override { return true; }
    bool number_unsigned(number_unsigned_t) override { return true; }
    bool number_float(number_float_t, const string_t&) override { return true; }
    bool string(string_t&) override { return true; }
    bool binary(binary_t&) override { return true; }
    bool key(string_t&) override { return true; }
    bool parse_error(std::size_t, const std::string&, const Json::exception&) override { return false; }

private:
    std::size_t bytes_;
    int depth_ = 0;
};

/// The library follows a document's nesting on the stack, so that is checked first.
inline Json parseSection(std::string_view bytes, Json::input_format_t format) {
    NestingCheck check(bytes.size());
    Json::sax_parse(bytes, &check, format);
    return format == Json::input_format_t::json ? Json::parse(bytes) : Json::from_msgpack(bytes);
}

} // namespace gg
