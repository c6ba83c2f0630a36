#pragma once

#include "core/base/descriptor.h"
#include "core/base/json.h"

namespace gg::serve {

/// A request of the Python module, or its reply. On the wire it is the length of its JSON in eight bytes, that JSON,
/// and then its payloads, whose lengths the JSON lists under "payloads".
struct Message {
    Json fields = Json::object();
    std::vector<std::string> payloads;
};

/// These give false, or nothing, once the other side has gone.
bool send(const Descriptor& to, Message message);
std::optional<Message> receive(const Descriptor& from);

} // namespace gg::serve
