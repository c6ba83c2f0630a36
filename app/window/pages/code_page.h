#pragma once

#include "app/window/pages/page.h"
#include "app/window/pages/source_card.h"

namespace gg {

/// The editor, beside the kernel's arguments and two figures that follow each edit.
class CodePage : public Page {
public:
    explicit CodePage(Session& session);

    QString sheet() const override { return figures::source.id; }
    PageNeeds needs() const override { return {.showsLanes = true}; }

    SourceCard* const source;
};

} // namespace gg
