#pragma once

#include "core/base/json.h"
#include "core/trace/trace.h"

namespace gg {

NLOHMANN_JSON_SERIALIZE_ENUM(Origin, {{Origin::Simulated, "simulated"}, {Origin::Measured, "measured"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Direction, {{Direction::HostToDevice, "hostToDevice"},
                                         {Direction::DeviceToHost, "deviceToHost"},
                                         {Direction::DeviceToDevice, "deviceToDevice"},
                                         {Direction::HostToHost, "hostToHost"},
                                         {Direction::Fill, "fill"}})
NLOHMANN_JSON_SERIALIZE_ENUM(ChildStream, {{ChildStream::OfBlock, "block"},
                                           {ChildStream::Named, "named"},
                                           {ChildStream::Tail, "tail"},
                                           {ChildStream::FireAndForget, "fireAndForget"}})
NLOHMANN_JSON_SERIALIZE_ENUM(GraphRecord::Node::Kind, {{GraphRecord::Node::Kind::Empty, "empty"},
                                                       {GraphRecord::Node::Kind::Kernel, "kernel"},
                                                       {GraphRecord::Node::Kind::Copy, "copy"},
                                                       {GraphRecord::Node::Kind::Library, "library"},
                                                       {GraphRecord::Node::Kind::Host, "host"}})
NLOHMANN_JSON_SERIALIZE_ENUM(PageMove::Reason, {{PageMove::Reason::Demand, "demand"},
                                                {PageMove::Reason::FirstTouch, "firstTouch"},
                                                {PageMove::Reason::Prefetch, "prefetch"}})

inline void to_json(Json& json, const Operation& operation) {
    json["stream"] = operation.stream;
    json["startNs"] = operation.startNs;
    json["isTimed"] = operation.isTimed;
    if (operation.place.line > 0) json["place"] = operation.place;
    if (operation.parent) json["parent"] = *operation.parent;
    if (operation.node) json["node"] = *operation.node;
    const char* key = std::array{"copy", "launch", "library"}.at(operation.work.index());
    std::visit([&](const auto& work) { json[key] = work; }, operation.work);
}

inline void from_json(const Json& json, Operation& operation) {
    operation.stream = json.value("stream", 0);
    operation.startNs = json.value("startNs", std::int64_t{0});
    operation.isTimed = json.value("isTimed", false);
    operation.place = json.value("place", SourceLine());
    if (json.contains("parent")) operation.parent = json.at("parent").get<Parent>();
    if (json.contains("node")) operation.node = json.at("node").get<GraphPlace>();
    if (json.contains("copy"))
        operation.work = json.at("copy").get<Copy>();
    else if (json.contains("library"))
        operation.work = json.at("library").get<LibraryCall>();
    else
        operation.work = json.at("launch").get<Launch>();
}

} // namespace gg
