#include "app/window/launch_panel/launch_controls.h"

#include "core/device/limits.h"

#include <QCheckBox>
#include <QVBoxLayout>

namespace gg {
namespace {

constexpr std::size_t usualFields = 12;

} // namespace

LaunchControls::LaunchControls(Session& session, bool isForLesson)
    : session_(session), follows_(new QCheckBox(translated("Grid covers the problem"))) {
    if (isForLesson) wanted_.emplace();
    follows_->setToolTip(
        translated("Ticked, the grid has just enough blocks for the data. Unticked, you choose its size."));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(5);
    // Tab visits widgets in the order that they were made in. A field made later would come last in the whole window.
    while (fields_.size() < (isForLesson ? 3 : usualFields)) addField();
    layout->addWidget(follows_);
    connect(follows_, &QCheckBox::clicked, this, &LaunchControls::setGridFollows);
    connect(&session.document, &Document::changed, this, &LaunchControls::refresh);
    connect(&session.devices, &Devices::changed, this, &LaunchControls::refresh);
    connect(&session.runs, &Runs::changed, this, &LaunchControls::refresh);
    connect(&session.engine, &Engine::changed, this, [this] { setEnabled(!session_.runs.isRecording()); });
}

void LaunchControls::showOnly(const std::vector<LessonSlider>& sliders) {
    wanted_ = sliders;
    refresh();
}

bool LaunchControls::isDragged() const { return std::ranges::any_of(fields_, &SliderField::isDragged); }

std::vector<Slider> LaunchControls::sliders() const {
    const LaunchSpec& spec = session_.document.spec();
    const std::string device = session_.runs.isRecording() ? "" : session_.devices.current();
    const std::int64_t mostShared =
        session_.runs.current() ? session_.runs.current()->trace.device.sharedPerBlock : usualSharedBytes;
    return wanted_ ? slidersOf(spec, device, mostShared, *wanted_) : slidersOf(spec, device, mostShared);
}

void LaunchControls::moveSlider(const Slider& slider, std::int64_t value) {
    std::string device = session_.devices.current();
    if (!slider.isOfDevice) return session_.document.edit([&](LaunchSpec& spec) { slider.move(spec, device, value); });
    LaunchSpec unchanged;
    slider.move(unchanged, device, value);
    session_.runs.runOn(device);
}

void LaunchControls::refresh() {
    const LaunchSpec& spec = session_.document.spec();
    shown_ = sliders();
    while (fields_.size() < shown_.size()) addField();
    for (std::size_t k = 0; k < fields_.size(); ++k) {
        SliderField& field = *fields_[k];
        field.setVisible(k < shown_.size());
        if (k >= shown_.size()) continue;
        field.describe(qt(shown_[k].label), shown_[k].stops);
        if (const auto value = shown_[k].valueIn(spec)) field.setValue(*value);
    }
    auto* column = static_cast<QVBoxLayout*>(layout());
    const auto aboveGrid = std::ranges::find(shown_, "shared", &Slider::name) - shown_.begin() + (wanted_ ? 0 : 1);
    if (column->indexOf(follows_) != aboveGrid) {
        column->removeWidget(follows_);
        column->insertWidget(static_cast<int>(aboveGrid), follows_);
    }
    follows_->setVisible(!wanted_ && canGridFollow(spec));
    follows_->setChecked(!spec.freeGrid);
}

void LaunchControls::addField() {
    const std::size_t place = fields_.size();
    auto* field = fields_.emplace_back(new SliderField(wanted_.has_value()));
    layout()->addWidget(field);
    field->hide();
    connect(field, &SliderField::edited, this, [this, place](std::int64_t value) {
        if (place >= shown_.size()) return;       // Hiding a field enters what was being typed in it.
        moveSlider(Slider(shown_[place]), value); // A copy, because the change makes the sliders anew
    });
}

void LaunchControls::setGridFollows(bool follows) {
    session_.document.edit(
        [&](LaunchSpec& spec) { spec.freeGrid = follows ? std::nullopt : std::optional(gridIn(spec)); });
}

} // namespace gg
