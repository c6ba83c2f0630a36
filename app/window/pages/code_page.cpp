#include "app/window/pages/code_page.h"

#include "app/window/pages/argument_form.h"

namespace gg {

CodePage::CodePage(Session& session) : Page(session, qi18n("Code")), source(new SourceCard(session)) {
    auto* beside = split("codeRows", Qt::Vertical,
                         {{new ArgumentForm(session), 36},
                          {makeFigureCard(figures::timeline), 30},
                          {makeFigureCard(figures::coalescing), 34}});
    column_->addWidget(split("codeColumns", Qt::Horizontal, {{source, 56}, {beside, 44}}));
}

} // namespace gg
