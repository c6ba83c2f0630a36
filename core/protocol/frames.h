#pragma once

// How messages become bytes. Only the files that instantiate `send` and `receive` include this, since it is slow to
// compile.
#include "core/base/error.h"
#include "core/protocol/messages.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

namespace gg::protocol {

/// Reads what cereal's binary archive wrote, but believes no length that the rest of the frame could not hold.
class FrameReader : public cereal::InputArchive<FrameReader, cereal::AllowEmptyClassElision> {
public:
    explicit FrameReader(std::string_view bytes) : InputArchive(this), rest_(bytes) {}

    void expect(std::uint64_t count, std::size_t bytesEach = 1) const {
        if (count > rest_.size() / bytesEach) throw Refusal("a message between gridglass and its worker is damaged");
    }

    void take(void* target, std::size_t bytes) {
        expect(bytes);
        rest_.remove_prefix(rest_.copy(static_cast<char*>(target), bytes));
    }

private:
    std::string_view rest_;
};

} // namespace gg::protocol

namespace cereal {

using gg::protocol::FrameReader;

template <class T>
    requires std::is_arithmetic_v<T>
void load(FrameReader& reader, T& value) {
    std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T> stored{};
    reader.take(&stored, sizeof stored);
    value = static_cast<T>(stored);
}

template <class T> void load(FrameReader& reader, BinaryData<T>& data) { reader.take(data.data, data.size); }

template <class T> void serialize(FrameReader& reader, NameValuePair<T>& pair) { reader(pair.value); }

template <class T> void serialize(FrameReader& reader, SizeTag<T>& tag) {
    reader(tag.size);
    reader.expect(tag.size);
}

template <> struct traits::detail::get_output_from_input<FrameReader> {
    using type = BinaryOutputArchive;
};

template <class Archive, gg::HasFields T> void serialize(Archive& archive, T& value) {
    std::apply([&](auto&... field) { (archive(field), ...); }, value.fields());
}

// A table is sent as one piece, since it may have a million rows.
template <class Archive, gg::TableRow T> void save(Archive& archive, const std::vector<T>& rows) {
    archive(make_size_tag(size_type{rows.size()}), binary_data(rows.data(), rows.size() * sizeof(T)));
}

template <class Archive, gg::TableRow T> void load(Archive& archive, std::vector<T>& rows) {
    size_type size = 0;
    archive(make_size_tag(size));
    archive.expect(size, sizeof(T));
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

template <class Message> void decode(std::string_view bytes, Message& message) {
    try {
        FrameReader{bytes}(message);
    } catch (const cereal::Exception&) {
        throw Refusal("a message between gridglass and its worker is damaged");
    }
}

template <class Message> bool receive(const Descriptor& from, Message& message) {
    FrameHeader header;
    if (!from.read(header.raw())) return false;
    if (header.magic != FrameHeader().magic || header.version != FrameHeader().version)
        throw Refusal("gridglass and gridglass-worker are of different versions");
    // The frame is read in growing pieces, so a damaged length costs no more memory than the bytes that really come.
    std::string bytes;
    while (bytes.size() < header.bytes) {
        const std::size_t done = bytes.size();
        bytes.resize(std::min<std::uint64_t>(header.bytes, std::max<std::uint64_t>(4 * done, 64 << 20)));
        if (!from.read(std::span(bytes).subspan(done))) return false;
    }
    decode(bytes, message);
    return true;
}

} // namespace gg::protocol
