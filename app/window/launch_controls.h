#pragma once

#include "app/window/session.h"
#include "app/window/slider_field.h"

class QCheckBox;

namespace gg {

/// The sliders of a launch: its variables, the block, dynamic shared memory, and the grid.
class LaunchControls : public QWidget {
public:
    explicit LaunchControls(Session& session);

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
    void rebuild(const std::vector<Control>& wanted);
    void setGridFollows(bool follows);

    Session& session_;
    QCheckBox* follows_;
    std::vector<SliderField*> fields_;
    QStringList built_; ///< What the fields were built for, so that a drag does not replace its own slider
};

} // namespace gg
