#include "app/window/shell/top_bar.h"

#include "app/window/teaching/progress.h"
#include "app/window/widgets/card.h"
#include "app/window/widgets/style.h"
#include "core/analysis/narration.h"
#include "core/base/text.h"
#include "core/lesson/course.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QHBoxLayout>
#include <QInputDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QStylePainter>
#include <QTabBar>

namespace gg {

namespace {

/// A drop-down list that drops whole clauses from the end of its text when it is too narrow.
class ShorteningBox : public QComboBox {
protected:
    void paintEvent(QPaintEvent*) override {
        QStylePainter painter(this);
        QStyleOptionComboBox option;
        initStyleOption(&option);
        const int room =
            style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this).width() - 2;
        if (const QString whole = TextStyle{{}, 13}.shortened(option.currentText, room); whole.contains(' '))
            option.currentText = whole;
        option.currentText = fontMetrics().elidedText(option.currentText, Qt::ElideRight, room);
        painter.drawComplexControl(QStyle::CC_ComboBox, option);
        painter.drawControl(QStyle::CE_ComboBoxLabel, option);
    }
};

} // namespace

TopBar::TopBar(Session& session, Tutor& tutor)
    : pages(new QTabBar), exportButton(new QPushButton(qi18n("Export"))), exportMore(new QPushButton("…")),
      session_(session), tutor_(tutor), lesson_(new ShorteningBox), device_(new ShorteningBox),
      origin_(plainLabel("measured")) {
    setObjectName("topBar");
    lesson_->setAccessibleName(translated("Lesson"));
    lesson_->setMinimumWidth(130); // In a narrow window it gives way, as the device does.
    lesson_->setMaximumWidth(sideWidth);
    lesson_->view()->setMinimumWidth(sideWidth + 80);
    lesson_->setMaxVisibleItems(30);
    pages->setAccessibleName(qi18n("Pages"));
    device_->setMaxVisibleItems(20);
    device_->setAccessibleName(translated("Device"));
    device_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    device_->setMinimumWidth(160); // In a narrow window it gives way, and the tabs do not.
    pages->setUsesScrollButtons(false);
    pages->setExpanding(false);
    pages->setDrawBase(false);
    origin_->setObjectName("origin");
    origin_->setAccessibleDescription(qi18n("Where the picture comes from"));
    origin_->hide();
    exportButton->setObjectName("export");
    exportButton->setToolTip(qi18n("Save this page's figure as a PNG at once (Ctrl+E)"));
    exportMore->setObjectName("exportMore");
    exportMore->setAccessibleName(qi18n("Export a figure…"));
    exportMore->setToolTip(qi18n("Choose the figure, its format and its look (Ctrl+Shift+E)"));
    for (QPushButton* button : {exportButton, exportMore}) button->setProperty("role", "primary");

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 0, 10, 0);
    row->setSpacing(8);
    row->addWidget(lesson_, 100);
    row->addWidget(pages, 0, Qt::AlignBottom);
    row->addStretch(1);
    row->addWidget(device_);
    row->addWidget(origin_, 0, Qt::AlignVCenter);
    auto* exports = new QHBoxLayout;
    exports->setSpacing(1);
    exports->addWidget(exportButton);
    exports->addWidget(exportMore);
    row->addLayout(exports);

    connect(lesson_, &QComboBox::activated, this, [this](std::size_t index) {
        if (index < tutor_.course().lessons.size()) tutor_.open(tutor_.course().lessons[index]);
        showLesson(); // The choice goes back if the user would rather keep their edits.
    });
    connect(device_, &QComboBox::activated, this, [this](std::size_t index) {
        if (index < session_.devices.all().size()) {
            const DeviceInfo chosen = session_.devices.all()[index];
            session_.devices.remember(chosen);
            return session_.runs.runOn(chosen.id);
        }
        const bool asks = static_cast<int>(index) == device_->count() - 1;
        showDevice();
        if (asks) askForHost();
    });
    connect(&session.engine, &Engine::workerNeeded, this, &TopBar::offerWorker);
    connect(&session.document, &Document::changed, this, &TopBar::showLesson);
    connect(&tutor, &Tutor::courseChanged, this, &TopBar::listLessons);
    connect(&tutor, &Tutor::progressed, this, &TopBar::listLessons);
    connect(&session.engine, &Engine::changed, this, &TopBar::showDevice);
    connect(&session.devices, &Devices::changed, this, &TopBar::showDevice);
    connect(&session.engine, &Engine::changed, this, &TopBar::showOrigin);
    connect(&session.view, &View::pageTurned, this, &TopBar::showOrigin);
    connect(&session.stepping, &Stepping::changed, this, &TopBar::showOrigin);
    listLessons();
}

