#pragma once

#include "app/window/pages/page.h"

class QComboBox;

namespace gg {

/// The pinned run beside the current one.
class ComparePage : public Page {
    Q_OBJECT

public:
    explicit ComparePage(Session& session);

    QString sheet() const override { return "compare"; }

    PageNeeds needs() const override;

    const FigureKind& kind() const;
    void setKind(const FigureKind& kind);

signals:
    void kindChanged();
    /// There is no GPU to measure on, but a lesson's recording may do.
    void recordingWanted();

private:
    void compareOrigins();
    void pinFile();

    QComboBox* kinds_;
};

} // namespace gg
