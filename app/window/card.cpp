#include "app/window/card.h"

#include "app/render/paint.h"
#include "app/window/style.h"

#include <QPainter>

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

Card::Card(Session& session, FigureView& view) : Card(view.kind().title) {
    auto* note = new Note;
    header->addWidget(note, 1);
    connect(&session, &Session::viewChanged, this, [note, &session, &kind = view.kind()] {
        if (session.run()) note->setText(kind.note(*session.run(), session.view()), session.theme().muted);
    });
}

void Note::setText(const QString& text, const QColor& colour) {
    if (text == text_ && colour == colour_) return;
    text_ = text;
    colour_ = colour;
    setAccessibleName(text);
    update();
}

void Note::paintEvent(QPaintEvent*) {
    DrawList list;
    list.text(rect(), text_, {colour_, 12}, Qt::AlignRight);
    QPainter painter(this);
    paint(painter, list);
}

} // namespace gg
