#pragma once

#include "app/render/sheet_file.h"
#include "app/window/pages/pages.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QPushButton;
class QSpinBox;

namespace gg {

/// Chooses a figure, its format and its look, with a preview. It is accepted when the user wants to save.
class ExportDialog : public QDialog {
public:
    /// The dialog's result if the user wants all views as a web page, and not one figure.
    static constexpr int wantsPage = Accepted + 1;

    ExportDialog(std::vector<SheetSource> sources, const QString& chosen, LaunchSpec launch, QWidget* parent);

    const Sheet& sheet() const { return sheet_; }
    SheetStyle sheetStyle() const;
    /// The file's ending, without its dot.
    QString ending() const;

    void done(int result) override;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void takeSheet();
    void takeSize();
    void showPreview();
    QString outcomeFor(const SheetStyle& style) const;
    /// The choices that are remembered, each with its setting.
    std::array<std::pair<const char*, QComboBox*>, 3> rememberedChoices() const;

    std::vector<SheetSource> sources_;
    LaunchSpec launch_; ///< For its notes
    Sheet sheet_;
    QComboBox *figure_, *format_, *size_, *theme_;
    QSpinBox *width_, *height_;
    QDoubleSpinBox* scale_;
    QCheckBox *legend_, *caption_;
    QLabel *preview_, *outcome_;
    QPushButton *save_ = nullptr, *copy_ = nullptr, *others_ = nullptr;
    std::size_t frame_ = 0;
};

} // namespace gg
