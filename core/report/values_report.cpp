#include "core/report/values_report.h"

#include "core/base/json.h"
#include "core/replay/cells_text.h"
#include "core/replay/values.h"

namespace gg::report {
namespace {

using steps::Named;
using TypeKind = steps::Type::Kind;

/// JSON has no numbers for what is not finite, and null means that a value is not set.
Json jsonOfNumber(Element element, Bits bits) {
    if (element == Element::U64) return bits;
    const Number number = numberAt(element, reinterpret_cast<const char*>(&bits));
    const auto* real = std::get_if<double>(&number);
    if (!real) return std::get<std::int64_t>(number);
    if (!std::isfinite(*real)) return std::isnan(*real) ? "nan" : fmt::format("{}", *real);
    // A float is written with the digits that it needs, and not those of the double that holds it.
    return element == Element::F32 ? std::strtod(fmt::format("{}", static_cast<float>(*real)).c_str(), nullptr) : *real;
}

/// Turns the values of one moment into JSON.
struct JsonValues {
    const steps::Replay& replay;
    steps::Time time = 0;
    steps::Index frame = 0;

    Json of(const steps::Location& whole, const steps::Part& part) const {
        const steps::Type& type = replay.type(part.type);
        if (type.kind == TypeKind::Array) {
            Json list = Json::array();
            addElements(list, whole + part.offset, part.type);
            return list;
        }
        if (type.kind == TypeKind::Struct) {
            Json object = Json::object();
            addMembers(object, whole + part.offset, type);
            return !object.empty() && std::ranges::all_of(object, &Json::is_null) ? Json() : object;
        }
        const steps::Value value = valueOf(replay, whole, part, time);
        if (value.state == steps::Reading::State::Unset) return nullptr;
        if (value.isKnown() && type.kind == TypeKind::Bool) return value.bits != 0;
        if (value.isKnown() && type.kind == TypeKind::Number && type.bytes <= 8)
            return jsonOfNumber(type.element, value.bits);
        return textOf(replay, value, {.frame = frame});
    }

    void addElements(Json& list, const steps::Location& first, int number) const {
        const steps::Type& type = replay.type(number);
        if (type.kind != TypeKind::Array) return list.push_back(of(first, {"", number}));
        for (std::int64_t k = 0; k < type.count; ++k)
            addElements(list, first + k * replay.type(type.target).bytes, type.target);
    }

    void addMembers(Json& object, const steps::Location& first, const steps::Type& type) const {
        for (const auto& [name, memberType, offset, firstBit, bits] : type.members) {
            if (name.empty())
                addMembers(object, first + offset, replay.type(memberType));
            else
                object[name] = of(first, {"", memberType, offset, firstBit, bits});
        }
    }

