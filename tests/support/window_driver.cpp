#include "tests/support/window_driver.h"

#include "core/lesson/course.h"

#include <QLabel>
#include <QSpinBox>
#include <QStyleOptionSlider>

namespace gg::test {

bool eventually(const std::function<bool()>& holds) { return QTest::qWaitFor(holds, 60'000); }

WindowDriver::WindowDriver(RunOptions options, std::optional<Session::Backend> backend)
    : session(std::move(options), std::move(backend)), window(session) {
    window.resize(1600, 900);
    window.show();
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window)) throw Refusal("the window did not appear");
}

std::string WindowDriver::text(const QString& label) const {
    const auto& found = find<QLabel>(label);
    return found.isVisible() ? found.text().toStdString() : "";
}

void WindowDriver::open(const std::string& source) {
    session.open(openSource(source));
    settle();
}

void WindowDriver::settle() const {
    const auto settled = [&] {
        return session.gpus() && !session.isBusy() && (session.run() || !session.problem().isEmpty());
    };
    if (!QTest::qWaitFor(settled, 60'000)) throw Refusal("the window did not settle");
    QTest::qWait(20);
}

void WindowDriver::type(const QString& field, const QString& value) const {
    auto* box = find(field).findChild<QSpinBox*>();
    QTest::mouseClick(box, Qt::LeftButton);
    QTest::keyClick(box, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(box, value);
    QTest::keyClick(box, Qt::Key_Return);
    settle();
}

void WindowDriver::press(const QKeySequence& keys) { QTest::keySequence(&window, keys); }

QPoint WindowDriver::handleAt(const QSlider& slider, int stop) {
    QStyleOptionSlider option;
    option.initFrom(&slider);
    option.maximum = slider.maximum();
    option.sliderPosition = stop;
    return slider.style()->subControlRect(QStyle::CC_Slider, &option, QStyle::SC_SliderHandle, &slider).center();
}

} // namespace gg::test
