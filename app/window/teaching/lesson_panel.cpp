#include "app/window/teaching/lesson_panel.h"

#include "app/figures/lesson_place.h"
#include "app/window/launch_panel/kernel_choice.h"
#include "app/window/launch_panel/launch_controls.h"
#include "app/window/launch_panel/progress_box.h"
#include "app/window/widgets/style.h"

#include <QApplication>
#include <QResizeEvent>
#include <QScrollArea>
#include <QToolButton>

namespace gg {

LessonPanel::LessonPanel(Session& session, Tutor& tutor, const Glossary& glossary)
    : Card(""), session_(session), tutor_(tutor), glossary_(glossary), title_(plainLabel("lessonTitle")),
      place_(plainLabel("note")), scroll_(new QScrollArea) {
    setAccessibleName(qi18n("The lesson's step"));
    body->setContentsMargins(16, 8, 14, 12);
    body->setSpacing(8);
    title_->setMinimumWidth(1);
    header->addWidget(title_, 1);
    header->addWidget(place_);
    addStepButtons();

    scroll_->setAccessibleName(accessibleName());
    scroll_->setWidget(makeWords());
    scroll_->setWidgetResizable(true);
    scroll_->widget()->setAutoFillBackground(false);
    scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll_->setFocusPolicy(Qt::TabFocus);
    scroll_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored); // `takeHeight` makes room for the words.
    scroll_->widget()->installEventFilter(this);
    body->addWidget(scroll_, 1);

    // The sliders come last, so that they stay under the pointer when the words above them change.
    auto* row = new QHBoxLayout;
    for (std::size_t k = 0; k < buttons_.size(); ++k) {
        row->addWidget(buttons_[k] = new QPushButton);
        connect(buttons_[k], &QPushButton::clicked, this, [this, k] { std::function(actions_.at(k).run)(); });
    }
    row->addStretch(1);
    body->addLayout(row);
    body->addWidget(new ProgressBox(session));
    body->addWidget(kernels_ = new KernelChoice(session.document));
    body->addWidget(sliders_ = new LaunchControls(session, true));

    fitting_.setSingleShot(true);
    connect(&fitting_, &QTimer::timeout, this, &LessonPanel::fit);
    connect(&tutor, &Tutor::changed, this, &LessonPanel::showStep);
    connect(&session.document, &Document::edited, this, &LessonPanel::showStep);
    connect(&session.view, &View::themeChanged, this, [this] {
        shown_.clear();
        showStep();
    });
}

void LessonPanel::addStepButtons() {
    for (const int direction : {-1, 1}) {
        auto* button = new QToolButton;
        button->setAccessibleName(direction < 0 ? qi18n("The step before") : qi18n("The next step"));
        button->setToolTip(button->accessibleName());
        connect(button, &QToolButton::clicked, this, [this, direction] { tutor_.turn(direction); });
        connect(&session_.view, &View::themeChanged, button, [this, button, direction] {
            button->setIcon(glyphIcon(direction < 0 ? Glyph::Back : Glyph::Forward, session_.view.theme().accent));
        });
        header->addWidget(button);
        lastInHeader_ = button;
    }
}

QWidget* LessonPanel::makeWords() {
    auto* words = new QWidget;
    words->setObjectName("cardContents");
    auto* column = new QVBoxLayout(words);
    column->setContentsMargins(0, 0, 2, 0);
    column->setSpacing(8);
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
    choices_->setSpacing(5);
    column->addLayout(choices_);
    prediction_ = add("note", qi18n("Your prediction"));
    instruction_ = add("instruction", qi18n("What to do"));
    answer_ = add("body", qi18n("Answer"));
    remark_ = add("small", qi18n("Remark"));
    column->addStretch(1);
    return words;
}

