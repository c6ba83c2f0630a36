#include "app/window/compare_page.h"

#include "app/window/style.h"
#include "app/window/timeline_card.h"
#include "core/device/presets.h"

#include <QtWidgets>

namespace gg {

ComparePage::ComparePage(Session& session, Playback& playback) : session_(session), kinds_(new QComboBox) {
    kinds_->setObjectName("comparedView");
    kinds_->setAccessibleName(qi18n("The view that is compared"));
    kinds_->setMaxVisibleItems(20);
    kinds_->setFixedWidth(196);
    kinds_->view()->setMinimumWidth(220);
    for (const FigureKind* kind : figures::all)
        if (kind->draw) kinds_->addItem(kind->title(), kind->id);
    setKind(figures::timeline);

    auto* bar = new Card(qi18n("Compare"));
    bar->body->setContentsMargins(13, 5, 8, 5);
    bar->header->addWidget(kinds_);
    QToolButton* allSms = makeAllSmsButton(session);
    allSms->setObjectName("allComparedSms");
    bar->header->addWidget(allSms);
    bar->header->addStretch(1);
    addTransport(*bar, playback);
    const auto addButton = [&](const char* name, const QString& text, const QString& tip,
                               const std::function<void()>& act) {
        QPushButton* button = smallButton(name, text, tip);
        connect(button, &QPushButton::clicked, this, [this, act] {
            if (session_.run()) act();
        });
        bar->header->addWidget(button);
    };
    addButton("pin", qi18n("Pin this run"),
              qi18n("Keep it as A, while you change the launch, the kernel or the device (Ctrl+P)"),
              [this] { session_.pin(session_.run()); });
    addButton("repeat", qi18n("Repeat"), qi18n("Pin this run, and run the same launch again"), [this] {
        session_.pin(session_.run());
        setKind(figures::placement);
        session_.runAgain();
    });
    addButton("origins", qi18n("Model and GPU"), qi18n("Put a measured run of this launch beside the simulator's"),
              [this] { compareOrigins(); });
    addButton("pinFile", qi18n("Pin a trace…"), qi18n("Take a saved trace as A"), [this] { pinFile(); });

    auto* view = new SheetView(
        session, "compare", qi18n("The two runs, and their differences"), [this] { return sheet(); },
        qi18n("Pin this run, and then change the launch, the kernel or the device. The two will stand side by side."),
        false);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(10);
    column->addWidget(bar);
    column->addWidget(view, 1);
    connect(kinds_, &QComboBox::currentIndexChanged, this, [this, view, allSms] {
        allSms->setVisible(&kind() == &figures::timeline);
        view->update();
        emit kindChanged();
    });
}

const FigureKind& ComparePage::kind() const { return *figures::named(kinds_->currentData().toString().toStdString()); }

void ComparePage::setKind(const FigureKind& kind) {
    if (const int index = kinds_->findData(kind.id); index >= 0) kinds_->setCurrentIndex(index);
}

std::optional<Sheet> ComparePage::sheet() const {
    if (!session_.run() || !session_.pinned()) return std::nullopt;
    return comparisonSheet(session_.pinned(), session_.run(), kind(), session_.view());
}

void ComparePage::compareOrigins() {
    const Trace& trace = session_.run()->trace;
    const auto gpu = std::ranges::find_if_not(session_.devices(), &DeviceInfo::isPreset);
    if (trace.origin == Origin::Simulated && gpu == session_.devices().end()) return emit recordingWanted();
    session_.pin(session_.run());
    session_.setDevice(trace.origin == Origin::Measured ? presetLike(trace.device) : gpu->id);
}

void ComparePage::pinFile() {
    const QString path = QFileDialog::getOpenFileName(this, qi18n("Pin a trace"), {}, qi18n("Traces (*.ggtrace)"));
    if (!path.isEmpty()) session_.pinFile(path);
}

} // namespace gg
