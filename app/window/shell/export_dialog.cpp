#include "app/window/shell/export_dialog.h"

#include "app/window/model/sentence.h"
#include "app/window/widgets/style.h"
#include "core/base/text.h"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGuiApplication>
#include <QMenu>
#include <QSettings>
#include <QSpinBox>
#include <QTimer>

namespace gg {
namespace {

constexpr int firstFormatRow = 1; // Before the formats stands the figure's own size, and after them the user's.

} // namespace

ExportDialog::ExportDialog(std::vector<SheetSource> sources, const QString& chosen, LaunchSpec launch, QWidget* parent)
    : QDialog(parent), sources_(std::move(sources)), launch_(std::move(launch)), figure_(new QComboBox),
      format_(new QComboBox), size_(new QComboBox), theme_(new QComboBox), width_(new QSpinBox), height_(new QSpinBox),
      scale_(new QDoubleSpinBox), legend_(new QCheckBox(qi18n("Legend"))), caption_(new QCheckBox(qi18n("Caption"))),
      preview_(new QLabel), outcome_(plainLabel("note", {}, true)) {
    setWindowTitle(qi18n("Export a figure"));
    for (const SheetSource& source : sources_) figure_->addItem(source.title, source.id);
    figure_->setMaxVisibleItems(30);
    figure_->setCurrentIndex(std::max(0, figure_->findData(chosen)));
    others_ = new QPushButton;
    others_->setProperty("role", "choice");
    others_->setMenu(new QMenu(others_));
    for (const SheetSource& source : sources_) {
        QAction* other = others_->menu()->addAction(source.title);
        other->setCheckable(true);
        connect(other, &QAction::toggled, this, &ExportDialog::takeSheet);
    }
    for (const auto& [ending, label] : {std::pair{"png", qi18n("PNG image")},
                                        {"svg", qi18n("SVG drawing")},
                                        {"pdf", qi18n("PDF drawing")},
                                        {"gif", qi18n("GIF animation")}})
        format_->addItem(label, ending);
    size_->addItem(qi18n("The figure's own"));
    for (const SheetFormat& format : sheetFormats) size_->addItem(translated(format.label));
    size_->addItem(qi18n("Other"));
    theme_->addItems({qi18n("Light"), qi18n("Dark"), qi18n("Greyscale")});
    for (QSpinBox* box : {width_, height_}) box->setRange(240, 16384);
    scale_->setRange(0.25, 16);
    scale_->setDecimals(3);
    scale_->setSingleStep(0.5);
    for (QAbstractSpinBox* box : std::initializer_list<QAbstractSpinBox*>{width_, height_, scale_}) {
        box->setButtonSymbols(QAbstractSpinBox::NoButtons);
        box->setKeyboardTracking(false);
    }
    for (QCheckBox* box : {legend_, caption_}) box->setChecked(true);
    caption_->setToolTip(
        qi18n("The kernel and its launch. The device, and whether it was measured, are always given."));
    preview_->setObjectName("preview");
    preview_->setAccessibleName(qi18n("Preview"));
    preview_->setAlignment(Qt::AlignCenter);
    preview_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    auto* side = new QWidget;
    side->setFixedWidth(350);
    auto* form = new QFormLayout(side);
    form->setContentsMargins({});
    for (const auto& [label, field] : {std::pair<QString, QWidget*>{qi18n("&Figure"), figure_},
                                       {qi18n("To&gether with"), others_},
                                       {qi18n("F&ormat"), format_},
                                       {qi18n("&Theme"), theme_},
                                       {qi18n("Si&ze"), size_},
                                       {qi18n("&Width"), width_},
                                       {qi18n("&Height"), height_},
                                       {qi18n("Sc&ale"), scale_}}) {
        field->setAccessibleName(QString(label).remove('&'));
        form->addRow(label, field);
    }
    form->addRow("", legend_);
    form->addRow("", caption_);
    form->addRow(outcome_);
    auto* wholePage = new QPushButton(qi18n("Save all views as a web &page…"));
    wholePage->setToolTip(qi18n("One file that any browser can play, with no network"));
    wholePage->setAutoDefault(false);
    connect(wholePage, &QPushButton::clicked, this, [this] { done(wantsPage); });
    form->addRow(wholePage);

    auto* buttons = new QDialogButtonBox;
    save_ = buttons->addButton(qi18n("&Save…"), QDialogButtonBox::AcceptRole);
    save_->setProperty("role", "primary");
    copy_ = buttons->addButton(qi18n("&Copy as image"), QDialogButtonBox::ActionRole);
    buttons->addButton(qi18n("Close"), QDialogButtonBox::RejectRole);
    auto* grid = new QGridLayout(this);
    grid->setSpacing(14);
    grid->addWidget(preview_, 0, 0, 2, 1);
    grid->addWidget(side, 0, 1);
    grid->addWidget(buttons, 1, 1);
    grid->setColumnStretch(0, 1);
    resize(parent->size().boundedTo({1400, 860}) * 0.86);

    const QSettings settings;
    for (const auto& [key, box] : rememberedChoices())
        box->setCurrentIndex(std::clamp(settings.value(key).toInt(), 0, box->count() - (box == size_ ? 2 : 1)));
    connect(figure_, &QComboBox::currentIndexChanged, this, &ExportDialog::takeSheet);
    for (QComboBox* box : {format_, size_})
        connect(box, &QComboBox::currentIndexChanged, this, &ExportDialog::takeSize);
    connect(theme_, &QComboBox::currentIndexChanged, this, &ExportDialog::showPreview);
    for (QCheckBox* box : {legend_, caption_}) connect(box, &QCheckBox::toggled, this, &ExportDialog::showPreview);
    const auto leaveFormat = [this] {
        size_->setCurrentIndex(size_->count() - 1);
        showPreview();
    };
    for (QSpinBox* box : {width_, height_}) connect(box, &QSpinBox::valueChanged, this, leaveFormat);
    connect(scale_, &QDoubleSpinBox::valueChanged, this, leaveFormat);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(copy_, &QPushButton::clicked, this, [this] {
        QGuiApplication::clipboard()->setImage(sheetImage(sheet_, sheetStyle()));
        reject();
    });

    auto* animation = new QTimer(this);
    connect(animation, &QTimer::timeout, this, [this] {
        if (ending() != "gif" || !isVisible()) return;
        frame_ += sheet_.goesByEvents ? 1 : 3;
        showPreview();
    });
    animation->start(300);
    takeSheet();
}

QString ExportDialog::ending() const { return format_->currentData().toString(); }

SheetStyle ExportDialog::sheetStyle() const {
    SheetStyle style{std::array{&Theme::light(), &Theme::dark(), &Theme::grey()}.at(theme_->currentIndex()),
                     QSize(width_->value(), height_->value()),
                     scale_->value(),
                     0,
                     legend_->isChecked(),
                     caption_->isChecked()};
    if (const auto row = static_cast<std::size_t>(size_->currentIndex() - firstFormatRow); row < sheetFormats.size())
        sheetFormats[row].applyTo(style, sheet_);
    return style;
}

void ExportDialog::takeSheet() {
    std::vector sheets{sources_.at(figure_->currentIndex()).make()};
    for (int row = 0; QAction* other : others_->menu()->actions()) {
        other->setEnabled(row != figure_->currentIndex());
        if (other->isChecked() && other->isEnabled()) sheets.push_back(sources_.at(row).make());
        ++row;
    }
    others_->setText(sheets.size() == 1 ? qi18n("No other view") : qt(counted(std::ssize(sheets) - 1, "other view")));
    sheet_ = combinedSheet(sheets);
    takeSize();
}

void ExportDialog::takeSize() {
    if (size_->currentIndex() < size_->count() - 1) {
        const SheetStyle own{.size = sheet_.size, .scale = ending() == "png" ? 2.0 : 1.0};
        const SheetStyle style = size_->currentIndex() < firstFormatRow ? own : sheetStyle();
        const std::array quiet{QSignalBlocker(width_), QSignalBlocker(height_), QSignalBlocker(scale_)};
        width_->setValue(qRound(style.size.width()));
        height_->setValue(qRound(style.size.height()));
        scale_->setValue(style.scale);
    }
    showPreview();
}

std::array<std::pair<const char*, QComboBox*>, 3> ExportDialog::rememberedChoices() const {
    return {{{"exportFormat", format_}, {"exportSize", size_}, {"exportTheme", theme_}}};
}

QString ExportDialog::outcomeFor(const SheetStyle& style) const {
    if (QString warning = typeWarning(style); !warning.isEmpty()) return warning;
    QStringList unseen;
    for (const std::string& warning : noteWarnings(sheet_, style, launch_)) unseen << asSentence(warning.c_str());
    if (!unseen.isEmpty()) return unseen.join(' ');
    const QString pixels = qi18n("{} × {} pixels", style.pixels().width(), style.pixels().height());
    if (ending() == "gif") return qi18n("{} in {} frames", pixels, sheet_.frames.size());
    return ending() == "png" ? pixels : qi18n("Text stays text, and shapes stay shapes.");
}

void ExportDialog::showPreview() {
    SheetStyle style = sheetStyle();
    const bool isAnimation = ending() == "gif";
    QString problem;
    try {
        checkSize(style);
        if (isAnimation) checkAnimation(sheet_, style);
    } catch (const Refusal& refusal) {
        problem = asSentence(refusal.what());
    }
    for (QPushButton* button : {save_, copy_}) button->setEnabled(problem.isEmpty());
    setRole(*outcome_, problem.isEmpty() ? "note" : "wrong");
    outcome_->setText(problem.isEmpty() ? outcomeFor(style) : problem);

    const QSizeF room = QSizeF(preview_->size() - QSize(16, 16)).expandedTo({100, 100}) * devicePixelRatio();
    style.scale = timesItFits(style.size, room);
    QImage image =
        sheetImage(sheet_, style,
                   isAnimation && problem.isEmpty() ? sheet_.frames[frame_ % sheet_.frames.size()] : sheet_.playheadNs);
    image.setDevicePixelRatio(devicePixelRatio());
    preview_->setPixmap(QPixmap::fromImage(image));
}

void ExportDialog::resizeEvent(QResizeEvent*) { QTimer::singleShot(0, this, &ExportDialog::showPreview); }

void ExportDialog::done(int result) {
    for (const auto& [key, box] : rememberedChoices()) QSettings().setValue(key, box->currentIndex());
    QDialog::done(result);
}

} // namespace gg
