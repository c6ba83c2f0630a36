#include "app/window/detail_pages.h"

#include "app/window/card.h"
#include "app/window/style.h"
#include "app/window/timeline_card.h"

#include <QComboBox>
#include <QLabel>
#include <QSpinBox>
#include <QSplitter>

namespace gg {
namespace {

/// A field for one number of the selection. `range` gives its value and its largest.
void addPicker(Card& card, Session& session, const QString& name, const QString& label,
               const std::function<std::pair<int, int>(const Run&)>& range,
               const std::function<void(ViewState&, int)>& set) {
    auto* field = new QSpinBox;
    field->setObjectName(name + "Picker");
    field->setAccessibleName(label);
    field->setPrefix(label + " ");
    field->setToolTip(translated("Type a number, or use the wheel or the arrow keys"));
    field->setButtonSymbols(QAbstractSpinBox::NoButtons);
    field->setKeyboardTracking(false);
    QObject::connect(field, &QSpinBox::valueChanged, &session, [&session, set](int value) {
        if (session.run()) session.changeView([&](ViewState& view) { set(view, value); });
    });
    QObject::connect(&session, &Session::selectionChanged, field, [&session, field, range] {
        if (!session.run()) return;
        const QSignalBlocker quiet(field);
        const auto [value, most] = range(*session.run());
        field->setMaximum(most);
        field->setValue(value);
    });
    card.addControl(field);
}

/// The card at the foot of both pages, from which the playhead, the block and the warp are moved.
Card* makeFooter(Session& session, Playback& playback, const FigureKind& kind) {
    Card* card = makeFigureCard(session, kind);
    addTransport(*card, playback);
    addPicker(
        *card, session, "block", translated("block", "blocks", 1),
        [&session](const Run& run) {
            return std::pair<int, int>(shownBlock(run, session.view()), run.schedule.blockCount() - 1);
        },
        [&session](ViewState& view, int block) {
            const int warp = view.selection.warp;
            view.selection = selectionOf(*session.run(), block);
            view.selection.warp = warp;
        });
    addPicker(
        *card, session, "warp", translated("warp", "warps", 1),
        [&session](const Run& run) {
            return std::pair<int, int>(session.view().selection.warp, run.launch.shape.warpsPerBlock() - 1);
        },
        [](ViewState& view, int warp) { view.selection.warp = warp; });
    return card;
}

Card* makeDataCard(Session& session) {
    Card* card = makeFigureCard(session, figures::data);
    card->header->addWidget(makeViewChoice(
        session, "dataScope", translated("Whose reads and writes are marked"),
        {translated("thread", "threads", 1), translated("warp", "warps", 1), translated("block", "blocks", 1)},
        [](const ViewState& view) { return static_cast<int>(view.data.scope); },
        [](ViewState& view, int index) { view.data.scope = static_cast<DataView::Scope>(index); }));
    card->header->addWidget(makeViewChoice(
        session, "dataShows", translated("What the colours show"), {translated("values"), translated("reuse")},
        [](const ViewState& view) { return int{view.data.showsReuse}; },
        [](ViewState& view, int index) { view.data.showsReuse = index == 1; }));
    return card;
}

} // namespace

QWidget* makeWarpsPage(Session& session, Playback& playback) {
    auto* columns =
        makeSplitter("warpsColumns", Qt::Horizontal,
                     {{makeFigureCard(session, figures::warps), 48}, {makeFigureCard(session, figures::source), 52}});
    return makeSplitter("warpsRows", Qt::Vertical,
                        {{columns, 62}, {makeFooter(session, playback, figures::latency), 38}});
}

QWidget* makeMemoryPage(Session& session, Playback& playback) {
    Card* banks = makeFigureCard(session, figures::banks);
    for (const auto signal : {&Session::runChanged, &Session::detailChanged})
        QObject::connect(&session, signal, banks, [&session, banks] {
            if (const auto& counters = session.run()->counters)
                banks->setVisible(counters->launch.sharedRequests() > 0);
        });
    auto* requests =
        makeSplitter("memoryRequests", Qt::Vertical, {{makeFigureCard(session, figures::coalescing), 50}, {banks, 50}});
    auto* columns =
        makeSplitter("memoryColumns", Qt::Horizontal,
                     {{requests, 39}, {makeDataCard(session), 36}, {makeFigureCard(session, figures::hierarchy), 25}});
    Card* footer = makeFooter(session, playback, figures::requests);
    footer->setFixedHeight(76);
    return makeSplitter("memoryRows", Qt::Vertical, {{columns, 90}, {footer, 10}});
}

} // namespace gg
