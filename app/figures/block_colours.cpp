#include "app/figures/block_colours.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace gg {
namespace {

using Keys = std::vector<std::pair<std::vector<QRgb>, QString>>;

/// Swatches with labels, centred in a row. Several colours share a swatch as stripes.
void drawKeys(DrawList& list, const QRectF& row, const Keys& keys, const Theme& theme) {
    constexpr double swatch = 10;
    constexpr double indent = swatch + 5;
    TextStyle style{theme.muted, 12};
    double needed = HUGE_VAL;
    while (needed + 6 * static_cast<double>(keys.size()) > row.width() && style.size > 8) {
        --style.size;
        needed = 0;
        for (const auto& key : keys) needed += indent + style.widthOf(key.second);
    }
    const auto gaps = static_cast<double>(keys.size() - 1);
    const double gap = std::clamp((row.width() - needed) / std::max(gaps, 1.0), 3.0, 18.0);
    double x = std::max(row.left(), row.center().x() - (needed + gap * gaps) / 2);
    for (const auto& [colours, label] : keys) {
        QRectF rest(qRound(x), qRound(row.center().y() - swatch / 2), swatch, swatch);
        for (const QRgb colour : colours) {
            list.fill(rest, colour, colours.size() == 1 ? 2 : 0);
            rest.setLeft(rest.left() + swatch / static_cast<double>(colours.size()));
        }
        list.text({x + indent, row.top(), row.right() - x - indent + 1, row.height()}, label, style);
        x += indent + style.widthOf(label) + gap;
    }
}

} // namespace

Colouring colouringNamed(std::string_view id) {
    for (const auto& name : colouringNames)
        if (name.id == id) return name.colouring;
    throw Refusal("blocks cannot be coloured by '{}'; use wave, sm, start, duration, state or cluster", id);
}

BlockColours::BlockColours(const Scene& scene)
    : run_(scene.run), theme_(scene.theme), colouring_(scene.view.colouring), playheadNs_(scene.view.playheadNs),
      waiting_(theme_.track.rgb()) {
    const Schedule& own = run_.schedule;
    const Schedule& other = scene.other ? scene.other->schedule : own;
    if (colouring_ == Colouring::Sm) {
        most_ = std::max(own.sms().back(), other.sms().back());
        std::ranges::set_union(run_.shown.sms, (scene.other ? *scene.other : run_).shown.sms,
                               std::back_inserter(fewSms_));
        if (fewSms_.size() > 2 * theme_.sms.size()) fewSms_.clear();
    }
    if (colouring_ == Colouring::Start) most_ = std::max(own.lastStartNs(), other.lastStartNs());
    if (colouring_ == Colouring::Duration) {
        least_ = std::min(own.shortestNs(), other.shortestNs());
        most_ = std::max(own.longestNs(), other.longestNs());
    }

    const auto addShade = [&](const QColor& colour, const QColor& pale) {
        full_.push_back(colour.rgb());
        pale_.push_back(mixed(pale, theme_.card, 0.62).rgb());
    };
    if (colouring_ == Colouring::State) addShade(theme_.series[1], theme_.series[0]);
    if (colouring_ == Colouring::Wave)
        for (const auto& colour : theme_.series) addShade(colour, colour);
    if (!fewSms_.empty() || colouring_ == Colouring::Cluster)
        for (const auto& colour : theme_.sms) addShade(colour, colour);
    for (int shade = 0; isRamp() && shade < rampShades; ++shade) {
        const QColor colour = theme_.ramp(shade / (rampShades - 1.0));
        addShade(colour, colour);
    }
}

QColor BlockColours::ofSm(int sm) const {
    if (fewSms_.empty()) return theme_.muted;
    return full_[shadeOfSm(sm)];
}

void BlockColours::drawLegend(DrawList& list, const QRectF& box, Strength strength) const {
    // A low box takes the two parts side by side.
    const bool isLow = box.height() < legendHeight;
    const QRectF first(box.topLeft(),
                       isLow ? QSizeF(box.width() / 2, box.height()) : QSizeF(box.width(), box.height() / 2));
    list.legend([&] {
        if (isRamp()) drawRamp(list, first);
        if (colouring_ == Colouring::Wave) drawWaves(list, first);
        if (!fewSms_.empty()) drawSms(list, first);
        if (colouring_ == Colouring::Cluster) drawClusters(list, first);
        const QRectF second = isLow ? first.translated(first.width(), 0) : first.translated(0, first.height());
        if (strength == Strength::State || colouring_ == Colouring::State) return drawStates(list, second);
        const std::size_t shade = isRamp() ? rampShades / 2 : 0;
        drawKeys(list, second,
                 {{{full_[shade]}, strength == Strength::Fullness ? translated("a full SM") : translated("started")},
                  {{pale_[shade]},
                   strength == Strength::Fullness ? translated("less full, or to come") : translated("to come")}},
                 theme_);
    });
}

