#pragma once

#include "app/window/playback.h"
#include "app/window/sheet_view.h"

class QComboBox;

namespace gg {

/// The pinned run beside the current one.
class ComparePage : public QWidget {
    Q_OBJECT

public:
    ComparePage(Session& session, Playback& playback);

    const FigureKind& kind() const;
    void setKind(const FigureKind& kind);
    /// Empty until a run is pinned.
    std::optional<Sheet> sheet() const;

signals:
    void kindChanged();
    /// There is no GPU to measure on, but a lesson's recording may do.
    void recordingWanted();

private:
    void compareOrigins();
    void pinFile();

    Session& session_;
    QComboBox* kinds_;
};

} // namespace gg
