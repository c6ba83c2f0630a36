#include "app/window/lesson_panel.h"

#include "app/window/style.h"

#include <QtWidgets>

namespace gg {

LessonPanel::LessonPanel(Session& session, Tutor& tutor, const Glossary& glossary)
    : Card(qi18n("Lesson")), session_(session), tutor_(tutor), glossary_(glossary) {
    setMaximumHeight(380); // Room for any step. On a tall screen the rest goes to the sliders.
    header->addWidget(place_, 1);
    header->addSpacing(4);
    for (const int direction : {-1, 1}) {
        auto* button = new QToolButton;
        button->setObjectName(direction < 0 ? "stepBack" : "stepOn");
        button->setAccessibleName(direction < 0 ? qi18n("The step before") : qi18n("The next step"));
        button->setToolTip(button->accessibleName());
        connect(button, &QToolButton::clicked, this, [this, direction] { tutor_.turn(direction); });
        connect(&session, &Session::themeChanged, button, [&session, button, direction] {
            button->setIcon(glyphIcon(direction < 0 ? Glyph::Back : Glyph::Forward, session.theme().accent));
        });
        header->addWidget(button);
    }

    QVBoxLayout* column = addScrollingColumn();
    const auto add = [&](const char* name, const char* role) {
        QLabel* label = plainLabel(role, {}, true);
        label->setObjectName(name);
        label->setTextFormat(Qt::RichText); // Only the glossary's markUp fills these, and it escapes.
        connect(label, &QLabel::linkHovered, label,
                [this, label](const QString& term) { label->setToolTip(glossary_.tipFor(term)); });
        column->addWidget(label);
        return label;
    };
    misconception_ = add("misconception", "caution");
    text_ = add("lessonText", "body");
    question_ = add("question", "question");
    choices_->setSpacing(4);
    column->addLayout(choices_);
    prediction_ = add("prediction", "note");
    instruction_ = add("instruction", "instruction");
    answer_ = add("answer", "body");
    remark_ = add("remark", "small");
    column->addStretch(1);

    auto* row = new QHBoxLayout;
    row->setContentsMargins(0, 0, 10, 0);
    row->setSpacing(6);
    for (std::size_t k = 0; k < buttons_.size(); ++k) {
        row->addWidget(buttons_[k] = smallButton("", {}, {}));
        connect(buttons_[k], &QPushButton::clicked, this, [this, k] { std::function(actions_.at(k).run)(); });
    }
    buttons_[0]->setProperty("role", "primary");
    body->addLayout(row);

    connect(&tutor, &Tutor::changed, this, &LessonPanel::refresh);
    connect(&session, &Session::themeChanged, this, [this] { shown_.clear(), refresh(); });
    hide();
}

void LessonPanel::refresh() {
    setVisible(tutor_.step() != nullptr);
    if (!tutor_.step()) return;
    place_->setText(qi18n("step {} of {}", tutor_.stepIndex() + 1, tutor_.lesson()->steps.size()),
                    session_.theme().muted);
    LessonPage page = tutor_.page();
    QStringList all = QStringList{page.misconception, page.text,   page.question, page.prediction,
                                  page.instruction,   page.answer, page.remark} +
                      page.choices;
    for (const auto& action : page.actions) all << action.label;
    actions_ = std::move(page.actions);
    if (std::exchange(shown_, all) == all) return; // This is called for every move of a slider.

    // What is about to go would pass the focus on to the sliders, and the next key would move one.
    const bool hadFocus =
        qobject_cast<QPushButton*>(QApplication::focusWidget()) && isAncestorOf(QApplication::focusWidget());
    if (hadFocus) setFocus();
    setRole(*prediction_, !page.wasRight ? "note" : *page.wasRight ? "right" : "caution");
    for (qsizetype k = 0;
         QLabel * label : {misconception_, text_, question_, prediction_, instruction_, answer_, remark_}) {
        const QString& text = all[k++];
        label->setText(
            glossary_.markUp(unbroken(text.toStdString()), label == text_ || label == answer_, session_.theme().ink));
        label->setAccessibleName(text);
        label->setVisible(!text.isEmpty());
    }
    showChoices(page.choices);
    for (std::size_t k = 0; k < buttons_.size(); ++k) {
        buttons_[k]->setVisible(k < actions_.size());
        buttons_[k]->setObjectName(k < actions_.size() ? actions_[k].name : "");
        if (k < actions_.size()) buttons_[k]->setText(actions_[k].label);
    }
    if (hasFocus() && !(page.choices.isEmpty() && actions_.empty()))
        (page.choices.isEmpty() ? buttons_[0] : choices_->itemAt(0)->widget())->setFocus();
}

void LessonPanel::showChoices(const QStringList& choices) {
    for (int k = 0; k < std::max<qsizetype>(choices.size(), choices_->count()); ++k) {
        if (k == choices_->count()) {
            auto* fresh = new QPushButton;
            fresh->setObjectName(QString("choice%1").arg(k + 1));
            fresh->setProperty("role", "choice");
            connect(fresh, &QPushButton::clicked, this, [this, k] { tutor_.predict(k); });
            choices_->addWidget(fresh);
            setTabOrder(k == 0 ? findChild<QWidget*>("stepOn") : choices_->itemAt(k - 1)->widget(), fresh);
        }
        auto* button = static_cast<QPushButton*>(choices_->itemAt(k)->widget());
        button->setVisible(k < choices.size());
        button->setText(
            TextStyle{{}, 12}.wrapped(choices.value(k).remove('`'), sideWidth - 48).join('\n').replace("&", "&&"));
    }
}

} // namespace gg
