#include "app/window/widgets/link_label.h"

#include <QKeyEvent>
#include <QLabel>

namespace gg {
namespace {

class ClickFilter : public QObject {
public:
    ClickFilter(QLabel& label, std::function<void()> act) : QObject(&label), label_(label), act_(std::move(act)) {}

    bool eventFilter(QObject*, QEvent* event) override {
        // A drag that has selected some of the text is no click.
        const bool isClick = event->type() == QEvent::MouseButtonRelease && !label_.hasSelectedText();
        if (isClick || (event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Return))
            act_();
        return event->type() == QEvent::MouseButtonPress &&
               !label_.textInteractionFlags().testFlag(Qt::TextSelectableByMouse);
    }

private:
    QLabel& label_;
    std::function<void()> act_;
};

} // namespace

void makeClickable(QLabel& label, std::function<void()> act) {
    label.setCursor(Qt::PointingHandCursor);
    label.setFocusPolicy(Qt::TabFocus);
    label.installEventFilter(new ClickFilter(label, std::move(act)));
}

} // namespace gg
