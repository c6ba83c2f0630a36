#pragma once

#include "app/render/sheet.h"
#include "app/window/pointed_view.h"
#include "app/window/session.h"

namespace gg {

/// Shows a whole sheet as the session has it now, with its tooltips.
class SheetView : public PointedView {
public:
    /// `notice` stands in while there is no sheet. A large view has the caption, and type that grows with it.
    SheetView(Session& session, const QString& name, const QString& title, std::function<std::optional<Sheet>()> sheet,
              QString notice, bool isLarge);

    std::pair<QString, qsizetype> textAt(QPointF point) override;

protected:
    QString tipAt(QPointF point) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Session& session_;
    std::function<std::optional<Sheet>()> source_;
    QString notice_;
    bool isLarge_;
    double zoom_ = 1;
    std::optional<Sheet> sheet_; ///< Keeps alive what `drawn_` refers to
    std::vector<std::pair<QPointF, DrawList>> drawn_;
};

} // namespace gg
