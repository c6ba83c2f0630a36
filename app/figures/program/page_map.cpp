#include "app/figures/program/page_map.h"

#include "core/base/text.h"

#include <cmath>

namespace gg {

QImage pageMap(const ProgramTimeline::PageRow& row, double fromNs, double toNs, QSize size, const Theme& theme) {
    const PageColours colours(theme);
    QImage image(size, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    const auto xOf = [&](double ns) {
        return std::clamp((ns - fromNs) / (toNs - fromNs) * size.width(), -4.0, size.width() + 4.0);
    };
    struct Line {
        double paintedTo = 0;
        std::optional<QRgb> colour; ///< Of where its page has been since
    };
    std::vector<Line> lines(size.height(), {xOf(static_cast<double>(row.buffer->allocatedNs))});
    const auto paint = [&](int y, double to, std::optional<QRgb> colour) {
        auto* pixels = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (auto x = std::max(0L, std::lround(lines[y].paintedTo));
             colour && x < std::min<long>(std::lround(to), size.width()); ++x)
            pixels[x] = *colour;
        lines[y].paintedTo = std::max(lines[y].paintedTo, to);
    };

    const double bytesOfLine = static_cast<double>(row.buffer->bytes) / size.height();
    for (const PageMove* move : row.moves) {
        const bool comesIn = move->direction == Direction::HostToDevice;
        const QRgb from = (comesIn ? colours.onHost : colours.onDevice).rgb();
        const QRgb to = (comesIn ? colours.onDevice : colours.onHost).rgb();
        // Each line follows the byte in its middle. A move's pages go one after another.
        const auto lineAt = [&](std::int64_t byte) {
            return static_cast<int>(std::ceil(static_cast<double>(byte) / bytesOfLine - 0.5));
        };
        const int first = lineAt(move->offset);
        const int end = std::min(lineAt(move->offset + move->bytes), size.height());
        const auto turnOf = [&](int y) {
            return xOf(static_cast<double>(move->startNs) +
                       static_cast<double>(move->durationNs) * (y - first) / (end - first));
        };
        for (int y = first; y < end; ++y) {
            const bool crosses = move->reason != PageMove::Reason::FirstTouch;
            // A GPU tells nothing of first touches, but a page was where its first move starts.
            paint(y, turnOf(y), crosses ? lines[y].colour.value_or(from) : lines[y].colour);
            if (crosses) paint(y, std::max(turnOf(y + 1), turnOf(y) + 3), colours.moving.rgb());
            lines[y].colour = move->leavesCopy && y / 3 % 2 == 0 ? from : to;
        }
    }
    const double freed = xOf(static_cast<double>(row.buffer->freedNs.value_or(INT64_MAX)));
    for (int y = 0; y < size.height(); ++y) paint(y, freed, lines[y].colour);
    return image;
}

QString pagesTip(const PageMove& move, const ProgramRecord& program) {
    const std::string& name = program.managed[move.buffer].name;
    QStringList lines{qi18n("{} of {}, from byte {} on: {}", bytesText(move.bytes), name, grouped(move.offset),
                            timeText(move.durationNs)),
                      move.direction == Direction::HostToDevice
                          ? qi18n("A kernel has touched these pages, and waits for them.")
                          : qi18n("The host has touched these pages, and waits for them.")};
    if (move.place.line > 0) lines << qi18n("Line {} of {}", move.place.line, move.place.file);
    return lines.join('\n');
}

} // namespace gg
