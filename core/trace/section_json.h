#pragma once

#include "core/base/error.h"
#include "core/base/json.h"

namespace gg {

/// Measures how deep a document goes and how much it holds, without building it. One byte of a file can unpack to
/// hundreds.
class SizeCheck : public nlohmann::json_sax<Json> {
public:
    explicit SizeCheck(std::size_t bytes) : bytes_(bytes) {}

    bool start_object(std::size_t count) override {
        if (++objects_ > 1 << 22) throw Refusal("a section holds more than 4,194,304 objects");
        return start_array(count);
    }
    bool start_array(std::size_t count) override {
        if (++depth_ > 64) throw Refusal("it is damaged: a section is nested more than 64 deep");
        if (count != std::string::npos && count > bytes_)
            throw Refusal("it is damaged: a list is longer than its section");
        return null();
    }
    bool end_object() override { return end_array(); }
    bool end_array() override { return --depth_ >= 0; }

    bool null() override {
        if (++values_ > 1 << 26) throw Refusal("a section holds more than 67,108,864 values");
        return true;
    }
    bool boolean(bool) override { return null(); }
    bool number_integer(number_integer_t) override { return null(); }
    bool number_unsigned(number_unsigned_t) override { return null(); }
    bool number_float(number_float_t, const string_t&) override { return null(); }
    bool string(string_t&) override { return null(); }
    bool binary(binary_t&) override { return null(); }
    bool key(string_t&) override { return true; }
    bool parse_error(std::size_t, const std::string&, const Json::exception&) override { return false; }

private:
    std::size_t bytes_;
    int depth_ = 0, objects_ = 0, values_ = 0;
};

/// The library follows a document's nesting on the stack and builds all of it, so its size is checked first.
inline Json parseSection(std::string_view bytes, Json::input_format_t format) {
    SizeCheck check(bytes.size());
    Json::sax_parse(bytes, &check, format);
    return format == Json::input_format_t::json ? Json::parse(bytes) : Json::from_msgpack(bytes);
}

} // namespace gg
