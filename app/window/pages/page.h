#pragma once

#include "app/window/widgets/card.h"
#include "app/window/widgets/splitter.h"

namespace gg {

/// What stands behind one tab. It knows its views and its splitters, so that nobody has to search for them.
class Page : public QWidget {
public:
    QString title() const { return accessibleName(); }
    /// The id of the sheet that stands for the whole page in an export.
    virtual QString sheet() const = 0;
    virtual PageNeeds needs() const { return {}; }

    /// Returns null if no view on this page has this sheet.
    PointedView* view(const QString& sheet) const;
    const std::vector<Splitter*>& splitters() const { return splitters_; }

protected:
    Page(Session& session, const QString& title);

    /// Makes a view one of the page's. The caller places it.
    template <class SomeView> SomeView* own(SomeView* view) {
        views_.push_back(view);
        return view;
    }
    Card* makeFigureCard(const FigureKind& kind);
    Splitter* split(const char* key, Qt::Orientation orientation, const std::vector<Splitter::Part>& parts);

    Session& session_;
    QVBoxLayout* const column_ = new QVBoxLayout(this);

private:
    std::vector<PointedView*> views_;
    std::vector<Splitter*> splitters_;
};

} // namespace gg
