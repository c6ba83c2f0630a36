#pragma once

// How messages become bytes. Only the files that instantiate `send` and `receive` include this, since it is slow to
// compile.
#include "core/worker/protocol.h"

#include "core/base/error.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

namespace cereal {

template <class Archive, gg::HasFields T> void serialize(Archive& archive, T& value) {
    std::apply([&](auto&... field) { (archive(field), ...); }, value.fields());
}

// A million records cross as one piece.
template <class Archive, gg::TableRow T> void save(Archive& archive, const std::vector<T>& rows) {
    archive(make_size_tag(size_type{rows.size()}), binary_data(rows.data(), rows.size() * sizeof(T)));
}

template <class Archive, gg::TableRow T> void load(Archive& archive, std::vector<T>& rows) {
    size_type size = 0;
    archive(make_size_tag(size));
    rows.resize(size);
    archive(binary_data(rows.data(), rows.size() * sizeof(T)));
}

} // namespace cereal

namespace gg::protocol {

struct FrameHeader {
    std::uint32_t magic = 0x4b574747; // "GGWK"
    std::uint32_t version = 1;
    std::uint64_t bytes = 0;

    std::span<char> raw() { return {reinterpret_cast<char*>(this), sizeof *this}; }
};

template <class Message> bool send(const Descriptor& to, const Message& message) {
    std::ostringstream stream;
    cereal::BinaryOutputArchive{stream}(message);
    FrameHeader header{.bytes = stream.view().size()};
    return to.write({header.raw().data(), header.raw().size()}) && to.write(stream.view());
}

template <class Message> bool receive(const Descriptor& from, Message& message) {
    FrameHeader header;
    if (!from.read(header.raw())) return false;
    if (header.magic != FrameHeader().magic || header.version != FrameHeader().version)
        throw Refusal("gridglass and gridglass-worker are of different versions");
    std::string bytes(header.bytes, '\0');
    if (!from.read(bytes)) return false;
    std::istringstream stream(std::move(bytes));
    cereal::BinaryInputArchive{stream}(message);
    return true;
}

} // namespace gg::protocol
