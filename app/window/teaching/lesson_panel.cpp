#include "app/window/teaching/lesson_panel.h"

#include "app/window/widgets/style.h"

#include <QApplication>
#include <QToolButton>

namespace gg {

LessonPanel::LessonPanel(Session& session, Tutor& tutor, const Glossary& glossary)
    : Card(qi18n("Lesson")), session_(session), tutor_(tutor), glossary_(glossary) {
    setMaximumHeight(380); // Room for any step. On a tall screen the rest goes to the sliders.
    header->addWidget(place_, 1);
    header->addSpacing(4);
    for (const int direction : {-1, 1}) {
        auto* button = new QToolButton;

        button->setAccessibleName(direction < 0 ? qi18n("The step before") : qi18n("The next step"));
        button->setToolTip(button->accessibleName());
        connect(button, &QToolButton::clicked, this, [this, direction] { tutor_.turn(direction); });
        connect(&session.view, &View::themeChanged, button, [&session, button, direction] {
            button->setIcon(glyphIcon(direction < 0 ? Glyph::Back : Glyph::Forward, session.view.theme().accent));
        });
        header->addWidget(button);
        lastInHeader_ = button;
    }

    QVBoxLayout* column = addScrollingColumn();
    const auto add = [&](const char* role, const QString& description) {
        QLabel* label = describedLabel(role, description);
        label->setTextFormat(Qt::RichText); // Only the glossary's markUp fills these, and it escapes.
        connect(label, &QLabel::linkHovered, label,
                [this, label](const QString& term) { label->setToolTip(glossary_.tipFor(term)); });
        column->addWidget(label);
        return label;
    };
    misconception_ = add("caution", qi18n("A common belief"));
    text_ = add("body", qi18n("The lesson"));
    question_ = add("question", qi18n("Question"));
    choices_->setSpacing(4);
    column->addLayout(choices_);
    prediction_ = add("note", qi18n("Your prediction"));
    instruction_ = add("instruction", qi18n("What to do"));
    answer_ = add("body", qi18n("Answer"));
    remark_ = add("small", qi18n("Remark"));
    column->addStretch(1);

    auto* row = new QHBoxLayout;
    row->setContentsMargins(0, 0, 10, 0);
    row->setSpacing(6);
    for (std::size_t k = 0; k < buttons_.size(); ++k) {
        row->addWidget(buttons_[k] = smallButton({}));
        connect(buttons_[k], &QPushButton::clicked, this, [this, k] { std::function(actions_.at(k).run)(); });
    }
    buttons_[0]->setProperty("role", "primary");
    body->addLayout(row);

    connect(&tutor, &Tutor::changed, this, &LessonPanel::refresh);
    connect(&session.view, &View::themeChanged, this, [this] {
        shown_.clear();
        refresh();
    });
    hide();
}

void LessonPanel::refresh() {
    setVisible(tutor_.step() != nullptr);
    if (!tutor_.step()) return;
    place_->setText(qi18n("step {} of {}", tutor_.stepIndex() + 1, tutor_.lesson()->steps.size()),
                    session_.view.theme().muted);
    LessonPage page = tutor_.page();
    QStringList all = QStringList{page.misconception, page.text,   page.question, page.prediction,
                                  page.instruction,   page.answer, page.remark} +
                      page.choices;
    for (const auto& action : page.actions) all << action.label;
    actions_ = std::move(page.actions);
    if (std::exchange(shown_, all) == all) return; // This is called for every move of a slider.

    // A button that is about to be hidden would pass the focus on to the sliders, and the next key would move one.
    const bool hadFocus =
        qobject_cast<QPushButton*>(QApplication::focusWidget()) && isAncestorOf(QApplication::focusWidget());
    if (hadFocus) setFocus();
    if (page.wasRight)
        setRole(*prediction_, *page.wasRight ? "right" : "caution");
    else
        setRole(*prediction_, "note");
    for (qsizetype k = 0;
         QLabel* label : {misconception_, text_, question_, prediction_, instruction_, answer_, remark_}) {
        const QString& text = all[k++];
        label->setText(glossary_.markUp(unbroken(text.toStdString()), label == text_ || label == answer_,
                                        session_.view.theme().ink));
        label->setAccessibleName(text);
        label->setVisible(!text.isEmpty());
    }
    showChoices(page.choices);
    for (std::size_t k = 0; k < buttons_.size(); ++k) {
        buttons_[k]->setVisible(k < actions_.size());

        if (k < actions_.size()) buttons_[k]->setText(actions_[k].label);
    }
    if (hasFocus() && !(page.choices.isEmpty() && actions_.empty()))
        (page.choices.isEmpty() ? buttons_[0] : choices_->itemAt(0)->widget())->setFocus();
}

void LessonPanel::showChoices(const QStringList& choices) {
    for (int k = 0; k < std::max<qsizetype>(choices.size(), choices_->count()); ++k) {
        if (k == choices_->count()) {
            auto* fresh = new QPushButton;
            fresh->setAccessibleDescription(qi18n("Choice {}", k + 1));
            fresh->setProperty("role", "choice");
            connect(fresh, &QPushButton::clicked, this, [this, k] { tutor_.predict(k); });
            choices_->addWidget(fresh);
            setTabOrder(k == 0 ? lastInHeader_ : choices_->itemAt(k - 1)->widget(), fresh);
        }
        auto* button = static_cast<QPushButton*>(choices_->itemAt(k)->widget());
        button->setVisible(k < choices.size());
        button->setText(
            TextStyle{{}, 12}.wrapped(choices.value(k).remove('`'), sideWidth - 48).join('\n').replace("&", "&&"));
    }
}

} // namespace gg
