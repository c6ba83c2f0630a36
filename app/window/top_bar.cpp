#include "app/window/top_bar.h"

#include "app/window/style.h"
#include "core/launch/launch_file.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QPushButton>
#include <QTabBar>
#include <QtWidgets>

namespace gg {
namespace {

/// Replaces a box's items only when they differ, since this is called for every run.
void setItems(QComboBox& box, const QStringList& items, int current) {
    if (box.property("items") != items) {
        box.setProperty("items", items);
        box.clear();
        box.addItems(items);
    }
    box.setCurrentIndex(current);
}

} // namespace

TopBar::TopBar(Session& session)
    : pages(new QTabBar), exportButton(new QPushButton("Export figure")), session_(session), lessons_(lessons()),
      lesson_(new QComboBox), device_(new QComboBox), origin_(plainLabel("measured")) {
    setObjectName("topBar");
    lesson_->setObjectName("lesson");
    lesson_->setAccessibleName("Lesson");
    lesson_->setFixedWidth(268);
    device_->setObjectName("deviceChoice");
    device_->setMaxVisibleItems(20);
    device_->setAccessibleName("Device");
    device_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    device_->setMinimumWidth(160); // In a narrow window it gives way, and the tabs do not.
    pages->setUsesScrollButtons(false);
    pages->setDrawBase(false);
    origin_->setObjectName("origin");
    origin_->hide();
    exportButton->setObjectName("export");
    exportButton->setProperty("role", "primary");

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 0, 10, 0);
    row->setSpacing(10);
    row->addWidget(lesson_);
    row->addWidget(pages, 0, Qt::AlignBottom);
    row->addStretch();
    row->addWidget(device_);
    row->addWidget(origin_, 0, Qt::AlignVCenter);
    row->addWidget(exportButton);

    connect(lesson_, &QComboBox::activated, this, [this](std::size_t index) {
        if (index < lessons_.size()) session_.open(lessons_[index]);
    });
    connect(device_, &QComboBox::activated, this, [this](std::size_t index) {
        if (index < session_.devices().size()) return session_.setDevice(session_.devices()[index].id);
        const bool asks = static_cast<int>(index) == device_->count() - 1;
        showDevice();
        if (asks) askForHost();
    });
    connect(&session, &Session::workerNeeded, this, &TopBar::offerWorker);
    connect(&session, &Session::specChanged, this, &TopBar::showLesson);
    connect(&session, &Session::statusChanged, this, &TopBar::showDevice);
}

void TopBar::askForHost() {
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("A GPU on another computer");
    dialog->setLabelText("HOST or USER@HOST, as you would give it to ssh.\nThe login must need no password.");
    dialog->setTextValue(QSettings().value("host").toString());
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& host) {
        QSettings().setValue("host", host);
        session_.setDevice("ssh:" + host.trimmed().toStdString());
    });
    dialog->open();
}

void TopBar::offerWorker(const QString& why) {
    if (findChild<QMessageBox*>()) return;
    auto* offer = new QMessageBox(QMessageBox::Question, "Gridglass",
                                  why + "\nCopy it to .cache/gridglass in your home folder there?",
                                  QMessageBox::Yes | QMessageBox::No, this);
    offer->setTextFormat(Qt::PlainText);
    offer->setAttribute(Qt::WA_DeleteOnClose);
    connect(offer->button(QMessageBox::Yes), &QAbstractButton::clicked, &session_, &Session::copyWorker);
    offer->open();
}

void TopBar::showLesson() {
    const LaunchSpec& spec = session_.spec();
    QStringList items;
    for (const auto& lesson : lessons_)
        items << QString("Lesson %1 · %2").arg(items.size() + 1).arg(qt(lesson.lesson.title));
    const auto current =
        std::ranges::find(lessons_, spec.lesson.id, [](const LaunchSpec& lesson) { return lesson.lesson.id; });
    if (current == lessons_.end()) items << qt(spec.lesson.title.empty() ? spec.source.name : spec.lesson.title);
    setItems(*lesson_, items, static_cast<int>(current - lessons_.begin()));
    lesson_->setToolTip(plainTip(qt(spec.lesson.summary)));
}

void TopBar::showDevice() {
    const auto& run = session_.run();
    const auto nameOf = [](const DeviceInfo& device) {
        return QString("%1 · %2 SMs").arg(qt(device.name)).arg(device.smCount) +
               (device.id.starts_with("ssh:") ? " on " + qt(device.id).mid(4).section('/', 0, 0) : "");
    };
    QStringList items;
    int current = -1;
    for (const auto& device : session_.devices()) {
        if (device.id == session_.device()) current = static_cast<int>(items.size());
        items << (device.isPreset() ? "Simulated " + nameOf(device).remove("NVIDIA ") : nameOf(device));
    }
    if (session_.isRecording()) {
        current = static_cast<int>(items.size());
        items << nameOf(run->trace.device) + " (recorded)";
    }
    if (current < 0) {
        current = static_cast<int>(items.size());
        items << (items.empty() ? "Looking for GPUs…" : qt(session_.device()));
    }
    items << "A GPU on another computer…";
    setItems(*device_, items, current);
    if (const auto& gpus = session_.gpus(); gpus && gpus->list.empty())
        device_->setToolTip(plainTip("No GPU: " + qt(gpus->whyNone) + "."));

    exportButton->setEnabled(run || session_.program());
    origin_->setVisible(run != nullptr);
    if (!run) return;
    setRole(*origin_, run->trace.origin == Origin::Simulated ? "simulated"
                      : session_.isRecording()               ? "recorded"
                                                             : "measured");
    origin_->setText("● " + originText(run->trace) + (run->launch.sampledBlocks > 0 ? ", estimate" : "") +
                     (session_.isRecording() ? ", recorded" : ""));
    origin_->setToolTip(plainTip(originText(run->trace) + " on " + qt(run->trace.device.name) +
                                 (session_.isRecording() ? ", and opened from a file" : "")));
}

} // namespace gg
