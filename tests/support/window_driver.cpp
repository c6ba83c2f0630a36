#include "tests/support/window_driver.h"

#include "core/lesson/course.h"

#include <QAbstractButton>
#include <QAction>
#include <QLabel>
#include <QSpinBox>
#include <QStyleOptionSlider>

namespace gg::test {

bool eventually(const std::function<bool()>& holds) { return QTest::qWaitFor(holds, 60'000); }

WindowDriver::WindowDriver(const RunOptions& options, std::optional<Backend> backend)
    : session(options, std::move(backend)), window(session) {
    window.resize(1600, 900);
    window.show();
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window)) throw Refusal("the window did not appear");
}

QList<QWidget*> WindowDriver::widgetsCalled(const QString& name) const {
    QList<QWidget*> widgets = window.findChildren<QWidget*>();
    widgets.removeIf([&](const QWidget* widget) {
        const auto* button = qobject_cast<const QAbstractButton*>(widget);
        const auto* view = dynamic_cast<const PointedView*>(widget);
        return widget->accessibleName() != name && widget->accessibleDescription() != name &&
               !(button && button->text().remove('&') == name) && !(view && view->sheet() == name);
    });
    std::ranges::stable_partition(widgets, &QWidget::isVisible);
    return widgets;
}

QWidget& WindowDriver::fieldOf(const QString& name) const {
    QList<QSlider*> sliders = window.findChildren<QSlider*>();
    std::ranges::stable_partition(sliders, &QWidget::isVisible);
    for (const QSlider* slider : sliders) {
        const QString label = slider->accessibleName();
        const bool isNamed = label.startsWith(name + ' ') || label == name || label.endsWith(' ' + name);
        if (isNamed && !slider->parentWidget()->isHidden()) return *slider->parentWidget();
    }
    throw Refusal("the window has no slider for {}", name.toStdString());
}

QAction& WindowDriver::action(const QString& text) const {
    for (QAction* entry : window.findChildren<QAction*>())
        if (entry->text().remove('&') == text) return *entry;
    throw Refusal("no menu has the entry {}", text.toStdString());
}

std::string WindowDriver::text(const QString& label) const {
    const auto& found = find<QLabel>(label);
    return found.isVisible() ? found.text().toStdString() : "";
}

void WindowDriver::open(const std::string& source) {
    session.runs.open(openSource(source));
    settle();
}

void WindowDriver::settle() const {
    const auto settled = [&] {
        return session.devices.gpus() && !session.engine.isBusy() && !session.machineReader.isBusy() &&
               (session.runs.current() || !session.engine.problem().isEmpty());
    };
    if (!QTest::qWaitFor(settled, 60'000)) throw Refusal("the window did not settle");
    QTest::qWait(20);
}

void WindowDriver::type(const QString& field, const QString& value) const {
    auto* box = fieldOf(field).findChild<QSpinBox*>();
    QTest::mouseClick(box, Qt::LeftButton);
    QTest::keyClick(box, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(box, value);
    QTest::keyClick(box, Qt::Key_Return);
    settle();
}

void WindowDriver::press(const QKeySequence& keys) { QTest::keySequence(&window, keys); }

void WindowDriver::drag(QWidget& widget, QPoint distance) {
    QTest::mousePress(&widget, Qt::LeftButton);
    QTest::mouseMove(&widget, widget.rect().center() + distance);
    QTest::mouseRelease(&widget, Qt::LeftButton);
}

QPoint WindowDriver::handleAt(const QSlider& slider, int stop) {
    QStyleOptionSlider option;
    option.initFrom(&slider);
    option.maximum = slider.maximum();
    option.sliderPosition = stop;
    return slider.style()->subControlRect(QStyle::CC_Slider, &option, QStyle::SC_SliderHandle, &slider).center();
}

} // namespace gg::test
