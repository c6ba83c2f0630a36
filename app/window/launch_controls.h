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
    void addField();
    void setGridFollows(bool follows);

    Session& session_;
    QCheckBox* follows_;
    std::vector<Control> shown_;
    /// Those beyond `shown_` wait hidden, since under a style sheet Qt 6.4 never frees all of a number field.
    std::vector<SliderField*> fields_;
};

} // namespace gg
