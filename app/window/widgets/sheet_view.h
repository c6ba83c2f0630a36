#pragma once

#include "app/figures/sheet.h"
#include "app/window/model/session.h"
#include "app/window/widgets/pointed_view.h"

namespace gg {

/// Shows a whole sheet as the session has it now, with its tooltips.
class SheetView : public PointedView {
public:
    /// `notice` stands in while there is no sheet. A large view has the caption, and type that grows with it.
    SheetView(Session& session, const QString& id, const QString& title, std::function<std::optional<Sheet>()> sheet,
              QString notice, bool isLarge);

    TextPlace textAt(QPointF point) override;

protected:
    QString tipAt(QPointF point) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Session& session_;
    std::function<std::optional<Sheet>()> source_;
    QString notice_;
    bool isLarge_;
    double zoom_ = 1;
    std::optional<Sheet> shown_; ///< Keeps alive what `drawn_` refers to
    std::optional<Canvas> drawn_;
};

} // namespace gg
