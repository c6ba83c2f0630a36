#include "app/window/widgets/splitter.h"

#include <QSettings>

namespace gg {

Splitter::Splitter(const char* key, Qt::Orientation orientation, const std::vector<Part>& parts)
    : QSplitter(orientation), key_(key) {
    setHandleWidth(10);
    setChildrenCollapsible(false);
    for (const auto& [part, share] : parts) {
        addWidget(part);
        usualShares_ << 100 * share; // This is above any part's least size, so only the proportions count.
    }
    resetShares();
    restoreState(QSettings().value(key).toByteArray());
}

void Splitter::remember() const { QSettings().setValue(key_, saveState()); }

} // namespace gg
