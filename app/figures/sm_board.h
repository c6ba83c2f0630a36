#pragma once

#include "app/figures/block_card.h"
#include "app/figures/block_colours.h"
#include "app/figures/sm_table.h"

namespace gg {

/// A few SMs drawn large, each with its slots and the blocks that are in them.
class SmBoard {
public:
    /// The SMs get as large as fits the room, up to slots that are `widestSlot` wide.
    SmBoard(const Run& run, std::vector<int> sms, const QRectF& room, double widestSlot);

    QSizeF slotSize() const { return slot_; }
    QRectF bounds() const { return rimmed({0, 0, table_.columns, table_.rows}); }
    /// These are empty for an SM that is not on the board.
    std::optional<QRectF> smBox(int sm) const;
    std::optional<QRectF> slotOf(BlockId block) const;
    /// Where an SM's name ends, so that a line can keep clear of it.
    double nameWidth() const;

    void draw(DrawList& list, const Scene& scene, const BlockColours& colours) const;
    /// Draws the blocks that are on their way. `origin` says where one sets out, and is empty if that is out of sight.
    void drawTravellers(DrawList& list, const Scene& scene, const BlockColours& colours,
                        const std::function<std::optional<QRectF>(BlockId)>& origin) const;

private:
    QRectF boxAt(QPoint cell) const;
    QRectF boxOfRow(int row) const { return boxAt(table_.cells[row]); }
    /// The box of some cells, with the rim that a GPC has.
    QRectF rimmed(const QRect& cells) const;
    QRectF slotBox(const QRectF& sm, int slot) const;
    TextStyle nameStyle(const QColor& colour) const;

    const Run* run_;
    std::vector<int> sms_;
    SmTable table_;
    int slotColumns_ = 1;
    QSizeF slot_, sm_;
    double padding_ = 0, head_ = 0, gap_ = 0, rim_ = 0;
    QPointF corner_;
};

/// How far a waiting block is on the way to its SM, from 0 to 1. It arrives just as it starts. While the playhead
/// rests, no block is in between.
double travelledShare(const Scene& scene, BlockId block);

/// Says what a figure with so many SMs leaves out of the GPU. It is empty if that is nothing.
QString foldedText(const Run& run, std::int64_t smsShown);

} // namespace gg
