#pragma once

#include "app/window/card.h"
#include "app/window/sweeper.h"

class QLineEdit;
class QProgressBar;
class QPushButton;

namespace gg {

/// Varies one thing of the launch and plots what comes of it, over the three charts of the occupancy calculator.
class SweepPage : public QWidget {
public:
    explicit SweepPage(Session& session);

    /// Takes "NAME=V1,V2,…".
    void start(const QString& variation);
    const Sweeper& sweeper() const { return sweeper_; }
    /// Those of the three charts.
    std::vector<std::string> facts() const;

private:
    Card* makeControls();
    Card* makeChart(std::size_t which);
    void showNames();
    void showCounters();
    void showProgress();

    Session& session_;
    Sweeper sweeper_;
    QComboBox *names_, *counters_;
    QLineEdit* values_;
    QPushButton* go_;
    QProgressBar* bar_;
    QLabel* status_;
    QStringList offered_; ///< What `names_` was filled for
    std::optional<std::string> chosenCounter_;
};

} // namespace gg
