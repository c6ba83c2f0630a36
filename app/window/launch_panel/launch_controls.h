#pragma once

#include "app/window/model/session.h"
#include "app/window/widgets/slider_field.h"
#include "core/lesson/sliders.h"

class QCheckBox;

namespace gg {

/// The sliders of a launch: its variables, the block, dynamic shared memory, the grid, and the toy GPU.
class LaunchControls : public QWidget {
public:
    /// For a lesson, it has only the sliders that `showOnly` names.
    explicit LaunchControls(Session& session, bool isForLesson = false);

    void showOnly(const std::vector<LessonSlider>& sliders);
    bool isDragged() const;

private:
    std::vector<Slider> sliders() const;
    void moveSlider(const Slider& slider, std::int64_t value);
    void refresh();
    void addField();
    void setGridFollows(bool follows);

    Session& session_;
    std::optional<std::vector<LessonSlider>> wanted_; ///< Set for a lesson
    QCheckBox* follows_;
    std::vector<Slider> shown_;
    /// Fields that the launch does not need are hidden and kept, since under a style sheet Qt 6.4 never frees all of a
    /// number field.
    std::vector<SliderField*> fields_;
};

} // namespace gg
