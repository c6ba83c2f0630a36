#include "app/figures/timeline_layout.h"

#include <cmath>

namespace gg {

TimelineLayout::TimelineLayout(const Schedule& schedule, QSizeF figure, const TimelineCamera& camera)
    : schedule_(schedule), area_(leftMargin, 2, std::max(figure.width() - leftMargin - rightMargin, 10.0),
                                 std::max(figure.height() - 2, 10.0)),
      camera_(camera), durationNs_(std::max(1.0, static_cast<double>(schedule.durationNs()))),
      fromNs_(camera.from * durationNs_), spanNs_((camera.to - camera.from) * durationNs_) {
    const int sms = static_cast<int>(schedule.sms().size());
    const int slotCount = slotsShown();
    const double clearRow = std::max(16.0, slotCount * (slotCount > 12 ? 2.0 : 3.0) * 8 / 7);
    rows_ = std::clamp(camera.rows > 0 ? camera.rows : static_cast<int>(area_.height() / clearRow), 1, sms);
    camera_.firstRow = std::clamp(camera.firstRow, 0, sms - rows_);
    const double betweenSms = std::min(rowHeight() / 8, 6.0);
    const double height = (rowHeight() - betweenSms) / slotCount;
    slotHeight_ = height < 3 ? height : std::floor(height); // Thin bars look uneven unless all have the same pixels.
}

std::optional<int> TimelineLayout::rowAt(double y) const {
    if (y < area_.top() || y >= area_.bottom()) return std::nullopt;
    return firstRow() + std::min(rows_ - 1, static_cast<int>((y - area_.top()) / rowHeight()));
}

int TimelineLayout::rowOf(int sm) const {
    return static_cast<int>(std::ranges::lower_bound(schedule_.sms(), sm) - schedule_.sms().begin());
}

QRectF TimelineLayout::blockBox(int row, int slot, double startNs, double endNs) const {
    const double height = slotHeight();
    const double top = topOf(row) + slot * height;
    const double gap = height < 2.6 ? 0 : std::max(1.0, std::floor(height / 8));
    // Far outside the view, a float would lose the edge that is inside it.
    const auto pixelOf = [&](double timeNs) {
        return qRound(std::clamp(xOf(timeNs), area_.left() - 8, area_.right() + 8));
    };
    const int left = pixelOf(startNs);
    return {QPointF(left, qRound(top)), QPointF(std::max(pixelOf(endNs) - 1, left + 1), qRound(top + height) - gap)};
}

TimelineCamera TimelineLayout::zoomedInTime(double factor, double aboutX) const {
    constexpr double narrowestNs = 50;
    const double span = std::min(1.0, std::max(spanNs_ / factor, narrowestNs) / durationNs_);
    TimelineCamera camera = camera_;
    camera.from =
        std::clamp(timeAt(aboutX) / durationNs_ - span * (aboutX - area_.left()) / area_.width(), 0.0, 1 - span);
    camera.to = camera.from + span;
    return camera;
}

TimelineCamera TimelineLayout::zoomedInRows(double factor, double aboutY) const {
    const double share = (aboutY - area_.top()) / area_.height();
    TimelineCamera camera = camera_;
    const double wanted = factor > 1 ? std::floor(rows_ / factor) : std::ceil(rows_ / factor);
    camera.rows = static_cast<int>(std::clamp(wanted, 1.0, static_cast<double>(schedule_.sms().size())));
    camera.firstRow += qRound(share * (rows_ - camera.rows));
    return camera;
}

TimelineCamera TimelineLayout::panned(QPointF distance) const {
    const double span = camera_.to - camera_.from;
    TimelineCamera camera = camera_;
    camera.from = std::clamp(camera.from - span * distance.x() / area_.width(), 0.0, std::max(0.0, 1 - span));
    camera.to = camera.from + span;
    camera.firstRow -= qRound(distance.y() / rowHeight());
    return camera;
}

TimelineCamera TimelineLayout::showing(int sm) const {
    TimelineCamera camera = camera_;
    if (const int row = rowOf(sm); row < firstRow() || row >= firstRow() + rows_)
        camera.firstRow = row - (rows_ - 1) / 2;
    return camera;
}

} // namespace gg
