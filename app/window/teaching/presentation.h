#pragma once

#include "app/window/pages/pages.h"
#include "app/window/teaching/tutor.h"
#include "app/window/widgets/sheet_view.h"

class QLabel;

namespace gg {

/// One view on the whole screen, in large type, with the lesson's words under it. Keys alone work it.
class Presentation : public QWidget {
public:
    Presentation(Session& session, Pages& pages, Tutor& tutor, QWidget* parent);

    /// Takes a sheet's id.
    void present(const QString& view);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    std::optional<Sheet> sheet() const;
    void turnView(int direction);
    void stepPlayhead(int direction);
    void goOn();
    void showLesson();

    Session& session_;
    Pages& pages_;
    Tutor& tutor_;
    QString view_;
    SheetView* picture_;
    QLabel *words_, *keys_;
};

} // namespace gg
