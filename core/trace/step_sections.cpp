#include "core/trace/step_sections.h"

#include "core/base/json.h"
#include "core/steps/check.h"
#include "core/trace/section_json.h"

namespace gg {
namespace {

// A block's tables have millions of rows, which is too many to become JSON values one by one. So each column is one
// run of bytes, with each number as wide as its member.
template <class Number> void checkLength(const Json::binary_t& bytes, std::size_t count) {
    if (bytes.size() != count * sizeof(Number)) throw Refusal("it is damaged: the columns of a table differ in length");
}

template <TableRow Row> Json packed(const std::vector<Row>& rows) {
    Json table = Json::object();
    const Row sample{};
    nlohmann::adl_serializer<Row>::forEachField(sample, [&](const std::string& name, const auto& field) {
        const auto offset = reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&sample);
        std::vector<std::uint8_t> column(rows.size() * sizeof field);
        for (std::size_t k = 0; k < rows.size(); ++k)
            std::memcpy(&column[k * sizeof field], reinterpret_cast<const char*>(&rows[k]) + offset, sizeof field);
        table[name] = Json::binary(std::move(column));
    });
    return table;
}

template <TableRow Row> void unpack(const Json& table, std::vector<Row>& rows) {
    const Row sample{};
    nlohmann::adl_serializer<Row>::forEachField(sample, [&]<class Field>(const std::string& name, const Field& field) {
        const auto offset = reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&sample);
        const auto& column = table.at(name).get_binary();
        if (offset == 0) rows.resize(column.size() / sizeof field);
        checkLength<Field>(column, rows.size());
        for (std::size_t k = 0; k < rows.size(); ++k)
            std::memcpy(reinterpret_cast<char*>(&rows[k]) + offset, &column[k * sizeof field], sizeof field);
    });
}

Json packed(const steps::Patterns& patterns) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(patterns.rows.data());
    return Json::binary({first, first + patterns.rows.size() * sizeof(std::uint32_t)});
}

void unpack(const Json& json, steps::Patterns& patterns) {
    const auto& bytes = json.get_binary();
    patterns.rows.resize(bytes.size() / sizeof(std::uint32_t));
    checkLength<std::uint32_t>(bytes, patterns.rows.size());
    std::ranges::copy(bytes, reinterpret_cast<std::uint8_t*>(patterns.rows.data()));
}

template <class Plain> Json packed(const Plain& value) { return value; }
template <class Plain> void unpack(const Json& json, Plain& value) { json.get_to(value); }

Section sectionOf(const char* tag, const Json& json) {
    Section section{tag};
    Json::to_msgpack(json, section.bytes);
    return section;
}

} // namespace

void addSteps(std::vector<Section>& sections, const steps::Steps& steps) {
    if (!steps.stage) return;
    sections.push_back(sectionOf("STAG", *steps.stage));
    if (steps.outcomes) {
        Json outcomes = Json::array();
        for (const auto& [after, writers] : *steps.outcomes)
            outcomes.push_back({{"after", after}, {"writers", packed(writers)}});
        sections.push_back(sectionOf("OUTC", outcomes));
    }
    for (const auto& block : steps.blocks) {
        Json json;
        nlohmann::adl_serializer<steps::BlockSteps>::forEachField(
            *block, [&](const std::string& name, const auto& field) { json[name] = packed(field); });
        sections.push_back(sectionOf("STEP", json));
    }
}

steps::Steps takeSteps(SectionPlace& next, SectionPlace end, const Shape& shape) {
    const auto take = [&](std::string_view tag) {
        return next != end && next->tag == tag
                   ? std::optional(parseSection(next++->bytes, Json::input_format_t::msgpack))
                   : std::nullopt;
    };
    const auto stage = take("STAG");
    if (!stage) return {};
    steps::Steps steps{std::make_shared<const steps::Stage>(stage->get<steps::Stage>())};
    if (steps.stage->shape != shape) throw Refusal("it is damaged: its steps are of another launch");
    check(*steps.stage);

    if (const auto list = take("OUTC")) {
        std::vector<steps::Outcome> outcomes;
        for (const Json& outcome : *list)
            unpack(outcome.at("writers"), outcomes.emplace_back(outcome.at("after").get<std::string>()).writers);
        check(outcomes, *steps.stage);
        steps.outcomes = std::make_shared<const std::vector<steps::Outcome>>(std::move(outcomes));
    }
    while (const auto json = take("STEP")) {
        steps::BlockSteps block;
        nlohmann::adl_serializer<steps::BlockSteps>::forEachField(
            block, [&](const std::string& name, auto& field) { unpack(json->at(name), field); });
        check(block, *steps.stage);
        steps.blocks.push_back(std::make_shared<const steps::BlockSteps>(std::move(block)));
    }
    return steps;
}

} // namespace gg
