#include "app/window/card.h"

#include "app/render/paint.h"
#include "app/window/style.h"

#include <QComboBox>
#include <QPainter>
#include <QScrollArea>
#include <QSplitter>

namespace gg {

Card::Card(const QString& title) {
    setObjectName("card");
    setAccessibleName(title);
    body->setContentsMargins(13, 6, 13, 8);
    body->setSpacing(2);
    body->addLayout(header);
    header->addStrut(26);
    header->addWidget(plainLabel("title", title));
    header->addSpacing(8);
}

Card::Card(Session& session, const FigureKind& kind) : Card(kind.title()) {
    auto* note = new Note;
    header->addWidget(note, 1);
    connect(&session, &Session::viewChanged, note, qOverload<>(&QWidget::update));
    note->follow([&session, &kind] {
        return std::pair(session.run() ? kind.note(*session.run(), session.view()) : "", session.theme().muted);
    });
}

QVBoxLayout* Card::addScrollingColumn() {
    setFixedWidth(sideWidth);
    header->addSpacing(10);
    body->setContentsMargins(13, 6, 3, 8);
    auto* contents = new QWidget;
    contents->setObjectName("cardContents");
    contents->setFixedWidth(sideWidth - 28);
    auto* column = new QVBoxLayout(contents);
    column->setContentsMargins({});
    column->setSpacing(6);

    auto* scroll = new QScrollArea;
    scroll->setAccessibleName(accessibleName());
    scroll->setWidget(contents);
    scroll->setWidgetResizable(true);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll->setFocusPolicy(Qt::TabFocus);
    contents->setAutoFillBackground(false);
    body->addWidget(scroll);
    return column;
}

Card* makeFigureCard(Session& session, const FigureKind& kind) {
    auto* card = new Card(session, kind);
    card->body->addWidget(new FigureView(session, kind));
    card->setMinimumSize(230, 200);
    return card;
}

QSplitter* makeSplitter(const char* name, Qt::Orientation orientation,
                        const std::vector<std::pair<QWidget*, int>>& parts) {
    auto* splitter = new QSplitter(orientation);
    splitter->setObjectName(name);
    splitter->setHandleWidth(10);
    splitter->setChildrenCollapsible(false);
    QList<int> shares;
    for (const auto& [part, share] : parts) {
        splitter->addWidget(part);
        shares << 100 * share; // Above any least size, so that only the proportions count
    }
    splitter->setProperty("shares", QVariant::fromValue(shares));
    resetShares(*splitter);
    return splitter;
}

void resetShares(QSplitter& splitter) { splitter.setSizes(splitter.property("shares").value<QList<int>>()); }

void setItems(QComboBox& box, const QStringList& items, int current) {
    if (box.property("items") != items) {
        box.setProperty("items", items);
        box.clear();
        box.addItems(items);
    }
    box.setCurrentIndex(current);
}

QComboBox* makeViewChoice(Session& session, const char* name, const QString& tip, const QStringList& items,
                          const std::function<int(const ViewState&)>& get,
                          const std::function<void(ViewState&, int)>& set) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setAccessibleName(tip);
    box->setToolTip(tip);
    box->addItems(items);
    QObject::connect(box, &QComboBox::activated, &session,
                     [&session, set](int index) { session.changeView([&](ViewState& view) { set(view, index); }); });
    QObject::connect(&session, &Session::viewChanged, box,
                     [&session, box, get] { box->setCurrentIndex(get(session.view())); });
    return box;
}

void Note::setText(const QString& text, const QColor& colour) {
    if (text == text_ && colour == colour_) return;
    text_ = text;
    colour_ = colour;
    setAccessibleName(text);
    update();
}

void Note::paintEvent(QPaintEvent*) {
    if (source_) {
        std::tie(text_, colour_) = source_();
        setAccessibleName(text_);
    }
    DrawList list;
    const TextStyle style{colour_, 12};
    list.text(rect(), style.shortened(text_, width()), style, Qt::AlignRight);
    QPainter painter(this);
    paint(painter, list);
}

} // namespace gg
