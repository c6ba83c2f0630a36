#pragma once

#include "app/window/model/runs.h"

#include <QTimer>

namespace gg {

/// Adds to a run once its picture is up: the lanes of the selected block, and the hazards that the simulator finds.
class Inspector : public QObject {
    Q_OBJECT

public:
    Inspector(const Document& document, Engine& engine, const Devices& devices, const View& view, Runs& runs);

    /// Runs the launch on the simulator, to find its hazards or to say more about a fault.
    void checkHazards();
    bool canCheck() const;
    bool isChecking() const { return checks_.isBusy(); }

signals:
    /// A check has begun or ended.
    void changed();

private:
    /// Starts to fetch whatever the run lacks for the selection.
    void followUp();
    void recordLanes(BlockId block, std::optional<ElementId> element);
    void takeFindings(const Run* run, const std::vector<Finding>& findings);
    void stopChecking();

    const Document& document_;
    Engine& engine_;
    const Devices& devices_;
    const View& view_;
    Runs& runs_;
    QTimer rest_; ///< Holds the follow-up back while a slider moves
    DocumentJob checks_;
};

} // namespace gg