void BlockColours::drawRamp(DrawList& list, const QRectF& row) const {
    const auto label = [&](std::int64_t value) {
        return colouring_ == Colouring::Sm ? qi18n("SM {}", value) : qt(timeText(value));
    };
    const TextStyle style{theme_.muted, 11};
    const QRectF bar(qRound(row.center().x() - rampShades), qRound(row.center().y() - 4), 2 * rampShades, 8);
    for (int shade = 0; shade < rampShades; ++shade)
        list.fill(bar.adjusted(2 * shade, 0, 0, 0), full_[shade]); // Overlapping, so that no viewer shows seams
    QString first = label(least_);
    if (colouring_ == Colouring::Start) first = qi18n("began {}", first);
    if (colouring_ == Colouring::Duration) first = qi18n("took {}", first);
    list.text({row.topLeft(), QPointF(bar.left() - 6, row.bottom())}, first, style, Qt::AlignRight);
    list.text({QPointF(bar.right() + 6, row.top()), row.bottomRight()}, label(most_), style);
}

void BlockColours::drawWaves(DrawList& list, const QRectF& row) const {
    const int waves = run_.schedule.waveCount();
    const int shades = static_cast<int>(full_.size());
    Keys keys;
    for (int wave = 1; wave <= std::min(waves, shades); ++wave) {
        QString label = wave == 1 || waves <= shades ? qi18n("wave {}", wave) : QString::number(wave);
        if (wave + shades <= waves) label += QString(wave + 2 * shades <= waves ? ", %1…" : ", %1").arg(wave + shades);
        keys.push_back({{full_[wave - 1]}, label});
    }
    drawKeys(list, row, keys, theme_);
}

void BlockColours::drawSms(DrawList& list, const QRectF& row) const {
    Keys keys;
    for (const int sm : fewSms_)
        keys.push_back(
            {{ofSm(sm).rgb()}, keys.empty() || fewSms_.size() <= 4 ? qi18n("SM {}", sm) : QString::number(sm)});
    drawKeys(list, row, keys, theme_);
}

void BlockColours::drawClusters(DrawList& list, const QRectF& row) const {
    const Shape& shape = run_.launch.shape;
    const std::int64_t clusters = shape.clusterGrid().volume();
    Keys keys;
    if (shape.hasClusters() && clusters <= std::ssize(full_)) {
        for (std::int64_t cluster = 0; cluster < clusters; ++cluster) {
            const QString name = clusterName(shape, shape.blockOf(cluster, 0));
            keys.push_back({{full_[cluster]}, cluster == 0 || clusters <= 4 ? name : name.section(' ', 1)});
        }
    } else {
        keys.push_back({{full_.begin(), full_.begin() + 4},
                        shape.hasClusters() ? qi18n("clusters of {}; the colours repeat", sizeText(shape.cluster))
                                            : qi18n("no clusters, so each block stands alone")});
    }
    drawKeys(list, row, keys, theme_);
}

void BlockColours::drawStates(DrawList& list, const QRectF& row) const {
    const auto [waiting, running, done] = run_.schedule.countsAt(playheadNs_);
    const auto label = [](std::int64_t count, const char* state) { return qt(grouped(count)) + " " + state; };
    if (isRamp()) {
        drawKeys(list, row,
                 {{{waiting_},
                   label(waiting, translated("waiting")) + " · " + label(running, translated("running")) + " · " +
                       label(done, translated("done"))}},
                 theme_);
        return;
    }
    // Each wave, SM or cluster has a colour, which is pale for a block that is done.
    std::ptrdiff_t shades = fewSms_.empty() ? run_.schedule.waveCount() : std::ssize(fewSms_);
    if (colouring_ == Colouring::Cluster) shades = run_.launch.shape.clusterGrid().volume();
    shades = std::min({shades, std::ssize(full_), std::ssize(theme_.series)});
    drawKeys(list, row,
             {{{pale_.begin(), pale_.begin() + shades}, label(done, translated("done"))},
              {{full_.begin(), full_.begin() + shades}, label(running, translated("running"))},
              {{waiting_}, label(waiting, translated("waiting"))}},
             theme_);
}

} // namespace gg
