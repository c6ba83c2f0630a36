#include "app/serve/channel.h"

#include <algorithm>

namespace gg::serve {

bool send(const Descriptor& to, Message message) {
    Json& lengths = message.fields["payloads"] = Json::array();
    for (const std::string& payload : message.payloads) lengths.push_back(payload.size());
    const std::string text = jsonText(message.fields);
    const auto length = std::bit_cast<std::array<char, 8>>(std::uint64_t{text.size()});
    return to.write(std::string(length.begin(), length.end()) + text) &&
           std::ranges::all_of(message.payloads, [&](const std::string& payload) { return to.write(payload); });
}

std::optional<Message> receive(const Descriptor& from) {
    constexpr std::uint64_t mostJsonBytes = 1 << 30;
    std::array<char, 8> length{};
    if (!from.read(length)) return std::nullopt;
    if (std::bit_cast<std::uint64_t>(length) > mostJsonBytes)
        throw Refusal("`gridglass serve` is for the Python module, and this input is no request of that");
    std::string text(std::bit_cast<std::uint64_t>(length), '\0');
    if (!from.read(text)) return std::nullopt;
    Message message{Json::parse(text)};
    for (const Json& size : message.fields.at("payloads"))
        if (!from.read(message.payloads.emplace_back(size.get<std::size_t>(), '\0'))) return std::nullopt;
    return message;
}

} // namespace gg::serve
