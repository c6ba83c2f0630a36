#pragma once

#include "app/figures/scene.h"

namespace gg {

/// "47,25"
QString bareIndex(std::int64_t linear, const Dim3& size);

/// One block in a box: its name, and under that its threads, as far as there is room for them. The threads lie as
/// their indices do, with the z layers one under another. A 1-D block has a row for each warp.
class BlockCard {
public:
    BlockCard(const Dim3& block, const QRectF& box);

    static QSize threadTableOf(const Dim3& block);
    /// The ratio of width to height at which a block's threads are about square.
    static double aspectOf(const Dim3& block);
    /// From this width on, the threads are easy to tell apart.
    static double clearWidthOf(const Dim3& block);

    const QRectF& box() const { return box_; }
    bool showsThreads() const { return !threads_.isEmpty(); }
    QRectF threadBox(std::int64_t thread) const;
    std::optional<std::int64_t> threadAt(QPointF point) const;

    struct Look {
        QColor colour;
        QString heading;              ///< In place of the block's name
        bool namesSm = false;         ///< Beside the name
        bool namesCluster = false;    ///< The same
        bool isFloating = false;      ///< Whether it lies over all that was drawn before
        std::optional<QRectF> within; ///< Threads outside this are left out.
    };
    void draw(DrawList& list, const Scene& scene, BlockId block, const Look& look) const;
    /// Frames the block, and one of its threads if there is one.
    void mark(DrawList& list, const Theme& theme, std::optional<std::int64_t> thread) const;

private:
    double radius() const;
    void drawHeading(DrawList& list, const Scene& scene, BlockId block, const Look& look) const;
    void drawThreads(DrawList& list, const Scene& scene, BlockId block, const Look& look) const;

    Dim3 block_;
    QRectF box_;
    QSize table_;
    QRectF head_, threads_;
    bool namesWarps_ = false;
};

/// Whether the thread is known to touch no memory.
bool isIdle(const Scene& scene, BlockId block, std::int64_t thread);

/// "waiting", "on SM 1" or "done"
QString stateText(const Run& run, BlockId block, double timeNs);

} // namespace gg
