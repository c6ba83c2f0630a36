#pragma once

#include "app/window/model/runs.h"

namespace gg {

struct ProgramRequest;

/// Runs the document as a whole program, and makes one of the program's launches the document's launch.
class Programs : public QObject {
    Q_OBJECT

public:
    Programs(Document& document, Engine& engine, Devices& devices, View& view, Runs& runs);

    /// Null until this document has run as a program.
    std::shared_ptr<const Program> current() const { return document_.results().program; }

    /// With `sampleBlocks`, launches that would take long are estimated from so many of their blocks.
    void run(ProgramRequest request, std::int64_t sampleBlocks = 0);
    /// Starts the running program again in that way.
    void estimate(std::int64_t sampleBlocks);
    /// Opens a program's trace from a file as a new document.
    void showRecording(const std::shared_ptr<const Program>& program);
    void pickLaunch(std::size_t index);

signals:
    /// Another program is the current one, or none is.
    void changed();
    /// Another part of the window asks for a run, with what the Program page holds.
    void runWanted();
    /// What it has printed so far no longer counts.
    void restarted();
    void printed(const QString& text);

private:
    void show(const std::shared_ptr<const Program>& program);
    void describeKernel();

    Document& document_;
    Engine& engine_;
    Devices& devices_;
    View& view_;
    Runs& runs_;
    std::shared_ptr<const ProgramRequest> request_; ///< The latest
    DocumentJob description_;
};

} // namespace gg
