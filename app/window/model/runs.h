#pragma once

#include "app/window/model/devices.h"
#include "app/window/model/view.h"

namespace gg {

/// For a trace whose only launch has faulted.
Problem problemOf(const Trace& faulted, bool isOnGpu = false);

/// Runs the document's launch whenever it is edited, and keeps the last good run as the one that figures show.
class Runs : public QObject {
    Q_OBJECT

public:
    /// `sampleBlocks` is for the first document, as `setSample` takes it.
    Runs(Document& document, Engine& engine, Devices& devices, View& view, std::int64_t sampleBlocks);

    /// Null until this document, with this kernel, has run without a fault.
    std::shared_ptr<const Run> current() const { return document_.results().run; }
    bool isRecording() const { return document_.results().state == Results::State::Recorded; }
    /// For the current device and sample.
    RunOptions options() const;

    /// Runs a new launch, on another device if one is named. Arguments that it lacks are guessed. Returns false if the
    /// user would rather keep their edits.
    bool open(LaunchSpec spec, const std::string& device = {}, Document::Keeps keeps = Document::Keeps::Nothing);
    /// Opens a run from a file as a new document.
    void showRecording(std::shared_ptr<Run> run);
    /// Goes back to a run that was made in this window, such as a point of a sweep. Its sliders work.
    void goBackTo(std::shared_ptr<Run> run);
    /// Shows a run of the launch that the document has now.
    void show(std::shared_ptr<Run> run, Results::State state);
    /// Makes the figures show the current run again, if they show an estimate of the next.
    void dropEstimate();
    /// Adds lanes or hazards to a run, unless another run has taken its place.
    void amend(const Run& run, const std::function<void(Launch&)>& change);

    /// Runs the launch as it is once more.
    void repeat() { start(); }
    /// Compiles and runs the launch again, for when a header has changed.
    void runAgain();
    void runOn(const std::string& device);
    /// From now on the simulator runs only so many blocks of this launch, or all for 0.
    void setSample(std::int64_t blocks);
    /// Copies the worker to the device's host, and then runs the launch there.
    void copyWorker();
    /// Runs the microbenchmarks, and then the launch.
    void measureGpu();

signals:
    void started();
    /// Another run is the current one, or none is.
    void changed();
    /// The same run has gained lanes or hazards.
    void amended();

private:
    void start();
    void compile();
    void run(const Shape& shape);
    bool wantsEstimate(const Shape& shape) const;
    void showEstimate(std::shared_ptr<const Run> estimate);

    Document& document_;
    Engine& engine_;
    Devices& devices_;
    View& view_;
    std::int64_t sampleBlocks_;
    LatestJob preparation_; ///< Compiles ahead what the sliders could ask for
};

} // namespace gg