void TopBar::askForHost() {
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(translated("A GPU on another computer"));
    dialog->setLabelText(
        translated("HOST or USER@HOST, as you would give it to ssh.\nThe login must need no password."));
    dialog->setTextValue(QSettings().value("host").toString());
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& host) {
        QSettings().setValue("host", host);
        session_.runs.runOn("ssh:" + host.trimmed().toStdString());
    });
    dialog->open();
}

void TopBar::offerWorker(const QString& why) {
    if (offer_) return;
    offer_ = new QMessageBox(QMessageBox::Question, "Gridglass",
                             why + '\n' + qi18n("Copy it to .cache/gridglass in your home folder there?"),
                             QMessageBox::Yes | QMessageBox::No, this);
    offer_->setTextFormat(Qt::PlainText);
    offer_->setAttribute(Qt::WA_DeleteOnClose);
    connect(offer_->button(QMessageBox::Yes), &QAbstractButton::clicked, &session_.runs, &Runs::copyWorker);
    offer_->open();
}

void TopBar::listLessons() {
    lessonNames_.clear();
    for (const Lesson& lesson : tutor_.course().lessons) {
        const int answered = progress::answeredSteps(lesson);
        QString name = qt(fmt::format("{} · {}", lessonNames_.size() + 1, lesson.launch.lesson.title));
        if (answered > 0)
            name +=
                answered == std::ssize(lesson.steps) ? " ✓" : qi18n(" · {} of {} done", answered, lesson.steps.size());
        lessonNames_ << name;
    }
    showLesson();
}

void TopBar::showLesson() {
    const LaunchSpec& spec = session_.document.spec();
    QStringList items = lessonNames_;
    const auto& lessons = tutor_.course().lessons;
    const auto current = std::ranges::find(lessons, spec.lesson.id, &Lesson::id);
    if (current == lessons.end()) items << qt(spec.lesson.title.empty() ? spec.source.name : spec.lesson.title);
    setItems(*lesson_, items, static_cast<int>(current - lessons.begin()));
    lesson_->setToolTip(plainTip(qt(spec.lesson.summary)));
}

void TopBar::showDevice() {
    const auto run = session_.runs.current();
    const auto program = session_.programs.current();
    const auto nameOf = [](const DeviceInfo& device) {
        // A class's preset goes by its own name, since a built-in one may be of the same card.
        const QString card = device.calibration ? qt(device.id).section(':', 1) : qt(device.name).remove("NVIDIA ");
        const QString name = qi18n("{} · {}", card, counted(device.smCount, "SM"));
        return device.id.starts_with("ssh:") ? qi18n("{} on {}", name, qt(device.id).mid(4).section('/', 0, 0)) : name;
    };
    QStringList items;
    int current = -1;
    for (const auto& device : session_.devices.all()) {
        if (device.id == session_.devices.current()) current = static_cast<int>(items.size());
        items << (device.isPreset() && !device.isToy() ? qi18n("Simulated {}", nameOf(device)) : nameOf(device));
    }
    if (session_.runs.isRecording() && (program ? !program->isLive : run != nullptr)) {
        current = static_cast<int>(items.size());
        items << qi18n("{}, recorded", nameOf(program ? program->trace.device : run->trace.device));
    }
    if (current < 0) {
        current = static_cast<int>(items.size());
        items << (items.empty() ? translated("Looking for GPUs…") : qt(session_.devices.current()));
    }
    items << translated("A GPU on another computer…");
    setItems(*device_, items, current);
    if (const auto& gpus = session_.devices.gpus(); gpus && gpus->list.empty())
        device_->setToolTip(plainTip(qi18n("No GPU: {}.", gpus->whyNone)));
}

void TopBar::showOrigin() {
    const auto run = session_.runs.current();
    for (QPushButton* button : {exportButton, exportMore})
        button->setEnabled(run || session_.programs.current() || session_.stepping.current());
    const bool showsSteps = session_.view.needs().showsSteps;
    origin_->setVisible(run || showsSteps);
    if (showsSteps) {
        setRole(*origin_, "simulated");
        origin_->setText("● " + qi18n("Simulated"));
        return origin_->setToolTip(qi18n("Values come from the simulator, whichever device is chosen"));
    }
    if (!run) return;
    if (run->trace.origin == Origin::Simulated) {
        setRole(*origin_, "simulated");
        origin_->setText("● " + (run->launch.sampledBlocks > 0 ? qi18n("Simulated, estimate") : qi18n("Simulated")));
    } else {
        setRole(*origin_, session_.runs.isRecording() ? "recorded" : "measured");
        origin_->setText("● " + qi18n("Measured"));
    }
    const std::string origin = provenanceText(run->trace);
    origin_->setToolTip(
        plainTip(session_.runs.isRecording() ? qi18n("{}, and opened from a file", origin) : qt(origin)));
}

} // namespace gg
