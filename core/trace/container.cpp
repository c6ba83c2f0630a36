#include "core/trace/container.h"

#include "core/base/error.h"

#include <zstd.h>

#include <cstring>
#include <memory>

namespace gg {
namespace {

constexpr std::size_t tagBytes = 4;

/// Counts the unpacked bytes of a trace that is read or written.
class Room {
public:
    void take(std::uint64_t sectionBytes) {
        if (sectionBytes > 1 << 30) throw Refusal("a section of the trace takes more than 1 GiB");
        taken_ += sectionBytes;
        if (taken_ > std::uint64_t{4} << 30) throw Refusal("the trace takes more than 4 GiB unpacked");
    }

private:
    std::uint64_t taken_ = 0;
};

void appendWord(std::string& file, std::uint32_t word) {
    file.append(reinterpret_cast<const char*>(&word), sizeof word);
}

std::string_view takeBytes(std::string_view& file, std::size_t count) {
    if (file.size() < count) throw Refusal("it is cut short; the copy or download may not have finished");
    const auto taken = file.substr(0, count);
    file.remove_prefix(count);
    return taken;
}

std::uint32_t takeWord(std::string_view& file) {
    std::uint32_t word = 0;
    std::memcpy(&word, takeBytes(file, sizeof word).data(), sizeof word);
    return word;
}

std::string compressed(const std::string& bytes) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    const auto size = ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0) throw Refusal("cannot compress the trace: {}", ZSTD_getErrorName(size));
    frame.resize(size);
    return frame;
}

std::string decompressed(std::string_view frame, Room& room) {
    const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    // No frame shrinks by more than this, even if it is all zeros.
    if (size < tagBytes || size / 65536 > frame.size()) throw Refusal("it is damaged: a section's header is not valid");
    room.take(size);
    std::string bytes(size, '\0');
    if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size)
        throw Refusal("it is damaged: a section does not match its checksum");
    return bytes;
}

} // namespace

std::string packSections(const std::vector<Section>& sections) {
    std::string file(traceMagic);
    appendWord(file, traceVersion);
    appendWord(file, sections.size());
    for (Room room; const auto& [tag, bytes] : sections) {
        room.take(tagBytes + bytes.size());
        const std::string frame = compressed(tag + bytes); // The tag is inside, so the checksum covers it.
        appendWord(file, frame.size());
        file += frame;
    }
    return file;
}

std::vector<Section> unpackSections(std::string_view file) {
    if (!file.starts_with(traceMagic)) throw Refusal("it is not a Gridglass trace");
    file.remove_prefix(traceMagic.size());
    const auto version = takeWord(file);
    if (version > traceVersion)
        throw Refusal("it has format version {}, and this Gridglass reads up to {}; update Gridglass", version,
                      traceVersion);
    if (version == 0) throw Refusal("it is damaged: there is no format version 0");
    std::vector<Section> sections;
    Room room;
    for (auto count = takeWord(file); count > 0; --count) {
        const auto size = takeWord(file);
        std::string bytes = decompressed(takeBytes(file, size), room);
        std::string tag = bytes.substr(0, tagBytes);
        sections.push_back({std::move(tag), std::move(bytes.erase(0, tagBytes))});
    }
    if (!file.empty()) throw Refusal("it is damaged: there are bytes after its last section");
    return sections;
}

} // namespace gg
