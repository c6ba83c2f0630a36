#pragma once

#include "app/window/teaching/glossary.h"
#include "app/window/teaching/tutor.h"
#include "app/window/widgets/card.h"

class QPushButton;

namespace gg {

/// The tutor's page, above the launch.
class LessonPanel : public Card {
public:
    LessonPanel(Session& session, Tutor& tutor, const Glossary& glossary);

private:
    void refresh();
    void showChoices(const QStringList& choices);

    Session& session_;
    Tutor& tutor_;
    const Glossary& glossary_;
    Note* place_ = new Note;
    QLabel *misconception_, *text_, *question_, *prediction_, *instruction_, *answer_, *remark_;
    QWidget* lastInHeader_ = nullptr; ///< Tab goes from here to the choices.
    QVBoxLayout* choices_ = new QVBoxLayout;
    std::array<QPushButton*, 2> buttons_{};
    std::vector<LessonPage::Action> actions_;
    QStringList shown_;
};

} // namespace gg