void LessonPanel::showStep() {
    if (!isVisible()) return; // It would only slow the dashboard's sliders.
    const LessonStep* step = tutor_.step();
    sliders_->showOnly(step ? step->sliders : std::vector<LessonSlider>());
    if (!step) return;
    const auto [first, last] = linesOfLesson(session_.document.spec());
    codeLines_ = last - first + 1;
    title_->setText(qt(tutor_.lesson()->launch.lesson.title));
    place_->setText(qi18n("step {} of {}", tutor_.stepIndex() + 1, tutor_.lesson()->steps.size()));
    sliders_->setVisible(!step->sliders.empty());
    kernels_->setVisible(step->before.spec.kernel != step->after.spec.kernel &&
                         step->before.spec.source == step->after.spec.source);
    showPage();
}

void LessonPanel::showPage() {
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
    shownChoices_ = page.choices;
    showChoices();
    fitting_.start(0);
    // While there is something for the learner to do, the button that does it for them stands back.
    setRole(*buttons_[0], page.instruction.isEmpty() || actions_.size() > 1 ? "primary" : "");
    for (std::size_t k = 0; k < buttons_.size(); ++k) {
        buttons_[k]->setVisible(k < actions_.size());
        if (k < actions_.size()) buttons_[k]->setText(actions_[k].label);
    }
    if (hasFocus() && !(page.choices.isEmpty() && actions_.empty()))
        (page.choices.isEmpty() ? buttons_[0] : choices_->itemAt(0)->widget())->setFocus();
}

void LessonPanel::setRoom(int height) {
    room_ = height;
    fitting_.start(0);
}

void LessonPanel::resizeEvent(QResizeEvent* event) {
    if (event->size().width() != event->oldSize().width()) fitting_.start(0);
}

bool LessonPanel::event(QEvent* event) {
    const bool result = Card::event(event);
    if (event->type() == QEvent::Show) showStep();
    if (event->type() == QEvent::LayoutRequest) takeHeight();
    return result;
}

bool LessonPanel::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::LayoutRequest) takeHeight();
    return false;
}

void LessonPanel::setTypeSize(int size) {
    typeSize_ = size;
    scroll_->widget()->setStyleSheet(
        QString("QLabel, QPushButton { font-size: %1px; } QLabel[role=\"small\"] { font-size: %2px; }")
            .arg(size)
            .arg(std::max(size - 3, 11)));
    showChoices();
}

void LessonPanel::fit() {
    if (sliders_->isDragged()) return fitting_.start(100);
    setTypeSize(width() < 520 ? 15 : 16);
    takeHeight();
}

/// Shrinks the type until the code has its share of the room. Each size makes the layouts ask again.
void LessonPanel::takeHeight() {
    constexpr int smallest = 12, leastForCode = 150;
    if (sliders_->isDragged() || typeSize_ == 0) return;
    const int most = room_ - std::clamp(110 + 17 * codeLines_, leastForCode, std::max(leastForCode, room_ * 48 / 100));
    const int wordsWidth =
        width() - body->contentsMargins().left() - body->contentsMargins().right() - 2 * frameWidth();
    const int controls =
        body->hasHeightForWidth() ? body->totalHeightForWidth(width()) : body->totalSizeHint().height();
    const int needed = controls + scroll_->widget()->layout()->totalHeightForWidth(wordsWidth) + 4;
    setFixedHeight(std::min(needed, std::max(room_ - leastForCode, leastForCode)));
    // A bar that came only when needed would narrow the words, and so make itself needed.
    scroll_->setVerticalScrollBarPolicy(needed > height() ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
    if (needed > most && typeSize_ > smallest) setTypeSize(typeSize_ - 1);
}

void LessonPanel::showChoices() {
    const QStringList& choices = shownChoices_;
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
        button->setText(TextStyle{{}, std::max(typeSize_, 12)}
                            .wrapped(choices.value(k).remove('`'), width() - 64)
                            .join('\n')
                            .replace("&", "&&"));
    }
}

} // namespace gg
