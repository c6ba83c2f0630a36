#pragma once

#include "app/window/model/programs.h"

namespace gg {

/// Reads files off the UI thread. If one cannot be read, `failed` says why and nothing changes.
class Files : public QObject {
    Q_OBJECT

public:
    Files(const Document& document, Devices& devices, View& view, Runs& runs, Programs& programs);

    /// Opens a trace, a kernel file or a launch file as a new document.
    void open(const QString& path);
    /// Pins a trace's first launch, to compare the current run with.
    void pin(const QString& path);

signals:
    void opened(const QString& path);
    /// It is a homework file, which the one who listens is to open.
    void homeworkWanted(const QString& path);
    void failed(const QString& why);

private:
    void addPreset(const Path& path);
    /// `read` runs on the queue's thread and may throw.
    void submit(std::function<LatestJob::Finish()> read);
    LatestJob::Finish readDocument(const std::string& path);

    Devices& devices_;
    View& view_;
    Runs& runs_;
    Programs& programs_;
    LatestJob queue_;
};

} // namespace gg
