#pragma once

#include <QWidget>

#include <vector>

class QLabel;
class QSlider;
class QSpinBox;

namespace gg {

/// A named number: the slider moves through given stops, and the field takes any value, even an impossible one.
class SliderField : public QWidget {
    Q_OBJECT

public:
    /// With one line, the slider stands between its name and its field. Otherwise it lies under them.
    explicit SliderField(bool isOneLine = false);

    /// Says which number it stands for, without emitting `edited`.
    void describe(const QString& label, const std::vector<std::int64_t>& stops);
    /// Shows a value without emitting `edited`.
    void setValue(std::int64_t value);

    bool isDragged() const;

signals:
    void edited(std::int64_t value);

private:
    std::vector<std::int64_t> stops_;
    QLabel* caption_;
    QSlider* slider_;
    QSpinBox* field_;
};

} // namespace gg
