#include "app/figures/theme.h"

#include <algorithm>

namespace gg {

const Theme& Theme::light() {
    static const Theme theme{.page = 0xf1f3f7,
                             .card = 0xffffff,
                             .tile = 0xf8fafc,
                             .border = 0xdbe1ea,
                             .track = 0xe4e8ef,
                             .ink = 0x1b2333,
                             .muted = 0x5c6881,
                             .accent = 0x2563eb,
                             .selection = 0xe11d48,
                             .good = 0x11703a,
                             .bad = 0xc0262d,
                             .caution = 0x8a5a00,
                             .series = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7}};
    return theme;
}

const Theme& Theme::dark() {
    static const Theme theme{.page = 0x0e1219,
                             .card = 0x171d28,
                             .tile = 0x1c2330,
                             .border = 0x2d3748,
                             .track = 0x2a3242,
                             .ink = 0xe6eaf2,
                             .muted = 0x9aa6bc,
                             .accent = 0x6b9dff,
                             .selection = 0xff5c7c,
                             .good = 0x5fd692,
                             .bad = 0xff8585,
                             .caution = 0xf0bd5a,
                             .series = {0x3b9ee0, 0xf0ab1a, 0x17b98c, 0xdb8cb8}};
    return theme;
}

QColor mixed(const QColor& from, const QColor& to, double share) {
    const auto channel = [&](int a, int b) { return qRound(a + (b - a) * share); };
    return {channel(from.red(), to.red()), channel(from.green(), to.green()), channel(from.blue(), to.blue())};
}

QColor rampColour(double position) {
    constexpr std::array<QRgb, 6> stops{0x482878, 0x3e4c8a, 0x2a788e, 0x22a884, 0x7ad151, 0xf4e21e};
    const double scaled = std::clamp(position, 0.0, 1.0) * (stops.size() - 1);
    const auto below = std::min(static_cast<std::size_t>(scaled), stops.size() - 2);
    return mixed(stops[below], stops[below + 1], scaled - static_cast<double>(below));
}

QColor inkOn(const QColor& background) { return qGray(background.rgb()) > 135 ? QColor(0x10151f) : QColor(Qt::white); }

} // namespace gg
