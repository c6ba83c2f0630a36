#pragma once

#include "app/window/model/session.h"
#include "app/window/widgets/slider_field.h"

class QCheckBox;

namespace gg {

/// The sliders of a launch: its variables, the block, dynamic shared memory, and the grid.
class LaunchControls : public QWidget {
public:
    explicit LaunchControls(Session& session);

    /// The slider for a variable, for "shared" or for an axis such as "block.x". "gridFollows" gives the check box.
    /// Returns null if this launch has no such control.
    QWidget* control(const QString& name) const;
    bool isDragged() const;

private:
    /// One slider, as a way to read and change a spec.
    struct Control {
        QString name, label;
        std::vector<std::int64_t> stops;
        std::string expression; ///< Gives the value
        std::function<void(LaunchSpec&, std::int64_t)> set;
    };

    std::vector<Control> controls() const;
    void refresh();
    void addField();
    void setGridFollows(bool follows);

    Session& session_;
    QCheckBox* follows_;
    std::vector<Control> shown_;
    /// Fields that the launch does not need are hidden and kept, since under a style sheet Qt 6.4 never frees all of a
    /// number field.
    std::vector<SliderField*> fields_;
};

} // namespace gg
