#pragma once

#include "app/figures/scene.h"

namespace gg {

struct ColouringName {
    Colouring colouring;
    const char* id; ///< For the command line and the settings
    const char* label;
};

constexpr std::array<ColouringName, 6> colouringNames{{{Colouring::Wave, "wave", forTranslation("by wave")},
                                                       {Colouring::Sm, "sm", forTranslation("by SM")},
                                                       {Colouring::Start, "start", forTranslation("by start")},
                                                       {Colouring::Duration, "duration", forTranslation("by duration")},
                                                       {Colouring::State, "state", forTranslation("by state")},
                                                       {Colouring::Cluster, "cluster", forTranslation("by cluster")}}};

/// Throws Refusal.
Colouring colouringNamed(std::string_view id);

/// Gives a block the same colour in every view.
class BlockColours {
public:
    explicit BlockColours(const Scene& scene);

    /// A block's colour in the grid and on its SM. It is grey while the block waits. It turns pale once the block is
    /// done, unless the colour stands for a number on a ramp.
    QRgb now(BlockId block) const;
    /// A block's colour on the timeline. There the playhead shows what is past, so only blocks to come are pale.
    QRgb onTimeline(BlockId block) const;
    QRgb running(BlockId block) const { return full_[shadeOf(block)]; }
    /// For an SM's frame and name. It is that of its blocks if each SM has its own.
    QColor ofSm(int sm) const;
    /// For the frame of a block's cluster, whatever the colouring.
    QColor ofCluster(BlockId block) const { return theme_.sms[shadeOfCluster(block)]; }

    static constexpr double legendHeight = 38;
    /// What the difference between a full and a pale colour means. In the grid it is a block's state. On the timeline
    /// it is whether the block has started or, where one row stands for a whole SM, how full that SM is.
    enum class Strength { State, Started, Fullness };
    void drawLegend(DrawList& list, const QRectF& box, Strength strength = Strength::State) const;

private:
    static constexpr std::int64_t rampShades = 64;

    std::size_t shadeOf(BlockId block) const;
    void drawRamp(DrawList& list, const QRectF& row) const;
    void drawWaves(DrawList& list, const QRectF& row) const;
    void drawStates(DrawList& list, const QRectF& row) const;
    void drawSms(DrawList& list, const QRectF& row) const;
    void drawClusters(DrawList& list, const QRectF& row) const;
    std::size_t shadeOfSm(int sm) const {
        return (std::ranges::lower_bound(fewSms_, sm) - fewSms_.begin()) % full_.size();
    }
    /// Clusters are dealt out to some eight GPCs in turn, so each further eight start with another colour.
    std::size_t shadeOfCluster(BlockId block) const {
        const auto cluster = static_cast<std::size_t>(run_.launch.shape.clusterOf(block));
        return (cluster + cluster / theme_.sms.size() * 3) % theme_.sms.size();
    }
    bool isRamp() const {
        return colouring_ == Colouring::Start || colouring_ == Colouring::Duration ||
               (colouring_ == Colouring::Sm && fewSms_.empty());
    }

    const Run& run_;
    const Theme& theme_;
    Colouring colouring_;
    double playheadNs_;
    std::int64_t least_ = 0, most_ = 1; ///< The ends of the ramp
    std::vector<QRgb> full_, pale_;     ///< By shade
    std::vector<int> fewSms_;           ///< Set if blocks are coloured by SM, and each SM can have a colour of its own
    QRgb waiting_;
};

// These run for each pixel of a large grid.
inline std::size_t BlockColours::shadeOf(BlockId block) const {
    const auto onRamp = [&](std::int64_t value) {
        return (value - least_) * (rampShades - 1) / std::max<std::int64_t>(most_ - least_, 1);
    };
    switch (colouring_) {
    case Colouring::Wave: return run_.schedule.wave(block) % theme_.series.size();
    case Colouring::Sm:
        if (fewSms_.empty()) return onRamp(run_.launch.blocks[block].sm);
        return shadeOfSm(run_.launch.blocks[block].sm);
    case Colouring::Start: return onRamp(run_.launch.blocks[block].startNs);
    case Colouring::Duration: return onRamp(run_.launch.blocks[block].durationNs());
    case Colouring::Cluster: return shadeOfCluster(block);
    default: return 0;
    }
}

inline QRgb BlockColours::now(BlockId block) const {
    const BlockState state = run_.schedule.state(block, playheadNs_);
    if (state == BlockState::Waiting) return waiting_;
    return (state == BlockState::Done && !isRamp() ? pale_ : full_)[shadeOf(block)];
}

inline QRgb BlockColours::onTimeline(BlockId block) const {
    if (colouring_ == Colouring::State) return now(block);
    return (run_.schedule.state(block, playheadNs_) == BlockState::Waiting ? pale_ : full_)[shadeOf(block)];
}

} // namespace gg
