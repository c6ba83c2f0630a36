#include "app/window/schedule_page.h"

#include "app/figures/block_colours.h"
#include "app/render/paint.h"
#include "app/window/timeline_card.h"

#include <QComboBox>
#include <QPainter>
#include <QSplitter>

namespace gg {

/// Lies over the cards, since the link crosses from one to another.
class LinkOverlay : public QWidget {
public:
    explicit LinkOverlay(QWidget* page) : QWidget(page) { setAttribute(Qt::WA_TransparentForMouseEvents); }

    DrawList list; ///< In the page's coordinates

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.translate(-pos());
        paint(painter, list);
    }
};

namespace {

QComboBox* makeColouringBox(Session& session) {
    auto* box = new QComboBox;
    box->setObjectName("colouring");
    box->setAccessibleName("How blocks are coloured");
    box->setToolTip("How blocks are coloured");
    for (const auto& name : colouringNames) box->addItem(name.label);
    QObject::connect(box, &QComboBox::activated, &session, [&session](int index) {
        session.changeView([&](ViewState& view) { view.colouring = colouringNames[index].colouring; });
    });
    QObject::connect(&session, &Session::viewChanged, box,
                     [&session, box] { box->setCurrentIndex(static_cast<int>(session.view().colouring)); });
    return box;
}

QSplitter* makeSplitter(const char* name, Qt::Orientation orientation) {
    auto* splitter = new QSplitter(orientation);
    splitter->setObjectName(name);
    splitter->setHandleWidth(10);
    splitter->setChildrenCollapsible(false);
    return splitter;
}

} // namespace

SchedulePage::SchedulePage(Session& session, Playback& playback)
    : session_(session), grid_(new GridView(session)), gpu_(new FigureView(session, figures::gpu)),
      rows_(makeSplitter("scheduleRows", Qt::Vertical)), columns_(makeSplitter("scheduleColumns", Qt::Horizontal)) {
    for (FigureView* view : {static_cast<FigureView*>(grid_), gpu_, new FigureView(session, figures::hierarchy)}) {
        auto* card = new Card(session, *view);
        if (view == grid_) card->header->addWidget(makeColouringBox(session));
        card->body->addWidget(view);
        card->setMinimumSize(230, 240);
        columns_->addWidget(card);
    }
    rows_->addWidget(columns_);
    rows_->addWidget(makeTimelineCard(session, playback));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(rows_);
    resetLayout();

    link_ = new LinkOverlay(this); // NOLINT(*-prefer-member-initializer): the last child lies on top
    link_->hide();
    // Queued calls come before the frame and after the change at hand, so both figures are built once for the two.
    for (const FigureView* view : {static_cast<FigureView*>(grid_), gpu_})
        connect(view, &FigureView::invalidated, this, &SchedulePage::placeLink, Qt::QueuedConnection);
}

void SchedulePage::resetLayout() {
    rows_->setSizes({6300, 3700});
    columns_->setSizes({3350, 3850, 2800});
}

void SchedulePage::placeLink() {
    const auto inGrid = grid_->drawList().anchor;
    const auto onGpu = gpu_->drawList().anchor;
    link_->setVisible(inGrid && onGpu);
    if (!inGrid || !onGpu) return;
    const QRectF from = inGrid->translated(grid_->mapTo(this, QPoint()));
    const QRectF to = onGpu->translated(gpu_->mapTo(this, QPoint()));
    link_->list = linkFigure({*session_.run(), session_.view(), session_.theme(), size(), {}}, from, to);
    link_->setGeometry((from | to).toAlignedRect());
    link_->update();
}

} // namespace gg
