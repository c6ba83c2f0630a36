#include "core/binding/picture_file.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <spng.h>
#include <turbojpeg.h>

namespace gg {
namespace {

constexpr std::int64_t mostPictureFileBytes = 1 << 30, mostPixels = 1 << 27;

using PngContext = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;
using JpegContext = std::unique_ptr<void, decltype(&tjDestroy)>;

Contents blankPicture(const Path& path, std::int64_t height, std::int64_t width, std::int64_t channels) {
    if (height * width > mostPixels)
        throw Refusal("cannot use {}: it has more than {} pixels", path.string(), grouped(mostPixels));
    const std::int64_t count = height * width * channels;
    return {.element = Element::U8,
            .count = count,
            .data = std::string(count, '\0'),
            .shape = {height, width, channels},
            .isPicture = true};
}

/// Where a PNG file's own channels lie among red, green, blue and alpha.
std::vector<int> channelsOf(spng_ctx* context, const spng_ihdr& header) {
    spng_trns transparency{};
    switch (header.color_type) {
    case SPNG_COLOR_TYPE_GRAYSCALE: return {0};
    case SPNG_COLOR_TYPE_GRAYSCALE_ALPHA: return {0, 3};
    case SPNG_COLOR_TYPE_TRUECOLOR: return {0, 1, 2};
    case SPNG_COLOR_TYPE_INDEXED:
        return spng_get_trns(context, &transparency) == 0 ? std::vector{0, 1, 2, 3} : std::vector{0, 1, 2};
    default: return {0, 1, 2, 3};
    }
}

} // namespace

Contents readPng(const Path& path) {
    const auto check = [&](int error) {
        if (error != 0)
            throw Refusal("cannot use {}: it is not a sound PNG file ({})", path.string(), spng_strerror(error));
    };
    const std::string file = readFile(path, mostPictureFileBytes);
    const PngContext context(spng_ctx_new(0), spng_ctx_free);
    spng_ihdr header{};
    check(spng_set_png_buffer(context.get(), file.data(), file.size()));
    check(spng_get_ihdr(context.get(), &header));

    const auto channels = channelsOf(context.get(), header);
    Contents picture = blankPicture(path, header.height, header.width, std::ssize(channels));
    std::string decoded(std::size_t{4} * header.height * header.width, '\0');
    check(spng_decode_image(context.get(), decoded.data(), decoded.size(), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
    for (std::size_t k = 0; k < picture.data.size(); ++k)
        picture.data[k] = decoded[k / channels.size() * 4 + channels[k % channels.size()]];
    return picture;
}

Contents readJpeg(const Path& path) {
    const std::string file = readFile(path, mostPictureFileBytes);
    const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
    const JpegContext context(tjInitDecompress(), tjDestroy);
    const auto check = [&](int error) {
        if (error != 0)
            throw Refusal("cannot use {}: it is not a sound JPEG file of grey or RGB pixels ({})", path.string(),
                          tjGetErrorStr2(context.get()));
    };
    int width = 0;
    int height = 0;
    int sampling = 0;
    int colours = 0;
    check(tjDecompressHeader3(context.get(), bytes, file.size(), &width, &height, &sampling, &colours));
    const bool isGrey = colours == TJCS_GRAY;
    Contents picture = blankPicture(path, height, width, isGrey ? 1 : 3);
    check(tjDecompress2(context.get(), bytes, file.size(), reinterpret_cast<unsigned char*>(picture.data.data()), width,
                        0, height, isGrey ? TJPF_GRAY : TJPF_RGB, 0));
    return picture;
}

std::string pngBytes(const Contents& picture) {
    const auto check = [](int error) {
        if (error != 0) throw Refusal("the picture cannot be made a PNG file ({})", spng_strerror(error));
    };
    constexpr std::array<std::uint8_t, 4> colourTypes{SPNG_COLOR_TYPE_GRAYSCALE, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA,
                                                      SPNG_COLOR_TYPE_TRUECOLOR, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    const PngContext context(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
    spng_ihdr header{static_cast<std::uint32_t>(picture.shape[1]), static_cast<std::uint32_t>(picture.shape[0]), 8,
                     colourTypes.at(picture.shape[2] - 1)};
    check(spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1));
    check(spng_set_ihdr(context.get(), &header));
    check(
        spng_encode_image(context.get(), picture.data.data(), picture.data.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE));

    std::size_t size = 0;
    int error = 0;
    const std::unique_ptr<void, decltype(&std::free)> file(spng_get_png_buffer(context.get(), &size, &error),
                                                           std::free);
    check(error);
    return {static_cast<const char*>(file.get()), size};
}

std::string jpegBytes(const Contents& picture) {
    constexpr int quality = 95;
    if (picture.shape[2] % 2 == 0) throw Refusal("a JPEG file has no alpha channel; write a PNG file instead");
    const bool isGrey = picture.shape[2] == 1;
    const JpegContext context(tjInitCompress(), tjDestroy);
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    const int error =
        tjCompress2(context.get(), reinterpret_cast<const unsigned char*>(picture.data.data()),
                    static_cast<int>(picture.shape[1]), 0, static_cast<int>(picture.shape[0]),
                    isGrey ? TJPF_GRAY : TJPF_RGB, &bytes, &size, isGrey ? TJSAMP_GRAY : TJSAMP_444, quality, 0);
    const std::unique_ptr<unsigned char, decltype(&tjFree)> file(bytes, tjFree);
    if (error != 0) throw Refusal("the picture cannot be made a JPEG file ({})", tjGetErrorStr2(context.get()));
    return {reinterpret_cast<const char*>(bytes), size};
}

} // namespace gg
