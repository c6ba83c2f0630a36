#pragma once

#include "app/window/model/stepping.h"

namespace gg {

/// Moves through the steps of the block on show. With no block it does nothing.
class StepPlayer : public QObject {
    Q_OBJECT

public:
    StepPlayer(const Document& document, View& view, const Stepping& stepping);

    /// Goes one stride of the view's gait. Returns whether that has moved it, and met no breakpoint.
    bool step(int direction);
    /// Goes to the next breakpoint, or else to the end or the start.
    void resume(int direction);
    void rewindIfAtEnd();
    void runToCursor(int direction);
    /// Sets a breakpoint at the cursor, and runs to it. A condition that cannot be used becomes the remark.
    void breakAtCursor(const std::string& condition);

    /// What the last move has to say, such as that it has met no breakpoint.
    const QString& remark() const { return remark_; }

signals:
    void remarkChanged();

private:
    void say(const QString& remark);
    void search(int direction, bool wraps);

    View& view_;
    const Stepping& stepping_;
    QString remark_;
    DocumentJob search_; ///< A condition may have to be tried at a million steps.
};

} // namespace gg
