#include "app/window/widgets/card.h"

#include "app/render/paint.h"
#include "app/window/widgets/style.h"

#include <QApplication>
#include <QComboBox>
#include <QPainter>
#include <QScrollArea>

namespace gg {

Card::Card(const QString& title) {
    setObjectName("card");
    setAccessibleName(title);
    body->setContentsMargins(13, 6, 13, 8);
    body->setSpacing(2);
    body->addLayout(header);
    header->addStrut(26);
    if (title.isEmpty()) return;
    header->addWidget(plainLabel("title", title));
    header->addSpacing(8);
}

Card::Card(Session& session, const FigureKind& kind) : Card(kind.title()) {
    auto* note = new HeaderNote;
    header->addWidget(note, 1);
    note->follow(session.view, kind);
}

QVBoxLayout* Card::addScrollingColumn() {
    setFixedWidth(sideWidth);
    header->addSpacing(10);
    body->setContentsMargins(13, 6, 3, 8);
    auto* contents = new CardSurface;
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

void setItems(QComboBox& box, const QStringList& items, int current) {
    if (box.property("items") != items) {
        box.setProperty("items", items);
        box.clear();
        box.addItems(items);
    }
    box.setCurrentIndex(current);
}

QComboBox* makeViewChoice(Session& session, const QString& tip, const QStringList& items,
                          const std::function<int(const ViewState&)>& get,
                          const std::function<void(ViewState&, int)>& set) {
    auto* box = new QComboBox;

    box->setAccessibleName(tip);
    box->setToolTip(tip);
    box->addItems(items);
    QObject::connect(box, &QComboBox::activated, box,
                     [&session, set](int index) { session.view.change([&](ViewState& view) { set(view, index); }); });
    QObject::connect(&session.view, &View::changed, box,
                     [&session, box, get] { box->setCurrentIndex(get(session.view.state())); });
    return box;
}

void CardSurface::paintEvent(QPaintEvent*) { QPainter(this).fillRect(rect(), QApplication::palette().base()); }

void HeaderNote::setText(const QString& text, const QColor& colour) {
    if (text == text_ && colour == colour_) return;
    text_ = text;
    colour_ = colour;
    setAccessibleName(text);
    update();
}

void HeaderNote::follow(const View& view, std::function<QString()> source) {
    refresh_ = [this, &view, source = std::move(source)] {
        text_ = source();
        colour_ = view.theme().muted;
    };
    connect(&view, &View::changed, this, qOverload<>(&QWidget::update));
}

void HeaderNote::follow(const View& view, const FigureKind& kind) {
    refresh_ = [this, &view, &kind] {
        const auto [run, state, isEstimate] = view.portrayedBy(kind);
        text_ = run ? kind.note(*run, state) : "";
        if (isEstimate) text_ = qi18n("estimate · {}", text_);
        colour_ = isEstimate ? view.theme().caution : view.theme().muted;
    };
    for (const auto signal : {&View::changed, &View::estimateChanged})
        connect(&view, signal, this, qOverload<>(&QWidget::update));
}

void HeaderNote::paintEvent(QPaintEvent* event) {
    CardSurface::paintEvent(event);
    if (refresh_) {
        refresh_();
        setAccessibleName(text_);
    }
    DrawList list;
    const TextStyle style{colour_, 12};
    list.text(rect(), style.shortened(text_, width()), style, Qt::AlignRight);
    QPainter painter(this);
    paint(painter, list);
}

} // namespace gg
