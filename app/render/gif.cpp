#include "app/render/gif.h"

#include "core/base/error.h"

#include <cgif.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <span>

namespace gg {
namespace {

/// Adds colours one at a time, each time the one whose error times its frequency is largest. Flat areas so keep their
/// exact colour.
QList<QRgb> paletteFor(const std::map<QRgb, double>& counts) {
    struct Candidate {
        QRgb colour;
        double weight, distance = 1e9;
    };
    std::vector<Candidate> candidates;
    for (const auto& [colour, count] : counts) candidates.push_back({colour, count});
    QList<QRgb> palette;
    while (palette.size() < 255) { // The last entry stands for pixels that have not changed.
        const Candidate worst =
            std::ranges::max(candidates, {}, [](const Candidate& it) { return it.weight * it.distance; });
        if (worst.distance == 0) break;
        palette << worst.colour;
        for (Candidate& it : candidates)
            it.distance = std::min(it.distance, std::pow(qRed(it.colour) - qRed(worst.colour), 2) +
                                                    std::pow(qGreen(it.colour) - qGreen(worst.colour), 2) +
                                                    std::pow(qBlue(it.colour) - qBlue(worst.colour), 2));
    }
    return palette;
}

void countColours(const QImage& image, std::map<QRgb, double>& counts) {
    const std::span pixels(reinterpret_cast<const QRgb*>(image.constBits()), image.sizeInBytes() / sizeof(QRgb));
    for (auto run = pixels.begin(); run != pixels.end();) {
        const auto end = std::find_if(run, pixels.end(), [&](QRgb pixel) { return pixel != *run; });
        counts[*run] += static_cast<double>(end - run);
        run = end;
    }
}

} // namespace

std::string encodeGif(std::size_t frames, int centisecondsEach, const std::function<QImage(std::size_t)>& frame) {
    std::map<QRgb, double> counts;
    QSize size;
    for (std::size_t sixth = 0; sixth <= 6; ++sixth) {
        const QImage sample = frame(sixth * (frames - 1) / 6);
        countColours(sample, counts);
        size = sample.size();
    }
    const QList<QRgb> palette = paletteFor(counts);
    std::vector<std::uint8_t> table;
    for (const QRgb colour : palette)
        for (const int channel : {qRed(colour), qGreen(colour), qBlue(colour)}) table.push_back(channel);

    std::string bytes;
    CGIF_Config config{.pGlobalPalette = table.data(),
                       .attrFlags = CGIF_ATTR_IS_ANIMATED,
                       .width = static_cast<std::uint16_t>(size.width()),
                       .height = static_cast<std::uint16_t>(size.height()),
                       .numGlobalPaletteEntries = static_cast<std::uint16_t>(palette.size()),
                       .pWriteFn =
                           [](void* target, const std::uint8_t* data, std::size_t count) {
                               static_cast<std::string*>(target)->append(data, data + count);
                               return 0;
                           },
                       .pContext = &bytes};
    std::unique_ptr<CGIF, int (*)(CGIF*)> gif(cgif_newgif(&config), cgif_close);
    for (std::size_t number = 0; gif && number < frames; ++number) {
        const QImage indexed = frame(number).convertToFormat(QImage::Format_Indexed8, palette);
        std::vector<std::uint8_t> pixels;
        for (int y = 0; y < size.height(); ++y)
            pixels.insert(pixels.end(), indexed.constScanLine(y), indexed.constScanLine(y) + size.width());
        CGIF_FrameConfig next{.pImageData = pixels.data(),
                              .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                              .delay = static_cast<std::uint16_t>(number + 1 < frames ? centisecondsEach : 150)};
        cgif_addframe(gif.get(), &next); // Closing tells of any failure.
    }
    if (!gif || cgif_close(gif.release()) != CGIF_OK) throw Refusal("the animation could not be encoded");
    return bytes;
}

} // namespace gg
