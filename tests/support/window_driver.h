#pragma once

#include "app/window/main_window.h"

#include <QSlider>
#include <QTest>

namespace gg::test {

/// Handles events until the condition holds, for up to a minute.
bool eventually(const std::function<bool()>& holds);

/// A real window, worked through pointer and key events.
class WindowDriver {
public:
    explicit WindowDriver(RunOptions options = {}, std::optional<Session::Backend> backend = {});

    template <class Widget = QWidget> Widget& find(const QString& name) const {
        auto* widget = window.findChild<Widget*>(name);
        if (!widget) throw Refusal("the window has no {}", name.toStdString());
        return *widget;
    }
    QSlider& slider(const QString& name) const { return *find(name).findChild<QSlider*>(); }
    /// A label's text, or nothing while it is hidden.
    std::string text(const QString& label) const;

    void open(const std::string& source);
    /// Waits until there is a picture or a problem, and no run is under way.
    void settle() const;
    void type(const QString& field, const QString& value) const;
    void press(const QKeySequence& keys);
    /// The middle of a slider's handle when it stands at one of its stops.
    static QPoint handleAt(const QSlider& slider, int stop);

    Session session;
    MainWindow window;
};

} // namespace gg::test
