#include "app/window/pages/step_page.h"

#include "app/window/pages/step_controls.h"
#include "app/window/widgets/link_label.h"
#include "app/window/widgets/step_figure_view.h"
#include "app/window/widgets/style.h"

#include <QLabel>
#include <QStackedLayout>
#include <QToolButton>

namespace gg {
namespace {

/// Goes between whole matrices and the block's part of them, and undoes any other zoom.
QToolButton* makeZoomButton(Session& session) {
    auto* button = new QToolButton;
    setRole(*button, "link");
    const auto isZoomed = [&session] {
        const StepView::Cameras& cameras = session.view.state().step.cameras;
        return cameras.followsBlock || cameras.enlarged || !cameras.arrays.empty() || cameras.history.span != 0;
    };
    QObject::connect(button, &QToolButton::clicked, button, [&session, isZoomed] {
        session.view.change(
            [follows = !isZoomed()](ViewState& view) { view.step.cameras = {.followsBlock = follows}; });
    });
    const auto show = [&session, button, isZoomed] {
        const auto stepped = session.stepping.current();
        const auto isLargeMatrix = [](const steps::ArrayLook& look) { return look.width > 16 && look.isBuffer; };
        const bool canZoom = stepped && !session.view.state().step.showsHistory &&
                             std::ranges::any_of(stepped->block->replay.looks, isLargeMatrix);
        button->setText(isZoomed() ? qi18n("Zoom out") : qi18n("Zoom to the block"));
        button->setVisible(isZoomed() || canZoom);
    };
    QObject::connect(&session.view, &View::changed, button, show);
    return button;
}

} // namespace

StepPage::StepPage(Session& session)
    : Page(session, qi18n("Step")), banner_(describedLabel("wrong", qi18n("About this block"))) {
    Card* code = makeCard(figures::code);
    code->body->addWidget(makeCursorBar(session));
    Card* origin = makeCard(figures::origin);
    origin->setMinimumHeight(70);
    auto* close = new QToolButton;
    close->setText("✕");
    close->setAccessibleName(qi18n("Pick no value"));
    close->setToolTip(close->accessibleName());
    origin->header->addWidget(close);
    connect(close, &QToolButton::clicked, this,
            [this] { session_.view.change([](ViewState& view) { view.step.choose({}); }); });
    connect(&session.view, &View::changed, origin,
            [this, origin] { origin->setHidden(!session_.view.state().step.pick); });
    auto* left = split("stepLeft", Qt::Vertical, {{code, 60}, {makeCard(figures::variables), 40}});
    auto* right = split("stepRight", Qt::Vertical, {{makeMemoryCard(), 64}, {origin, 36}});
    origin->hide();
    banner_->hide();
    column_->addWidget(banner_);
    column_->addWidget(split("stepColumns", Qt::Horizontal, {{left, 43}, {right, 57}}), 1);
    column_->addWidget(makeStepBar(session));

    makeClickable(*banner_, [this] {
        if (const auto trouble = session_.stepping.trouble()) session_.stepping.show(trouble->goal);
    });
    connect(&session.engine, &Engine::changed, this, &StepPage::showBanner);
    connect(&session.view, &View::changed, this, &StepPage::showBanner);
    connect(&session.stepping, &Stepping::changed, this, &StepPage::showBanner);
    connect(&session.stepPlayer, &StepPlayer::remarkChanged, this, &StepPage::showBanner);
}

QString StepPage::sheet() const { return figures::stepPage; }

Card* StepPage::makeCard(const StepFigureKind& kind) {
    auto* card = new Card(kind.title());
    card->header->addWidget(makeStepNote(session_, [&kind]() -> const StepFigureKind& { return kind; }), 1);
    card->body->addWidget(own(new StepFigureView(session_, kind)), 1);
    card->setMinimumSize(260, 120);
    return card;
}

Card* StepPage::makeMemoryCard() {
    auto* card = new Card(figures::arrays.title());
    auto* views = new QStackedLayout;
    card->body->addLayout(views, 1);
    card->setMinimumSize(320, 200);
    const auto kindShown = [this]() -> const StepFigureKind& {
        return session_.view.state().step.showsHistory ? figures::history : figures::arrays;
    };
    for (const StepFigureKind* kind : {&figures::arrays, &figures::history}) {
        const bool isHistory = kind == &figures::history;
        auto* view = own(new StepFigureView(session_, *kind));
        views->addWidget(view);
        auto* button = new QToolButton;
        button->setText(isHistory ? qi18n("History") : qi18n("Arrays"));
        button->setToolTip(isHistory ? qi18n("A row for each round, and an arrow for each flow of data")
                                     : qi18n("Each array as it is at this step"));
        button->setCheckable(true);
        card->header->addWidget(button);
        connect(button, &QToolButton::clicked, this, [this, isHistory] {
            session_.view.change([&](ViewState& state) { state.step.showsHistory = isHistory; });
        });
        connect(&session_.view, &View::changed, button, [=] {
            button->setChecked(&kindShown() == kind);
            if (button->isChecked()) views->setCurrentWidget(view);
        });
    }
    card->header->addWidget(makeStepNote(session_, kindShown), 1);
    card->header->addWidget(makeZoomButton(session_));
    return card;
}

void StepPage::showBanner() {
    const auto stepped = session_.stepping.current();
    const auto* fault = stepped && stepped->block->replay.block.fault ? &*stepped->block->replay.block.fault : nullptr;
    const StepView& view = session_.view.state().step;
    QString trouble = stepped ? view.headline : "";
    // The Launch panel says this too, but it may be scrolled out of sight there.
    const auto ofLaunch = session_.stepping.trouble();
    if (ofLaunch && trouble.isEmpty()) trouble = ofLaunch->text + ' ' + qi18n("Show\u00a0›");
    if (fault && trouble.isEmpty()) trouble = qi18n("This block's steps end in a fault. {}", fault->message);
    QStringList parts{trouble, stepped ? stepped->block->limitText() : "", session_.stepPlayer.remark()};
    parts.removeAll("");
    if (const QString text = parts.join('\n'); text != banner_->text()) {
        setRole(*banner_, trouble.isEmpty() ? "caution" : "wrong");
        banner_->setText(text);
        banner_->setVisible(!text.isEmpty());
    }
}

} // namespace gg
