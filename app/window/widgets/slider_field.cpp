#include "app/window/widgets/slider_field.h"

#include "app/window/widgets/style.h"

#include <QGridLayout>
#include <QSlider>
#include <QSpinBox>
#include <QTimer>
#include <QWheelEvent>

#include <numeric>

namespace gg {
namespace {

/// Leaves the wheel to the scrolling panel unless the user has picked this control.
template <class Control> class WheelWhenFocused : public Control {
public:
    WheelWhenFocused() { this->setFocusPolicy(Qt::StrongFocus); }

protected:
    void wheelEvent(QWheelEvent* event) override {
        if (this->hasFocus())
            Control::wheelEvent(event);
        else
            event->ignore();
    }
};

/// A click selects the number, so that typing replaces it.
class NumberField : public WheelWhenFocused<QSpinBox> {
protected:
    void focusInEvent(QFocusEvent* event) override {
        QSpinBox::focusInEvent(event);
        if (event->reason() == Qt::MouseFocusReason)
            QTimer::singleShot(0, this, &QSpinBox::selectAll); // The click itself comes next, and places the cursor.
    }
};

} // namespace

SliderField::SliderField(bool isOneLine)
    : caption_(plainLabel(isOneLine ? "heading" : "note")), slider_(new WheelWhenFocused<QSlider>),
      field_(new NumberField) {
    if (!isOneLine) caption_->setMinimumWidth(1);
    slider_->setOrientation(Qt::Horizontal);
    field_->setButtonSymbols(QAbstractSpinBox::NoButtons);
    field_->setKeyboardTracking(false);
    field_->setAlignment(Qt::AlignRight);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(1);
    layout->addWidget(caption_, 0, 0);
    layout->addWidget(field_, 0, isOneLine ? 2 : 1);
    layout->addWidget(slider_, isOneLine ? 0 : 1, isOneLine ? 1 : 0, 1, isOneLine ? 1 : 2);
    layout->setColumnStretch(isOneLine ? 1 : 0, 1);
    if (isOneLine) layout->setHorizontalSpacing(12);
    describe({}, {0});

    connect(slider_, &QSlider::valueChanged, this, [this](int stop) { emit edited(stops_[stop]); });
    connect(field_, &QSpinBox::valueChanged, this, &SliderField::edited);
}

void SliderField::describe(const QString& label, const std::vector<std::int64_t>& stops) {
    if (label == caption_->text() && stops == stops_) return;
    const QSignalBlocker quiet(this);

    stops_ = stops;
    caption_->setText(label);
    slider_->setAccessibleName(label);
    slider_->setRange(0, static_cast<int>(stops_.size()) - 1);
    slider_->setPageStep(std::max(1, slider_->maximum() / 9));
    field_->setAccessibleName(label);
    field_->setRange(stops_.front() < 0 ? std::numeric_limits<int>::min() : 0, std::numeric_limits<int>::max());
    field_->setFixedWidth(stops_.back() >= 1'000'000 ? 86 : 64);
    setValue(0);
}

bool SliderField::isDragged() const { return slider_->isSliderDown(); }

void SliderField::setValue(std::int64_t value) {
    const QSignalBlocker quietSlider(slider_);
    const QSignalBlocker quietField(field_);
    slider_->setValue(static_cast<int>(std::ranges::lower_bound(stops_, value) - stops_.begin()));
    const auto shown = static_cast<int>(std::clamp<std::int64_t>(value, field_->minimum(), field_->maximum()));
    if (shown != field_->value()) field_->setValue(shown); // Setting it again would drop what is being typed.
}

} // namespace gg
