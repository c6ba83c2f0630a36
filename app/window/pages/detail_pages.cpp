#include "app/window/pages/detail_pages.h"

#include "app/figures/matrix_instruction.h"
#include "app/window/widgets/style.h"
#include "app/window/widgets/transport.h"

#include <QComboBox>
#include <QPushButton>
#include <QSpinBox>
#include <QStackedLayout>

namespace gg {
namespace {

/// One number of the selection, which goes from 0 to `most`.
struct Picked {
    std::int64_t value = 0, most = 0;
};

void addPicker(Card& card, Session& session, const QString& label,
               const std::function<Picked(const Run&, const ViewState&)>& get,
               const std::function<void(const Run&, ViewState&, int)>& set) {
    auto* field = new QSpinBox;
    field->setAccessibleName(label);
    field->setPrefix(label + " ");
    field->setToolTip(translated("Type a number, or use the wheel or the arrow keys"));
    field->setButtonSymbols(QAbstractSpinBox::NoButtons);
    field->setKeyboardTracking(false);
    QObject::connect(field, &QSpinBox::valueChanged, field, [&session, set](int value) {
        if (const auto run = session.runs.current())
            session.view.change([&](ViewState& view) { set(*run, view, value); });
    });
    QObject::connect(&session.view, &View::selectionChanged, field, [&session, field, get] {
        const auto run = session.runs.current();
        const Picked picked = run ? get(*run, session.view.state()) : Picked();
        const QSignalBlocker quiet(field);
        field->setMaximum(static_cast<int>(picked.most));
        field->setValue(static_cast<int>(picked.value));
    });
    card.addControl(field);
}

/// Gives the card at the foot of a page the controls that move the playhead, the block and the warp.
void addFooterControls(Card& card, Session& session) {
    addTransport(card, session);
    addPicker(
        card, session, translated("block", "blocks", 1),
        [](const Run& run, const ViewState& view) {
            return Picked{shownBlock(run, view), run.schedule.blockCount() - 1};
        },
        [](const Run& run, ViewState& view, int block) {
            const int warp = view.selection.warp;
            view.selection = selectionOf(run, block);
            view.selection.warp = warp;
        });
    addPicker(
        card, session, translated("warp", "warps", 1),
        [](const Run& run, const ViewState& view) {
            return Picked{view.selection.warp, run.launch.shape.warpsPerBlock() - 1};
        },
        [](const Run&, ViewState& view, int warp) { view.selection.warp = warp; });
}

void addDataChoices(Card& card, Session& session) {
    card.header->addWidget(makeViewChoice(
        session, translated("Whose reads and writes are marked"),
        {translated("thread", "threads", 1), translated("warp", "warps", 1), translated("block", "blocks", 1)},
        [](const ViewState& view) { return static_cast<int>(view.data.scope); },
        [](ViewState& view, int index) { view.data.scope = static_cast<DataView::Scope>(index); }));
    card.header->addWidget(makeViewChoice(
        session, translated("What the colours show"), {translated("values"), translated("reuse")},
        [](const ViewState& view) { return int{view.data.showsReuse}; },
        [](ViewState& view, int index) { view.data.showsReuse = index == 1; }));
}

/// While a run has no detail yet, the card stays as it is, so that the page does not jump.
void showOnlyFor(Card* card, Session& session, const std::function<bool(const Run&)>& suits) {
    for (const auto signal : {&Runs::changed, &Runs::amended})
        QObject::connect(&session.runs, signal, card, [&session, card, suits] {
            if (const auto run = session.runs.current(); run && run->counters) card->setVisible(suits(*run));
        });
}

} // namespace

WarpsPage::WarpsPage(Session& session) : Page(session, qi18n("Warps")) {
    QWidget* columns = makeUpperRow();
    Card* latency = makeFigureCard(figures::latency);
    addFooterControls(*latency, session);
    Card* fragments = makeFigureCard(figures::fragments);
    auto* footer = split("warpsFooter", Qt::Horizontal, {{latency, 54}, {fragments, 46}});
    fragments->hide();
    Splitter* rows = split("warpsRows", Qt::Vertical, {{columns, 62}, {footer, 38}});
    showOnlyFor(fragments, session, [rows](const Run& run) {
        const bool hasFragments = hasMatrixInstructions(run.launch.detail.value());
        rows->setUsualShares(hasFragments ? QList{50, 50} : QList{62, 38});
        return hasFragments;
    });
    column_->addWidget(rows);
}

QWidget* WarpsPage::makeUpperRow() {
    Card* lanes = makeFigureCard(figures::warps);
    Card* source = makeFigureCard(figures::source);
    machine_ = makeFigureCard(figures::machine);
    auto* row = new QWidget;
    auto* stack = new QStackedLayout(row);
    Splitter* usual = split("warpsColumns", Qt::Horizontal, {{lanes, 48}, {source, 52}});
    stack->addWidget(usual);
    stack->addWidget(machine_);
    const auto addSwitch = [&](Card& card, const QString& text, QWidget* shown) {
        QPushButton* button = smallButton(text);
        connect(button, &QPushButton::clicked, stack, [stack, shown] { stack->setCurrentWidget(shown); });
        card.addControl(button);
    };
    addSwitch(*source, qi18n("Machine code"), machine_);
    addSwitch(*machine_, qi18n("Back to the lanes"), usual);
    return row;
}

MemoryPage::MemoryPage(Session& session) : Page(session, qi18n("Memory")) {
    Card* banks = makeFigureCard(figures::banks);
    showOnlyFor(banks, session, [](const Run& run) { return run.counters->launch.sharedRequests() > 0; });
    auto* requests = split("memoryRequests", Qt::Vertical, {{makeFigureCard(figures::coalescing), 50}, {banks, 50}});
    Card* dataCard = makeFigureCard(figures::data);
    addDataChoices(*dataCard, session);
    auto* columns = split("memoryColumns", Qt::Horizontal,
                          {{requests, 39}, {dataCard, 36}, {makeFigureCard(figures::hierarchy), 25}});
    Card* footer = makeFigureCard(figures::requests);
    addFooterControls(*footer, session);
    footer->setFixedHeight(76);
    column_->addWidget(split("memoryRows", Qt::Vertical, {{columns, 90}, {footer, 10}}));
}

QString MemoryPage::sheet() const {
    const auto run = session_.runs.current();
    const auto focus = run ? focusOf(*run, session_.view.state()) : std::nullopt;
    const Moment* request = focus ? focus->request([](const Event&) { return true; }) : nullptr;
    const bool isShared = request && areaOf(focus->events()[request->event].first) == SharedArea;
    return isShared ? figures::banks.id : figures::coalescing.id;
}

} // namespace gg
