#pragma once

#include <QSplitter>

#include <vector>

namespace gg {

/// Shares its room among its parts, and starts with the shares that it had when the window was last closed.
class Splitter : public QSplitter {
public:
    struct Part {
        QWidget* widget;
        int share;
    };

    /// `key` is the setting that the shares are remembered under.
    Splitter(const char* key, Qt::Orientation orientation, const std::vector<Part>& parts);

    void remember() const;
    void resetShares() { setSizes(usualShares_); }

private:
    const char* key_;
    QList<int> usualShares_;
};

} // namespace gg