    Json listOf(steps::Index array, int type) const {
        Json list = Json::array();
        const std::int64_t size = std::max<std::int64_t>(replay.type(type).bytes, 1);
        for (std::int64_t offset = 0; offset + size <= replay.stage.arrays[array].bytes; offset += size)
            addElements(list, {steps::Location::Kind::Array, array, offset}, type);
        return list;
    }
};

Json sharedOf(const steps::Replay& replay, steps::Time time) {
    const JsonValues values{replay, time};
    Json shared = Json::object();
    for (steps::Index array = 0; array < replay.looks.size(); ++array) {
        if (!replay.stage.arrays[array].isOwnShared()) continue;
        const steps::ArrayLook& look = replay.looks[array];
        const Json list = values.listOf(array, look.type);
        // Two functions may each have an array of the same name.
        const std::string name =
            shared.contains(look.name) ? fmt::format("{}#{}", look.name, shared.size()) : look.name;
        shared[name] = look.shape.empty() ? list.at(0) : list;
        for (const steps::StaticVariable& alias : replay.script.statics)
            if (alias.symbol.empty() && replay.stage.arrays[array].symbol.empty() && !shared.contains(alias.name) &&
                replay.type(alias.type).target >= 0)
                shared[alias.name] = values.listOf(array, replay.type(alias.type).target);
    }
    return shared;
}

Json threadsOf(const steps::Replay& replay, const steps::Inspection& inspection) {
    Json threads = Json::array();
    for (const auto& arrival : inspection.threads) {
        const auto thread = static_cast<int>(threads.size());
        Json& entry = threads.emplace_back(Json{{"reached", arrival.has_value()}});
        if (!arrival) continue;
        const auto& [time, spot] = *arrival;
        Json& variables = entry["variables"] = Json::object();
        for (const int variable : replay.variables.visibleAt(spot)) {
            const Named named = variableAt(replay, variable, spot.frame, thread, time);
            variables[replay.script.variables[variable].name] =
                JsonValues{replay, time, spot.frame}.of(named.location, {"", named.type});
        }
    }
    return threads;
}

/// A value of the JSON, as C would write it.
std::string plainText(const Json& value) {
    if (value.is_null()) return "·";
    if (value.is_string()) return value.get<std::string>();
    if (value.is_number_float()) return fmt::format("{}", value.get<double>());
    if (!value.is_structured()) return jsonText(value);
    std::vector<std::string> parts;
    for (const auto& [name, part] : value.items())
        parts.push_back((value.is_object() ? name + " = " : "") + plainText(part));
    return "{" + join(parts) + "}";
}

} // namespace

std::string of(const steps::Replay& replay, const steps::Inspection& inspection, Format format) {
    const Json threads = threadsOf(replay, inspection);
    // If no thread gets there, shared memory has no moment to be shown at.
    const Json shared = sharedOf(replay, inspection.first.value_or(0));
    if (format == Format::Json) return printed({{"threads", threads}, {"shared", shared}});
    if (!inspection.first) return i18n("No thread of block {} gets there.", replay.block.block) + '\n';

    std::string text;
    for (int thread = 0; const Json& entry : threads) {
        const std::string variables = entry.contains("variables") ? plainText(entry["variables"]) : "";
        text += fmt::format("{}: {}\n", threadName(replay, thread++),
                            variables.empty() ? translated("does not get there")
                                              : variables.substr(1, variables.size() - 2));
    }
    for (const auto& [name, value] : shared.items())
        text += fmt::format("__shared__ {} = {}\n", name, plainText(value));
    if (text.find("·") != std::string::npos) text += translated("A · stands for a value that is not set yet.\n");
    return text;
}

std::string of(const ElementOrigin& origin, Format format) {
    const steps::Stage& stage = *origin.stage;
    const Json value = jsonOfNumber(origin.element, origin.bits);
    const auto& writer = origin.writer;
    std::vector<std::string> notes;
    if (!origin.isExact)
        notes.emplace_back(translated("It passed through a matrix instruction, so whole tiles are listed, of which it "
                                      "may have used only a row or a column."));
    if (origin.readsUnsetShared)
        notes.emplace_back(translated("It was also computed from shared memory that no thread had written."));

    if (format == Format::Json) {
        Json inputs = Json::array();
        for (const auto& [array, index] : origin.inputs)
            inputs.push_back({{"buffer", stage.arrays[array].name}, {"index", index}});
        const auto ofWriter = [&](auto member) { return writer ? Json((*writer).*member) : Json(); };
        using Writer = ElementOrigin::Writer;
        return printed({{"value", value},
                        {"block", ofWriter(&Writer::block)},
                        {"thread", ofWriter(&Writer::thread)},
                        {"file", ofWriter(&Writer::file)},
                        {"line", ofWriter(&Writer::line)},
                        {"inputs", inputs},
                        {"notes", notes}});
    }

    constexpr std::size_t mostRuns = 12;
    const std::string name = cellsText(stage, std::span(&origin.cell, 1), 1);
    if (!writer)
        return i18n("No thread wrote {}. It still holds {}, as it did before the launch.\n", name, plainText(value));
    const Shape& shape = stage.shape;
    notes.insert(notes.begin(),
                 {i18n("{} is {}. Thread {} of block {} wrote it last, on line {} of {}.", name, plainText(value),
                       indexText(shape.block.indexAt(writer->thread), shape.block),
                       indexText(shape.grid.indexAt(writer->block), shape.grid), writer->line, writer->file),
                  origin.inputs.empty()
                      ? translated("No element of a buffer went into it.")
                      : i18n("It was computed from {}: {}.", counted(std::ssize(origin.inputs), "element"),
                             cellsText(stage, origin.inputs, mostRuns))});
    return join(notes, "\n") + '\n';
}

} // namespace gg::report
