#pragma once

#include "app/window/model/runs.h"

#include <QTimer>

namespace gg {

/// Gives a run its machine code once its picture is up, since nvdisasm is too slow for typing and sliders. A simulated
/// run whose times depend on that code is made again.
class MachineReader : public QObject {
public:
    MachineReader(const Document& document, Engine& engine, Runs& runs);

    /// Whether the current run is still to be added to or replaced.
    bool isBusy() const { return rest_.isActive() || job_.isBusy(); }

private:
    bool isWanted() const;
    void read();

    const Document& document_;
    Engine& engine_;
    Runs& runs_;
    QTimer rest_; ///< Keeps nvdisasm from taking a core while the user types
    DocumentJob job_;
};

} // namespace gg
