#pragma once

#include <QLabel>
#include <QTextLayout>

namespace gg {

/// QLabel shapes its text anew for every question that a layout asks, and again to paint it. A slider's move makes it
/// ask dozens. This label shapes a plain text once.
class WrappingLabel : public QLabel {
public:
    WrappingLabel();

    QSize sizeHint() const override { return {width(), heightForWidth(width())}; }
    QSize minimumSizeHint() const override { return {1, 1}; }
    int heightForWidth(int room) const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    /// If not, QLabel does the work.
    bool isPlain() const;
    /// What lies around the text.
    QMargins rim() const;
    /// Returns the height of the lines.
    int wrap(int room) const;

    mutable QTextLayout lines_;
    mutable std::tuple<QString, QFont, QMargins> measured_;
    mutable std::map<int, int> heights_; ///< Of that text, by the width
};

} // namespace gg
